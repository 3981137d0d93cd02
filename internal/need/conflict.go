package need

import (
	"cmp"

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
	conflict, _ = s.NativeRoleAfter(need.Spec)
	if custom := s.customResourceFor(need); custom != nil {
		return cmp.Or(conflict, custom.Label()), custom
	}
	return conflict, maybeDeclaredBy
}

// NativeRoleAfter names an AWS::IAM::ServiceLinkedRole that would fail if this
// stack ensured a role, because it may be created later. The name is empty if
// there is none. It is not sure to matter if its file only lies beside this one.
func (s *Stack) NativeRoleAfter(spec role.Spec) (name string, sure bool) {
	if s.isProvided(spec) {
		return "", false
	}
	return s.findNative(spec, func(other *stack.Place) bool { return !s.Place.Follows(other) })
}

// NativeRoleAnywhere is [Stack.NativeRoleAfter] for a role that is ensured before
// any stack is deployed.
func (s *Stack) NativeRoleAnywhere(spec role.Spec) string {
	name, _ := s.findNative(spec, func(*stack.Place) bool { return true })
	return name
}

// findNative prefers a native role that is sure to matter.
func (s *Stack) findNative(spec role.Spec, counts func(*stack.Place) bool) (name string, sure bool) {
	for _, native := range s.result.nativeRoles() {
		switch {
		case !native.mayEverBe(spec):
		case native.place == s.Place:
			return native.Resource.Label(), true
		case s.Place.IsDeployedWith(native.place) && counts(native.place):
			return native.label(), true
		case s.Place.LiesBeside(native.place) && counts(native.place) && name == "":
			name = native.label()
		}
	}
	return name, false
}

func (n nativeRole) label() string { return n.Resource.Label() + " in " + n.place.Name }
