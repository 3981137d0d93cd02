// Package check finds the roles that a template needs, and its mistakes with
// roles. It reports only what is certain; the rest becomes a [Note].
package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// Stack is a template and what is known of its place in a deployment.
type Stack struct {
	Name     string // a file or a construct path, for messages
	Template *template.Template
	Dialect  Dialect
	Account  string // empty if it is not known
	// Deployment is the same, and not empty, for stacks that are deployed together.
	Deployment string
	// Nested is by the logical ID of their resource. A nil value is a child that
	// could not be found.
	Nested map[string]*Stack
	After  []*Stack // the stacks that are deployed before it
	// ReadOnly is true if a plan may declare nothing in the stack.
	ReadOnly bool
	// Parameters are present values. They may add a need, and never remove one.
	Parameters map[string][]string
	Options
}

// Options are what the user says about a stack's roles.
type Options struct {
	Include  []string // principals to ensure, though nothing may show the need
	Provided []string // principals whose roles are made elsewhere
	// IncludeAutomatic treats the roles that AWS would create as required.
	IncludeAutomatic bool
	// Propagation is the wait of what a plan declares, or nil for the default.
	Propagation *time.Duration
}

// Report is the outcome for one stack.
type Report struct {
	Needs    []Need
	Findings []Finding
	Notes    []Note
}

// Checker checks stacks that may be nested in, or deployed after, each other.
type Checker struct {
	subjects []*subject
	of       map[*Stack]*subject

	provided map[provision]bool
	makers   func() []maker
	roles    func() roleIndex
}

// Report checks one of the stacks.
func (c *Checker) Report(stack *Stack) Report {
	s := c.of[stack]
	needs, notes := c.Needs(stack)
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
		report.Notes = append(report.Notes, Note{Line: 1, Doubt: true,
			Message: "This template's values have too many combinations, so some were not checked. Split it into smaller templates."})
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(report.Notes, func(a, b Note) int { return cmp.Compare(a.Line, b.Line) })
	return report
}

// Template returns a stack's template as it stands, or nil for a stack that is
// not being checked.
func (c *Checker) Template(stack *Stack) *template.Template {
	if s := c.of[stack]; s != nil {
		return s.template
	}
	return nil
}

// Update gives a stack the template that a plan leaves it with. The Stack
// itself is not changed.
func (c *Checker) Update(stack *Stack, t *template.Template) {
	if s := c.of[stack]; s.template != t {
		s.read(t)
		c.provided = map[provision]bool{}
	}
}
