package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// orderNestedStacks makes each nested stack wait for the roles that it lacks and
// this stack declares. It then has no need to declare them itself.
func (p *planner) orderNestedStacks() {
	var specs []role.Spec
	uses := map[role.Spec][]need.Use{}
	for _, nesting := range p.stack.Place.Children {
		for _, spec := range p.lacking.in(nesting.Child) {
			if template.Known(spec.Suffix) && p.stack.DeclaredBy(spec) == nil {
				continue // There is nothing to wait for.
			}
			if uses[spec] == nil {
				specs = append(specs, spec)
			}
			uses[spec] = append(uses[spec], p.stack.UseOf(nesting.ID, spec))
		}
	}
	for _, spec := range specs {
		p.waitForDeclared(uses[spec])
	}
}

// retryBlocked makes blocked resources wait for a nested stack, if that now
// declares their role.
func (p *planner) retryBlocked() {
	if len(p.plan.Blocked) == 0 || len(p.stack.Place.Children) == 0 {
		return
	}
	type key struct {
		resource string
		role     role.Spec
	}
	open := map[key]bool{}
	for _, n := range p.stack.Needs() {
		open[key{"", n.Spec}] = n.Included
		for _, use := range p.waitForDeclared(n.Uses) {
			open[key{use.Resource.ID, n.Spec}] = true
		}
	}
	p.plan.Blocked = slices.DeleteFunc(p.plan.Blocked, func(b Blocked) bool { return !open[key{b.Resource, b.Role}] })
}

// lacking knows which roles each stack would have to declare, before any is planned.
type lacking struct {
	needs *need.Result
	specs map[*stack.Place][]role.Spec
}

func newLacking(needs *need.Result) *lacking {
	return &lacking{needs: needs, specs: map[*stack.Place][]role.Spec{}}
}

// in returns the roles that a stack lacks, with those of the stacks nested in it.
func (l *lacking) in(place *stack.Place) []role.Spec {
	if specs, known := l.specs[place]; known {
		return specs
	}
	var specs []role.Spec
	if !place.ReadOnly {
		trial := newOrdering(l.needs.Of(place))
		for _, n := range trial.stack.Needs() {
			if len(trial.waitForDeclared(n.Uses)) > 0 {
				specs = append(specs, n.Spec)
			}
		}
	}
	listed := map[role.Spec]bool{}
	for _, spec := range specs {
		listed[spec] = true
	}
	for _, nesting := range place.Children {
		for _, spec := range l.in(nesting.Child) {
			if !listed[spec] {
				listed[spec] = true
				specs = append(specs, spec)
			}
		}
	}
	l.specs[place] = specs
	return specs
}
