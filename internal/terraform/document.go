package terraform

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/template"
)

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
func (in *instance) document(source *change) *template.Node {
	var d struct {
		Statement []statement
		Sources   []string `json:"source_policy_documents"`
		Overrides []string `json:"override_policy_documents"`
	}
	// Each user gets a copy, so the copies together are bounded.
	in.documentBudget -= len(source.Change.After)
	if in.documentBudget < 0 || json.Unmarshal(source.Change.After, &d) != nil {
		in.hasUnknownPolicy = true
		return template.Text(template.Unknown)
	}

	var statements []*template.Node
	for _, s := range d.Statement {
		statements = append(statements, s.inPolicy())
	}
	others := slices.Concat(d.Sources, d.Overrides)
	for _, policy := range others {
		statements = append(statements, template.Text(policy).Embedded().Get("Statement").Elements()...)
	}

	unknown := decode(source.Change.Unknown)
	if slices.Contains(others, "") || unknown["statement"] == true ||
		unknown["source_policy_documents"] == true || unknown["override_policy_documents"] == true {
		in.hasUnknownPolicy = true
		statements = append(statements, template.Text(template.Unknown))
	}
	return with(nil, template.ListOf(statements...), "Statement")
}

// inPolicy returns the statement as IAM writes it.
func (s statement) inPolicy() *template.Node {
	n := with(nil, template.Text(cmp.Or(s.Effect, "Allow")), "Effect")
	add := func(texts []string, path ...string) {
		items := slices.Clone(n.Get(path...).Elements())
		for _, text := range texts {
			items = append(items, template.Text(cmp.Or(text, template.Unknown)))
		}
		if len(items) > 0 {
			n = with(n, template.ListOf(items...), path...)
		}
	}
	add(s.Actions, "Action")
	add(s.Resources, "Resource")
	for _, p := range s.Principals {
		identifiers := p.Identifiers
		if identifiers == nil { // The whole list is unknown.
			identifiers = []string{""}
		}
		add(identifiers, "Principal", p.Type)
	}
	for _, c := range s.Condition {
		add(c.Values, "Condition", c.Test, c.Variable)
	}
	return n
}
