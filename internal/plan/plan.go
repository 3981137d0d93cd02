// Package plan decides which roles to declare in a stack, and what must wait for
// them. The CDK line, the macro and "slr fix" only apply its plans.
package plan

import (
	"slices"
	"time"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Mode is who will apply a plan.
type Mode int

// The modes.
const (
	// Macro adds only resources of its own, whose token is the provider's export.
	Macro Mode = iota
	// Fix extends a list that is there, and uses the token that the template does.
	Fix
	// CDK makes every resource that needs a role wait for it directly.
	CDK
)

// Plan is what to add to one stack.
type Plan struct {
	Declare []Declaration
	Waits   []Wait
	Blocked []Blocked
	// Doubts are about roles that the stack may need, and that are not planned.
	Doubts []stack.Note

	token       *template.Node
	propagation *time.Duration
}

// Declaration is a resource that ensures roles. It has no condition, and either
// Services or a suffixed Role.
type Declaration struct {
	ID       string
	Services []Principal
	Role     role.Spec
	Extends  bool // the list is there already, and only gains the Services
}

// Roles returns the roles that it ensures.
func (d Declaration) Roles() []role.Spec {
	if len(d.Services) == 0 {
		return []role.Spec{d.Role}
	}
	specs := make([]role.Spec, len(d.Services))
	for i, principal := range d.Services {
		specs[i].Service = principal.Service
	}
	return specs
}

// Principal is an item of a list.
type Principal struct {
	Service   string
	Condition string // empty if the role is always needed
}

// Wait is a dependency between two logical IDs.
type Wait struct {
	Resource, For string
}

// Blocked is a need that cannot be met safely. Its Reason and Remedy are whole
// sentences.
type Blocked struct {
	Resource       string // empty for a role that is only included
	Role           role.Spec
	Cause          Cause
	Reason, Remedy string
}

// Cause is what blocks a need.
type Cause int

// The causes.
const (
	// Cycle means that whatever could ensure the role waits for the resource.
	Cycle Cause = iota
	// Native means that another resource may create the role, and fails if it exists.
	Native
)

// Make returns a plan for each stack, in order. A stack that names the macro is
// left to it, so its plan holds only what the macro cannot do.
func Make(mode Mode, stacks ...*stack.Stack) []Plan {
	checker := check.New(stacks...)
	if mode != Macro {
		runMacros(checker, stacks)
	}
	return makeAll(checker, mode, stacks)
}

// makeAll plans each stack once those that can provide for it are planned.
func makeAll(checker *check.Checker, mode Mode, stacks []*stack.Stack) []Plan {
	of := map[*stack.Stack]Plan{}
	order := checker.Order()
	for _, st := range order {
		of[st] = newPlanner(checker, st, mode).plan()
	}
	// What was blocked may be able to wait for a nested stack that has gained its role.
	for _, st := range slices.Backward(order) {
		if plan := of[st]; len(plan.Blocked) > 0 && len(st.Nested) > 0 {
			again := newPlanner(checker, st, mode).plan()
			plan.Waits, plan.Blocked = append(plan.Waits, again.Waits...), again.Blocked
			of[st] = plan
		}
	}
	plans := make([]Plan, len(stacks))
	for i, st := range stacks {
		plans[i] = of[st]
	}
	return plans
}

// runMacros gives each stack that names the macro what the macro would add. It
// sees one template, and none of the user's options but those of its line.
func runMacros(checker *check.Checker, stacks []*stack.Stack) {
	for _, st := range stacks {
		if options, named := check.LineOptions(st.Template); named {
			alone := &stack.Stack{Template: st.Template, Options: options}
			checker.Update(st, st.Template.Apply(Make(Macro, alone)[0].Edits()))
		}
	}
}
