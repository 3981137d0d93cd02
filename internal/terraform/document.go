package terraform

import (
	"cmp"
	"encoding/json"

	"github.com/ensureslr/ensure-slr/internal/template"
)

const documentType = "aws_iam_policy_document"

// statement is a block of an aws_iam_policy_document. An empty item of a list is
// one that is not yet known.
type statement struct {
	Effect             string
	Actions, Resources []string
	Principals         []struct {
		Type        string
		Identifiers []string
	}
	Condition []struct {
		Test, Variable string
		Values         []string
	}
}

// document returns the policy of an aws_iam_policy_document that Terraform can
// read only during apply. The plan keeps the known parts of its statements.
func (t *translator) document(source *change) *template.Node {
	var d struct {
		Statement []statement
		Sources   []string `json:"source_policy_documents"`
	}
	// Each user gets a copy, so the copies together are bounded.
	if t.spare -= len(source.Change.After); t.spare < 0 || json.Unmarshal(source.Change.After, &d) != nil {
		return template.Text(template.Unknown)
	}

	var statements []*template.Node
	for _, s := range d.Statement {
		statements = append(statements, node(s.inPolicy()))
	}
	for _, policy := range d.Sources {
		statements = append(statements, template.Text(policy).Embedded().Get("Statement").Elements()...)
	}
	return single("Statement", template.ListOf(statements...))
}

// inPolicy returns the statement as IAM writes it.
func (s statement) inPolicy() object {
	principals, conditions := object{}, object{}
	for _, p := range s.Principals {
		principals[p.Type] = extend(principals[p.Type], p.Identifiers)
	}
	for _, c := range s.Condition {
		keys, _ := conditions[c.Test].(object)
		if keys == nil {
			keys = object{}
		}
		keys[c.Variable], conditions[c.Test] = extend(keys[c.Variable], c.Values), keys
	}
	return object{
		"Effect":    cmp.Or(s.Effect, "Allow"),
		"Action":    extend(nil, s.Actions),
		"Resource":  extend(nil, s.Resources),
		"Principal": principals,
		"Condition": conditions,
	}
}

// extend adds texts to a JSON list.
func extend(list any, texts []string) []any {
	items, _ := list.([]any)
	for _, text := range texts {
		items = append(items, cmp.Or(text, template.Unknown))
	}
	return items
}
