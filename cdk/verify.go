package cdk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

const (
	unreached = "EnsureServiceLinkedRoles could not reach its stage: call it after the stage is created, and before the stage is added to a pipeline"
	unseen    = "the need appeared only after EnsureServiceLinkedRoles had read the stack: declare the role with NewServiceLinkedRole, and depend on it"
)

// verify reads the final templates, so that no need is left unordered in silence.
// The app's assembly also answers for the stages that the line reached too late.
func (a *assembly) verify(stage awscdk.Stage) (problems []string) {
	var stages []awscdk.Stage
	stacks := map[string][]awscdk.Stack{}
	for _, stack := range construct.StacksUnder(stage) {
		of := awscdk.Stage_Of(stack)
		if stacks[construct.Path(of)] = append(stacks[construct.Path(of)], stack); len(stacks[construct.Path(of)]) == 1 {
			stages = append(stages, of)
		}
	}
	for _, of := range stages {
		other := assemblyOf(of, a.calls)
		missed := func(stack awscdk.Stack) bool {
			return a.calls.nearest(stack) != nil && !other.reviewed[construct.Path(stack)]
		}
		switch own := stacks[construct.Path(of)]; {
		case other == a:
			problems = append(problems, a.review(own, unseen)...)
		case construct.Path(stage) == "" && slices.ContainsFunc(own, missed):
			problems = append(problems, other.review(own, unreached)...)
		}
	}
	return problems
}

// review warns of what cannot be ensured, and returns what could be and is not.
func (a *assembly) review(stacks []awscdk.Stack, why string) (problems []string) {
	if !a.calls.applyTo(stacks) {
		return nil
	}
	d := readDeployment(stacks, a.calls, render.Template)
	for i, p := range plan.Make(plan.CDK, d.stacks()...) {
		v := d.views[i]
		a.reviewed[v.Name] = v.call != nil
		for _, note := range p.Doubts {
			construct.Warn(v.construct(note.Resource), "unknown-need", "%s To settle it, add the service to Include or Exclude.", note.Message)
		}
		for _, b := range p.Blocked {
			id := "dependency-cycle"
			if b.Cause == plan.Native {
				id = "native-role"
			}
			construct.Warn(v.construct(b.Resource), id, "%s %s", b.Reason, b.Remedy)
		}

		missing := a.warnOfCycles(v, p)
		if len(missing) > 0 {
			problems = append(problems, fmt.Sprintf("%s needs service-linked roles (%s), but %s", v.Name, strings.Join(missing, "; "), why))
		}
	}
	return problems
}

// warnOfCycles warns of each resource that cannot wait for a role that the line
// has declared. It returns the rest of the plan, in words.
func (a *assembly) warnOfCycles(v *view, p plan.Plan) (rest []string) {
	again := map[string][]role.Spec{}
	for _, d := range p.Declare {
		again[d.ID] = d.Roles()
		for _, spec := range d.Roles() {
			if !a.added[addition{v.Name, spec}] {
				rest = append(rest, spec.String()+" is not declared")
			}
		}
	}
	for _, w := range p.Waits {
		switch specs := again[w.For]; {
		case specs == nil:
			rest = append(rest, fmt.Sprintf("%s does not wait for %s", construct.Path(v.construct(w.Resource)), construct.Path(v.construct(w.For))))
		case !slices.ContainsFunc(specs, func(spec role.Spec) bool { return !a.added[addition{v.Name, spec}] }):
			construct.Warn(v.construct(w.Resource), "dependency-cycle", "This needs the role of %s, but cannot wait for it, because the provider waits for this. "+
				"Ensure the role in an earlier stack, or remove that dependency.", specs[0])
		}
	}
	return rest
}
