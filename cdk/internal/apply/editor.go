package apply

import (
	"cmp"
	"slices"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// editor applies plans to the stacks of one stage.
type editor struct {
	app    *app
	stacks []*read.Stack

	oldChildren map[*read.Stack]int // how many of a stack's children the aspects have visited

	changed   []*read.Stack // since they were last rendered
	unchecked []wait        // added, and not yet seen in a template
	tried     map[wait]bool // ever added. None is added twice, so the work ends.
}

// wait is a DependsOn between two logical IDs of a stack.
type wait struct {
	stack            *read.Stack
	resource, target string
}

// apply makes what changes it can, and reports whether to plan again.
func (e *editor) apply(plans []plan.Plan) bool {
	// Other plans may count on a role that is unsafe to declare, so they must be made again.
	anyUnsafe := false
	for i, s := range e.stacks {
		if e.isUnsafe(s, plans[i]) {
			anyUnsafe = true
			s.ReadOnly = true
			e.addWaits(s, plans[i].Waits, nil)
		}
	}
	if anyUnsafe {
		return true
	}
	for i, s := range e.stacks {
		logicalIDs := e.declare(s, plans[i])
		e.addWaits(s, plans[i].Waits, logicalIDs)
	}
	return len(e.changed) > 0
}

// addWaits is given the logical IDs that the plan's declarations got in the stack.
func (e *editor) addWaits(s *read.Stack, waits []plan.Wait, logicalIDs map[string]string) {
	for _, planned := range waits {
		w := wait{s, planned.Resource, cmp.Or(logicalIDs[planned.For], planned.For)}
		resource, target := s.Resource(w.resource), s.Resource(w.target)
		if resource == nil || target == nil || e.tried[w] {
			continue
		}
		construct.AddDependsOn(resource, target)
		e.tried[w] = true
		e.unchecked = append(e.unchecked, w)
		e.markChanged(s)
	}
}

// repairWaits looks for the new waits in the templates, and reports whether it
// had to change any.
func (e *editor) repairWaits() bool {
	graphs := map[*read.Stack]*template.Graph{}
	overridden := map[wait][]string{} // by the stack and resource alone
	for _, w := range e.unchecked {
		s := w.stack
		resource, target := s.Template.Resource(w.resource), s.Template.Resource(w.target)
		if resource == nil || target == nil {
			continue // CDK has changed its logical ID, so the next plan has it again.
		}
		if graphs[s] == nil {
			graphs[s] = s.Template.Graph()
		}
		switch {
		case graphs[s].UpTo(target).Has(resource):
			// The plan could not know that the provider would wait for this resource.
			construct.RemoveDependsOn(s.Resource(w.resource), s.Resource(w.target))
			e.markChanged(s)
		case !slices.Contains(dependsOn(s.Rendered, w.resource), w.target):
			key := wait{stack: s, resource: w.resource}
			overridden[key] = append(overridden[key], w.target)
		}
	}
	e.unchecked = nil

	// The user's override has replaced the whole list, so ours must replace theirs.
	for w, targets := range overridden {
		w.stack.Resource(w.resource).AddOverride(new("DependsOn"), append(dependsOn(w.stack.Rendered, w.resource), targets...))
		e.markChanged(w.stack)
	}
	return len(e.changed) > 0
}

func dependsOn(t *template.Template, id string) []string {
	var ids []string
	for _, item := range t.Section("Resources").Get(id, "DependsOn").Elements() {
		ids = append(ids, item.Text)
	}
	return ids
}

func (e *editor) markChanged(s *read.Stack) {
	if !slices.Contains(e.changed, s) {
		e.changed = append(e.changed, s)
	}
}

func (e *editor) renderChanged() {
	for _, s := range e.changed {
		s.Rendered = render.Draft(s.Construct)
	}
	e.changed = nil
	read.LinkDrafts(e.stacks, false)
}
