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
	plan    *Plan // so far
	added   Plan  // in this step, apart from the waits
	blocked map[Blocked]bool
}

func newPlanner(d *deployment, place *stack.Place) *planner {
	p := &planner{deployment: d, ordering: newOrdering(d.needs.Of(place)), plan: d.plans[place], blocked: map[Blocked]bool{}}
	p.loopsAreFixed = p.isForMacro()
	return p
}

// isForMacro reports whether it is the macro that sees to this stack.
func (p *planner) isForMacro() bool { return p.mode == Macro || p.stack.Macro != nil }

// commit moves what this step has added into the plan, and returns it as edits.
func (p *planner) commit() []template.Edit {
	if p.isForMacro() && p.mode != Macro {
		return nil
	}
	p.added.Waits = p.waits
	p.plan.Conditions = append(p.plan.Conditions, p.added.Conditions...)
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
		if p.stack.Incomplete() {
			p.blockOpen(n, unread)
			continue
		}
		n.Uses = p.waitForDeclared(n.Uses)
		if n.Conflict != "" {
			p.blockOpen(n, conflictWith(n.Conflict))
		} else if len(n.Uses) > 0 || n.Included {
			missing = append(missing, n)
		}
	}
	p.declare(missing)

	for _, n := range p.stack.Needs() {
		for _, use := range n.Uses {
			if use.Open() && !use.Ordered && !p.canEdit(use.Resource) {
				p.block(n.Spec, []need.Use{use}, loop)
			}
		}
	}
}

// blockOpen blocks whatever remains to be done for a need.
func (p *planner) blockOpen(n need.Need, o obstacle) {
	var open []need.Use
	for _, use := range n.Uses {
		if use.Open() {
			open = append(open, use)
		}
	}
	if len(open) > 0 || n.Included {
		p.block(n.Spec, open, o)
	}
}
