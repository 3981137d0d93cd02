// Package check finds the roles that a template needs, and its mistakes with
// roles. It reports only what is certain; the rest becomes a [Note].
package check

import (
	"cmp"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Report is the outcome for one stack.
type Report struct {
	Needs    []Need
	Findings []Finding
	Notes    []stack.Note
}

// Checker checks stacks that may be nested in, or deployed after, each other.
type Checker struct {
	subjects []*subject
	of       map[*stack.Stack]*subject

	provided map[provision]bool
	makers   func() []maker
	roles    func() roleIndex
}

// Report checks one of the stacks.
func (c *Checker) Report(st *stack.Stack) Report {
	s := c.of[st]
	needs, notes := c.Needs(st)
	report := Report{Needs: needs, Notes: slices.Concat(notes, s.suppressions().malformed)}

	said := map[Finding]bool{}
	for _, rule := range Rules {
		for _, f := range rule.check(s, needs) {
			// A value with several choices can say one thing twice.
			key := Finding{Resource: f.Resource, Problem: f.Problem}
			if f.Rule = rule.Name; !said[key] && !s.suppressions().cover(f.Resource, f.Rule) {
				said[key], report.Findings = true, append(report.Findings, f)
			}
		}
	}
	if s.template.Exhausted() {
		report.Notes = append(report.Notes, stack.Note{Line: 1, Doubt: true,
			Message: "This template's values have too many combinations, so some were not checked. Split it into smaller templates."})
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(report.Notes, func(a, b stack.Note) int { return cmp.Compare(a.Line, b.Line) })
	return report
}

// Template returns a stack's template as it stands, or nil for a stack that is
// not being checked.
func (c *Checker) Template(st *stack.Stack) *template.Template {
	if s := c.of[st]; s != nil {
		return s.template
	}
	return nil
}

// Update gives a stack the template that a plan leaves it with. The Stack
// itself is not changed.
func (c *Checker) Update(st *stack.Stack, t *template.Template) {
	if s := c.of[st]; s.template != t {
		s.read(t)
		c.provided = map[provision]bool{}
	}
}
