package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// planner makes the plan for one stack.
type planner struct {
	checker *check.Checker
	stack   *stack.Stack
	mode    Mode

	template *template.Template
	graph    *template.Graph // with the waits for the template's own resources
	waiting  map[Wait]bool
	Plan
}

func newPlanner(checker *check.Checker, st *stack.Stack, mode Mode) *planner {
	return &planner{
		checker: checker, stack: st, mode: mode,
		template: checker.Template(st), waiting: map[Wait]bool{},
		Plan: Plan{propagation: st.Propagation},
	}
}

func (p *planner) plan() Plan {
	if p.stack.ReadOnly {
		p.passOn()
		return p.Plan
	}
	needs, notes := p.checker.Needs(p.stack)
	p.Doubts = slices.DeleteFunc(notes, func(n stack.Note) bool { return !n.Doubt })

	var missing []check.Need
	for _, need := range needs {
		if need.Uses = p.useDeclarers(need.Uses); len(need.Uses) == 0 && !need.Included {
			continue
		}
		if need.Rival != "" {
			p.blockNative(need)
		} else {
			missing = append(missing, need)
		}
	}
	p.declare(missing)

	if _, named := check.LineOptions(p.template); named && p.mode != Macro {
		return Plan{Blocked: p.Blocked, Doubts: p.Doubts}
	}
	p.passOn()
	if p.mode != CDK {
		p.dropIndirect()
	}
	return p.Plan
}

// useDeclarers makes uses wait for what already declares their role, where that
// makes no cycle. It returns the uses whose role is still to be declared.
func (p *planner) useDeclarers(uses []check.Use) []check.Use {
	uses = slices.DeleteFunc(uses, func(u check.Use) bool { return !u.Wanted || u.Declared && u.Ordered })
	var declarers []*template.Resource
	for _, u := range uses {
		for _, d := range u.Candidates {
			if !slices.Contains(declarers, d) {
				declarers = append(declarers, d)
			}
		}
	}
	for _, d := range declarers {
		// An earlier wait of this plan may have closed the way.
		upTo := p.order().UpTo(d)
		uses = slices.DeleteFunc(uses, func(u check.Use) bool {
			if !slices.Contains(u.Candidates, d) || upTo.Has(u.Resource) {
				return false
			}
			p.graph.Add(u.Resource, d)
			p.wait(u.Resource.ID, d.ID)
			return true
		})
	}
	return uses
}

func (p *planner) order() *template.Graph {
	if p.graph == nil {
		p.graph = p.template.Graph()
	}
	return p.graph
}

func (p *planner) wait(id, on string) {
	if w := (Wait{id, on}); !p.waiting[w] {
		p.waiting[w], p.Waits = true, append(p.Waits, w)
	}
}

// passOn gives the checker the plan so far, and makes each nested stack wait for
// the roles that it lacks and this stack has.
func (p *planner) passOn() {
	update := func() { p.checker.Update(p.stack, p.template.Apply(p.Edits())) }
	update()
	for _, id := range slices.Sorted(maps.Keys(p.stack.Nested)) {
		for _, spec := range p.lacking(p.stack.Nested[id], map[*stack.Stack]bool{p.stack: true}) {
			if declarers := p.checker.Candidates(p.stack, id, spec); len(declarers) > 0 {
				p.wait(id, declarers[0].ID)
				update()
			}
		}
	}
}

// lacking returns the roles that a stack, or one nested in it, would have to declare.
func (p *planner) lacking(st *stack.Stack, seen map[*stack.Stack]bool) []role.Spec {
	if seen[st] || p.checker.Template(st) == nil {
		return nil
	}
	seen[st] = true
	var specs []role.Spec
	if !st.ReadOnly {
		trial := newPlanner(p.checker, st, p.mode)
		needs, _ := p.checker.Needs(st)
		for _, need := range needs {
			if len(trial.useDeclarers(need.Uses)) > 0 {
				specs = append(specs, need.Spec)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(st.Nested)) {
		specs = append(specs, p.lacking(st.Nested[id], seen)...)
	}
	return specs
}

// dropIndirect drops each wait that follows from others.
func (p *planner) dropIndirect() {
	if len(p.Waits) < 2 {
		return
	}
	t := p.checker.Template(p.stack)
	graph, direct, seen := t.Graph(), map[Wait]bool{}, map[string]bool{}
	for _, w := range p.Waits {
		if !seen[w.For] {
			seen[w.For] = true
			for _, r := range graph.First(graph.Dependents(t.Resource(w.For))) {
				direct[Wait{r.ID, w.For}] = true
			}
		}
	}
	p.Waits = slices.DeleteFunc(p.Waits, func(w Wait) bool { return !direct[w] })
}

func (p *planner) blockNative(need check.Need) {
	blocked := Blocked{
		Role:   need.Spec,
		Cause:  Native,
		Reason: fmt.Sprintf("The role of %s is not ensured, because %s may create it and could fail if the role existed.", need.Spec, need.Rival),
		Remedy: "Remove that resource (see docs/migration.md), or make sure that it is always deployed first.",
	}
	if len(need.Uses) == 0 {
		p.Blocked = append(p.Blocked, blocked)
	}
	for _, u := range need.Uses {
		blocked.Resource = u.Resource.ID
		p.Blocked = append(p.Blocked, blocked)
	}
}

func (p *planner) blockCycle(spec role.Spec, r *template.Resource) {
	p.Blocked = append(p.Blocked, Blocked{
		Resource: r.ID,
		Role:     spec,
		Cause:    Cycle,
		Reason:   fmt.Sprintf("This cannot wait for the role of %s, because what would ensure the role waits for this, or may not exist.", spec),
		Remedy:   "Ensure the role in an earlier stack, or remove that dependency or condition.",
	})
}
