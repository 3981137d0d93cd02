package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Make returns a plan for each stack, in order. Unless the mode is Macro, a stack
// that names the macro is left to it: its plan holds only what the macro cannot do.
func Make(mode Mode, stacks ...*stack.Stack) []Plan {
	needs := need.Find(stacks...)
	if mode != Macro {
		needs = AfterMacros(needs)
	}
	return For(mode, needs)
}

// AfterMacros returns the needs as they are once the macro has run on each stack
// that names it.
func AfterMacros(needs *need.Result) *need.Result {
	transformed := map[*stack.Place]*template.Template{}
	for _, place := range needs.Places {
		if entry := needs.Of(place).Macro; entry != nil {
			// The macro sees one template, and no options but its own.
			alone := &stack.Stack{Template: place.Template, Options: entry.Options}
			if entry.SeesLoopsExpanded {
				alone.Template = alone.Template.AfterLanguageExtensions()
			}
			transformed[place] = alone.Template.Apply(Make(Macro, alone)[0].Edits())
		}
	}
	return needs.With(transformed)
}

// For returns a plan for each of the stacks whose needs are given, in order.
func For(mode Mode, needs *need.Result) []Plan {
	d := &deployment{mode: mode, needs: needs.Forecast(), lacking: newLacking(needs)}
	d.plans = map[*stack.Place]*Plan{}
	d.ownProviders = map[*stack.Place]ancestor{}
	for _, place := range needs.Places {
		d.plans[place] = &Plan{propagation: place.Propagation}
	}

	// A stack is planned after those that can provide its roles.
	waves := stack.Waves(needs.Places)
	for _, wave := range waves {
		d.step(wave, (*planner).meetNeeds)
		d.step(wave, (*planner).orderNestedStacks)
	}
	// What was blocked may be able to wait for a nested stack that has gained its role.
	for _, wave := range slices.Backward(waves) {
		d.step(wave, (*planner).retryBlocked)
	}

	plans := make([]Plan, len(needs.Places))
	for i, place := range needs.Places {
		plans[i] = *d.plans[place]
		if mode != CDK {
			plans[i].Waits = withoutIndirect(plans[i].Waits, d.needs.Of(place))
		}
	}
	return plans
}

// deployment plans several stacks together.
type deployment struct {
	mode    Mode
	plans   map[*stack.Place]*Plan
	needs   *need.Forecast // as they would be with the plans so far
	lacking *lacking
	// ownProviders holds the answers of [deployment.parentWithOwnProvider].
	ownProviders map[*stack.Place]ancestor
}

// step adds to the plans of stacks that do not depend on each other, and then
// finds the needs again.
func (d *deployment) step(places []*stack.Place, work func(*planner)) {
	edited := map[*stack.Place]*template.Template{}
	for _, place := range places {
		p := newPlanner(d, place)
		work(p)
		if edits := p.commit(); len(edits) > 0 {
			edited[place] = p.stack.Template.Apply(edits)
		}
	}
	for _, place := range places {
		if edited[place] != nil {
			d.needs.Extend(place, edited[place])
		}
	}
}

// withoutIndirect drops each wait that follows from others. The stack is as the
// waits leave it.
func withoutIndirect(waits []Wait, s *need.Stack) []Wait {
	if len(waits) < 2 {
		return waits
	}
	direct := map[Wait]bool{}
	seen := map[string]bool{}
	for _, w := range waits {
		if seen[w.For] {
			continue
		}
		seen[w.For] = true
		for _, r := range s.Graph().First(s.Graph().Dependents(s.Template.Resource(w.For))) {
			direct[Wait{r.ID, w.For}] = true
		}
	}
	return slices.DeleteFunc(waits, func(w Wait) bool { return !direct[w] })
}
