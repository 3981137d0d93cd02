package plan

import (
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// planner takes one step in the plan of one stack.
type planner struct {
	*deployment
	*ordering
	plan  *Plan // so far
	added Plan  // in this step, apart from the waits
}

func newPlanner(d *deployment, place *stack.Place) *planner {
	return &planner{deployment: d, ordering: newOrdering(d.needs.Of(place)), plan: d.plans[place]}
}

// commit moves what this step has added into the plan, and returns it as edits.
func (p *planner) commit() []template.Edit {
	if p.stack.Macro != nil && p.mode != Macro {
		return nil
	}
	p.added.Waits = p.waits
	p.plan.Declare = append(p.plan.Declare, p.added.Declare...)
	p.plan.Waits = append(p.plan.Waits, p.added.Waits...)
	p.added.token = p.plan.token
	p.added.propagation = p.plan.propagation
	return p.added.Edits()
}

// meetNeeds makes the stack's resources wait for their roles, and declares the
// roles that nothing declares yet.
func (p *planner) meetNeeds() {
	if p.stack.Place.ReadOnly {
		return
	}
	for _, note := range p.stack.Notes() {
		if note.Doubt {
			p.plan.Doubts = append(p.plan.Doubts, note)
		}
	}
	var missing []need.Need
	for _, n := range p.stack.Needs() {
		n.Uses = p.waitForDeclared(n.Uses)
		switch {
		case len(n.Uses) == 0 && !n.Included:
		case n.Conflict != "":
			p.block(n, conflict(n))
		default:
			missing = append(missing, n)
		}
	}
	p.declare(missing)
}
