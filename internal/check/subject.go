package check

import (
	"slices"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// subject is a stack being checked.
type subject struct {
	*stack.Stack
	checker *Checker
	relations

	template *template.Template
	options  stack.Options // the stack's, with those of its Transform line

	// Each of these is found when it is first asked for.
	declarations func() declarations
	graph        func() *template.Graph
	arns         func() []arnUse
	grants       func() *grants
	names        func() []namedRole
	suppressions func() suppressions
}

func (s *subject) read(t *template.Template) {
	s.template, s.options = t, s.Options
	if line, ok := macroLine(t); ok {
		options, _ := line.options() // bad-property reports the error.
		s.options.Include = slices.Concat(s.Include, options.Include)
		s.options.Provided = slices.Concat(s.Provided, options.Provided)
	}
	s.declarations = sync.OnceValue(func() declarations { return findDeclarations(t) })
	s.graph = sync.OnceValue(t.Graph)
	s.arns = sync.OnceValue(func() []arnUse { return findARNs(t) })
	s.grants = sync.OnceValue(func() *grants { return findGrants(t) })
	s.names = sync.OnceValue(func() []namedRole { return findNames(t) })
	s.suppressions = sync.OnceValue(func() suppressions { return findSuppressions(t) })
}

// value returns what a property of r that takes one value may be when r exists.
func value(t *template.Template, r *template.Resource, path ...string) []template.Choice {
	return t.Values(r.When, r.Properties, path...)
}

// items is value for a property that may hold a list.
func items(t *template.Template, r *template.Resource, path ...string) []template.Choice {
	return t.FindGiven(r.When, r.Properties, path...)
}
