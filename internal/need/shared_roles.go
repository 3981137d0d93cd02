package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// sharedRoles says which roles the stacks may get from each other, so that none
// has to search all the others. Its specs have been through [FoldCase].
type sharedRoles struct {
	// declaredIn holds the stacks that may declare each role.
	declaredIn map[role.Spec]map[*stack.Place]bool
	// excluded holds the services that any stack says are created elsewhere.
	excluded map[string]bool
	// always holds the roles that a stack, or one nested in it, declares under no condition.
	always map[stackRole]bool
	// nested holds the logical IDs of a stack's children that always declare a role.
	nested map[stackRole][]string
}

type stackRole struct {
	place *stack.Place
	spec  role.Spec
}

func newSharedRoles() *sharedRoles {
	return &sharedRoles{
		declaredIn: map[role.Spec]map[*stack.Place]bool{},
		excluded:   map[string]bool{},
		always:     map[stackRole]bool{},
		nested:     map[stackRole][]string{},
	}
}

// add takes what a stack declares, which may be more than when it was last added.
// It returns the parents that have gained a role by that.
func (s *sharedRoles) add(place *stack.Place, c *Contents) (gained []*stack.Place) {
	if len(place.Parents)+len(place.Children)+len(place.Later) == 0 {
		return nil // No other stack depends on this one.
	}
	for _, service := range c.optionsAt(place).Provided {
		s.excluded[service] = true
	}
	isUnconditional := func(d Declaration) bool { return d.Resource.Condition == "" && len(d.When.Conditions()) == 0 }
	for spec, declarations := range c.Declarations().byRole {
		if s.declaredIn[spec] == nil {
			s.declaredIn[spec] = map[*stack.Place]bool{}
		}
		s.declaredIn[spec][place] = true
		if template.Known(spec.Suffix) && slices.ContainsFunc(declarations, isUnconditional) {
			gained = s.addAlways(place, spec, gained)
		}
	}
	return gained
}

// addAlways tells a stack's parents that it always declares a role, and appends them.
func (s *sharedRoles) addAlways(place *stack.Place, spec role.Spec, gained []*stack.Place) []*stack.Place {
	if s.always[stackRole{place, spec}] {
		return gained
	}
	s.always[stackRole{place, spec}] = true
	for _, nesting := range place.Parents {
		key := stackRole{nesting.Parent, spec}
		s.nested[key] = append(s.nested[key], nesting.ID)
		gained = append(gained, nesting.Parent)
		if nesting.Parent.Template.Resource(nesting.ID).Condition == "" {
			gained = s.addAlways(nesting.Parent, spec, gained)
		}
	}
	return gained
}

// mayProvide is false if no other stack can provide a role to this one.
func (s *sharedRoles) mayProvide(place *stack.Place, spec role.Spec) bool {
	declaring := s.declaredIn[FoldCase(spec)]
	return s.excluded[spec.Service] || len(declaring) > 1 || len(declaring) == 1 && !declaring[place]
}
