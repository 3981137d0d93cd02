package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// nativeRole is an AWS::IAM::ServiceLinkedRole, which fails if its role exists.
type nativeRole struct {
	place *stack.Place
	Declaration
}

func (r *Result) findNativeRoles() []nativeRole {
	var all []nativeRole
	for _, place := range r.Places {
		for _, d := range r.contents[place].Declarations().All {
			if d.Resource.Type == role.TypeNative {
				all = append(all, nativeRole{place, d})
			}
		}
	}
	return all
}

// conflict returns the values of [Need.Conflict] and [Need.MaybeDeclaredBy].
func (s *Stack) conflict(need Need) (conflict string, maybeDeclaredBy *template.Resource) {
	for _, d := range s.Declarations().unknown {
		if d.mayBe(need.Spec) && !d.Spec.Is(need.Spec) {
			maybeDeclaredBy = d.Resource
			break
		}
	}
	for _, native := range s.result.nativeRoles() {
		switch {
		case !native.mayBe(need.Spec):
		case native.place == s.Place:
			return native.Resource.Label(), maybeDeclaredBy
		case s.Place.MayShareAccount(native.place) && !s.Place.Follows(native.place):
			return native.Resource.Label() + " in " + native.place.Name, maybeDeclaredBy
		}
	}
	if custom := s.customResourceFor(need); custom != nil {
		return custom.Label(), custom
	}
	return "", maybeDeclaredBy
}

// MustCreate reports whether one of the stacks must create a role itself. The
// native resource fails on an existing role, and DeleteOnRemoval would not claim it.
func (r *Result) MustCreate(spec role.Spec) bool {
	return slices.ContainsFunc(r.Places, func(place *stack.Place) bool {
		return slices.ContainsFunc(r.contents[place].Declarations().Of(spec), func(d Declaration) bool {
			return spec.Suffix != "" || d.Resource.Type == role.TypeNative
		})
	})
}
