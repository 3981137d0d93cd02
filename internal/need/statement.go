package need

import (
	"path"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// Statement is a statement of a policy in a template.
type Statement struct {
	template *template.Template
	template.Choice
}

// Statements returns the statements of a policy, which may be a mapping or JSON text.
func Statements(t *template.Template, document template.Choice) []Statement {
	if document.Kind == template.Scalar {
		document.Node = document.Embedded()
	}
	var all []Statement
	for _, c := range t.FindBelow(document, "Statement") {
		all = append(all, Statement{t, c})
	}
	return all
}

// Allows reports whether the statement's effect is Allow.
func (s Statement) Allows() bool { return s.Get("Effect").String() == "Allow" }

// Find returns all that may be at a path in the statement, such as Action.
func (s Statement) Find(path ...string) []template.Choice {
	return s.template.FindBelow(s.Choice, path...)
}

// Covers reports whether the statement's Action may match an action.
func (s Statement) Covers(action string) bool {
	return slices.ContainsFunc(s.Find("Action"), func(pattern template.Choice) bool { return matches(pattern.Text, action) })
}

// matches is IAM's match of a pattern, with placeholders taken for wildcards.
func matches(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?$") {
		return strings.EqualFold(pattern, text)
	}
	// Unlike IAM's, path's wildcards stop at a slash.
	flat := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "/", " ")) }
	ok, _ := path.Match(flat(template.ReplacePlaceholders(pattern, "*")), flat(text))
	return ok
}
