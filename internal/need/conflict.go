package need

import (
	"cmp"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// conflict returns the values of [Need.Conflict] and [Need.MaybeDeclaredBy].
func (s *Stack) conflict(need Need) (conflict string, maybeDeclaredBy *template.Resource) {
	for _, d := range s.Declarations().unknown {
		if d.mayBe(need.Spec) && !d.Spec.Is(need.Spec) {
			maybeDeclaredBy = d.Resource
			break
		}
	}
	conflict, _ = s.NativeRoleAfter(need.Spec)
	conflict = cmp.Or(conflict, s.claimOn(need.Spec))
	if custom := s.customResourceFor(need); custom != nil {
		return cmp.Or(conflict, custom.Label()), custom
	}
	return conflict, maybeDeclaredBy
}

// claimOn names a resource of this stack that may be the role and have DeleteOnRemoval,
// or returns "". Such a resource deletes only a role that it has created.
func (s *Stack) claimOn(spec role.Spec) string {
	if spec.Suffix == "" {
		return ""
	}
	for _, d := range s.Declarations().All {
		if d.mayEverBe(spec) && s.MayDelete(d.Resource) {
			return d.Resource.Label()
		}
	}
	return ""
}

// NativeRoleAfter names an AWS::IAM::ServiceLinkedRole that would fail if this
// stack ensured a role, because it may be created later. The name is empty if
// there is none. It is not sure to matter if its file only lies beside this one.
func (s *Stack) NativeRoleAfter(spec role.Spec) (name string, sure bool) {
	if s.isProvided(spec) {
		return "", false
	}
	predecessors := sync.OnceValue(s.Place.Predecessors)
	return s.findNative(spec, func(other *stack.Place) bool { return !predecessors()[other.Root()] })
}

// NativeRoleAnywhere is [Stack.NativeRoleAfter] for a role that is ensured before
// any stack is deployed.
func (s *Stack) NativeRoleAnywhere(spec role.Spec) string {
	name, _ := s.findNative(spec, func(*stack.Place) bool { return true })
	return name
}

// findNative prefers a native role that is sure to matter.
func (s *Stack) findNative(spec role.Spec, counts func(*stack.Place) bool) (name string, sure bool) {
	natives := s.result.nativeRoles()
	native := natives.first(spec, s.Place.Scopes(), func(other *stack.Place) bool {
		return other == s.Place || s.Place.IsDeployedWith(other) && counts(other)
	})
	if native != nil {
		return native.labelFrom(s.Place), true
	}
	native = natives.first(spec, []stack.Scope{{Folder: s.Place.Folder}}, func(other *stack.Place) bool {
		return s.Place.LiesBeside(other) && counts(other)
	})
	if native != nil {
		return native.labelFrom(s.Place), false
	}
	return "", false
}
