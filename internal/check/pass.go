package check

import (
	"cmp"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Pass gives a rule one stack to check, and takes what the rule finds. A rule
// changes nothing that it is given.
type Pass struct {
	// Stack has the needs, and what declares them.
	*need.Stack
	// Template is as it will be deployed. What a rule spends of its budget cannot
	// hide a need.
	Template *template.Template

	fix   func() fixIndex   // what "slr fix" would do about the needs
	roles func() *roleIndex // the ordinary roles of all the stacks

	rule     string
	reported map[Finding]bool // by this rule, with only Resource and Problem set
	findings []Finding
	notes    []stack.Note
}

func (p *Pass) start(rule string) {
	p.rule = rule
	p.reported = map[Finding]bool{}
}

// Report adds a finding about r, unless the user has suppressed it. A line of 0
// stands for r's own. If r is nil, the finding is about the whole template.
func (p *Pass) Report(r *template.Resource, line int, remedy advice, problem string, args ...any) {
	r = cmp.Or(r, &template.Resource{})
	finding := Finding{Resource: r.ID, Problem: fmt.Sprintf(problem, args...)}
	// A value with several choices can have one problem twice.
	if p.reported[finding] || p.Metadata().Ignores(r.ID, p.rule) {
		return
	}
	p.reported[finding] = true

	finding.Rule = p.rule
	finding.Line = cmp.Or(line, r.Line)
	finding.Remedy = remedy.in(p.Place.Dialect)
	p.findings = append(p.findings, finding)
}

// Note adds a note about a resource or, if id is empty, about the template.
func (p *Pass) Note(id string, line int, message string, args ...any) {
	p.notes = append(p.notes, stack.Note{Resource: id, Line: line, Message: fmt.Sprintf(message, args...)})
}

// standsForRole reports whether r declares one service-linked role, so that a
// reference to r is a reference to that role.
func (p *Pass) standsForRole(r *template.Resource) bool { return len(p.Declarations().Single(r)) > 0 }
