package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// isProvided reports whether a role is surely there before the stack's deploy
// starts: the user says so, or its parents or an earlier stack see to it.
func (s *Stack) isProvided(spec role.Spec) bool {
	if provided, asked := s.provided[spec]; asked {
		return provided
	}
	s.provided[spec] = false // This ends a cycle of stacks.
	s.provided[spec] = slices.Contains(s.Options.Provided, spec.Service) || s.isProvidedByOthers(spec)
	return s.provided[spec]
}

func (s *Stack) isProvidedByOthers(spec role.Spec) bool {
	// In another template, a placeholder stands for another value.
	if !template.Known(spec.Suffix) || !s.result.shared.mayProvide(s.Place, spec) {
		return false
	}
	if len(s.Place.Parents) == 0 {
		return slices.ContainsFunc(s.Place.Earlier, func(place *stack.Place) bool {
			earlier := s.result.Of(place)
			return earlier.alwaysDeclares(spec) || earlier.isProvided(spec)
		})
	}
	for _, nesting := range s.Place.Parents {
		parent := s.result.Of(nesting.Parent)
		r := parent.Template.Resource(nesting.ID)
		if !parent.isProvided(spec) && !parent.coverage(spec).waits(r, r.When) {
			return false
		}
	}
	return true
}

// alwaysDeclares reports whether the stack, or one nested in it, declares a role
// under no condition.
func (s *Stack) alwaysDeclares(spec role.Spec) bool {
	isUnconditional := func(r *template.Resource) bool { return r.Condition == "" }
	return template.Known(spec.Suffix) && slices.ContainsFunc(s.coverage(spec).always, isUnconditional)
}

// UseOf says how a resource would stand if it needed a role whenever it exists,
// as a nested stack does when its template needs one.
func (s *Stack) UseOf(id string, spec role.Spec) Use {
	r := s.Template.Resource(id)
	return s.withDeclarations(spec, Use{Resource: r, Wanted: true, Cases: []Case{{When: r.When}}})
}
