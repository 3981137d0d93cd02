package template

import "strings"

// view is how a template is being read. The views of a template share its resources.
type view struct {
	values        map[string]string       // of parameters, at this deploy
	expands       func(value string) bool // nil expands every parameter
	loopsExpanded bool
}

// WithValues returns a view in which parameters may also have these present
// values, a list's being its items. A stack can later be given other values
// without a macro running again, so their defaults and allowed values still count.
func (t *Template) WithValues(values map[string][]string) *Template {
	copied := *t
	copied.parameters = map[string]parameter{}
	copied.view.values = map[string]string{}
	for name, items := range values {
		copied.view.values[name] = strings.Join(items, ",")
	}
	return &copied
}

// HoldsNow is false if the assumptions contradict a parameter's present value.
func (t *Template) HoldsNow(a Assumptions) bool {
	for text, value := range a {
		name, _ := placeholderName(text)
		if present, ok := t.view.values[name]; ok && present != value {
			return false
		}
	}
	return true
}

// KnowsNow reports whether the present value of each parameter in the assumptions is known.
func (t *Template) KnowsNow(a Assumptions) bool {
	for text := range a {
		name, _ := placeholderName(text)
		if _, ok := t.view.values[name]; !ok {
			return false
		}
	}
	return true
}

// ExpandingOnly returns a view in which a parameter stays a placeholder, unless
// one of its values matters. That spares the work on every combination of values.
func (t *Template) ExpandingOnly(matters func(value string) bool) *Template {
	copied := *t
	copied.view.expands = matters
	return &copied
}

// Expand returns all that a choice of such a view may be, with the values of its
// parameters in place.
func (t *Template) Expand(c Choice) []Choice {
	return t.follow(nil, c, t.Resolve(&Node{Kind: Mapping, Line: c.Line, Fields: []Field{{Key: "Fn::Sub", Value: c.Node}}}))
}

// AfterLanguageExtensions returns the view that a later transform has: what
// Fn::ForEach makes is written like anything else.
func (t *Template) AfterLanguageExtensions() *Template {
	copied := *t
	copied.view.loopsExpanded = true
	return &copied
}

// WithOwnBudget returns a view whose work leaves t's budget as it is, and starts
// from a full one.
func (t *Template) WithOwnBudget() *Template {
	copied := *t
	copied.work = &work{limit: t.work.limit}
	return &copied
}
