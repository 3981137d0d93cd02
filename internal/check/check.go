// Package check finds the roles that a template needs, and its mistakes with
// roles. It reports only what is certain; the rest becomes a [Note].
package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// Stack is a template and what is known of its place in a deployment.
type Stack struct {
	Name     string // a file or a construct path, for messages
	Template *template.Template
	Account  string // empty if it is not known

	Nested    map[string]*Stack // by the logical ID of their resource
	After     []*Stack          // the stacks that are deployed before it
	Elsewhere []string          // principals whose roles the user provides
}

// Report is the outcome for one stack.
type Report struct {
	Needs    []Need
	Findings []Finding
	Notes    []Note
}

// Finding is a mistake.
type Finding struct {
	Rule     string `json:"rule"`
	Resource string `json:"resource"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
}

// Note is something that could not be known.
type Note struct {
	Resource string `json:"resource"`
	Line     int    `json:"line"`
	Message  string `json:"message"`

	// Level is set if a need is in doubt, and Services if it is known whose.
	Level    Level    `json:"-"`
	Services []string `json:"-"`
}

// Check returns a report for each stack, in order. Nested and earlier stacks
// count only if they are in the list too.
func Check(stacks ...*Stack) []Report {
	all := link(stacks)
	for _, s := range all {
		s.findNeeds()
		for _, rule := range Rules {
			s.rule = rule.Name
			rule.check(s)
		}
	}

	reports := make([]Report, len(all))
	for i, s := range all {
		s.suppress()
		slices.SortStableFunc(s.Findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
		slices.SortStableFunc(s.Notes, func(a, b Note) int { return cmp.Compare(a.Line, b.Line) })
		reports[i] = s.Report
	}
	return reports
}

// subject is a stack being checked.
type subject struct {
	*Stack
	Report
	deployment

	declarations []declaration
	arns         []arnUse
	graph        *graph
	names        map[string][]namedRole

	rule string // the one being run
	said map[string]bool
}

func newSubject(stack *Stack) *subject {
	t := stack.Template
	return &subject{
		Stack:        stack,
		declarations: findDeclarations(t),
		arns:         findARNs(t),
		graph:        newGraph(t),
		names:        findNames(t),
		said:         map[string]bool{},
	}
}

func (s *subject) find(r *template.Resource, line int, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); s.firstTime(r.ID, message) {
		s.Findings = append(s.Findings, Finding{s.rule, r.ID, cmp.Or(line, r.Line), message})
	}
}

func (s *subject) note(n Note) {
	if s.firstTime(n.Resource, n.Message) {
		s.Notes = append(s.Notes, n)
	}
}

// firstTime keeps a value with several choices from saying one thing twice.
func (s *subject) firstTime(resource, message string) bool {
	key := resource + "\n" + message
	defer func() { s.said[key] = true }()
	return !s.said[key]
}

// property returns all that a property of r may be when r exists.
func property(t *template.Template, r *template.Resource, name string) []template.Choice {
	return template.Given(r.When, t.Find(r.Properties, name))
}
