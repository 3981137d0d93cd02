package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// nativeRole is an AWS::IAM::ServiceLinkedRole, which fails if its role exists.
type nativeRole struct {
	Declaration
	place *stack.Place
	order int // among those of all the stacks
}

// labelFrom names the resource in a message about a stack.
func (n *nativeRole) labelFrom(place *stack.Place) string {
	if place == n.place {
		return n.Resource.Label()
	}
	return n.Resource.Label() + " in " + n.place.Name
}

// nativeRoles holds those of all the stacks, in order, so that a stack need not
// look at any that are elsewhere or are for another role.
type nativeRoles map[nativeKey][]*nativeRole

type nativeKey struct {
	scope stack.Scope
	spec  role.Spec // empty for the resources that may be one of several roles
}

func (r *Result) findNativeRoles() nativeRoles {
	all := nativeRoles{}
	order := 0
	for _, place := range r.Places {
		for _, d := range r.contents[place].Declarations().All {
			if d.Resource.Type == role.TypeNative {
				all.add(&nativeRole{d, place, order})
				order++
			}
		}
	}
	return all
}

func (all nativeRoles) add(n *nativeRole) {
	specs := []role.Spec{FoldCase(n.Spec)}
	if len(n.serviceGuess)+len(n.suffixGuess) > 0 || !template.Known(n.Spec.Service+n.Spec.Suffix) {
		specs = []role.Spec{{}}
	} else if n.Spec.Suffix != "" {
		specs = append(specs, withAnySuffix(n.Spec))
	}
	scopes := n.place.Scopes()
	if n.place.Folder != "" {
		scopes = append(scopes, stack.Scope{Folder: n.place.Folder})
	}
	for _, scope := range scopes {
		for _, spec := range specs {
			key := nativeKey{scope, spec}
			all[key] = append(all[key], n)
		}
	}
}

// first returns the first native role in any of some scopes that may be spec, and
// whose stack counts. It returns nil if there is none.
func (all nativeRoles) first(spec role.Spec, scopes []stack.Scope, counts func(*stack.Place) bool) *nativeRole {
	listedAs := FoldCase(spec)
	if !template.Known(spec.Suffix) {
		listedAs = withAnySuffix(spec)
	}
	matches := func(n *nativeRole) bool { return n.mayEverBe(spec) && counts(n.place) }

	var first *nativeRole
	for _, scope := range scopes {
		for _, list := range [][]*nativeRole{all[nativeKey{scope, listedAs}], all[nativeKey{scope: scope}]} {
			i := slices.IndexFunc(list, matches)
			if i >= 0 && (first == nil || list[i].order < first.order) {
				first = list[i]
			}
		}
	}
	return first
}

func withAnySuffix(spec role.Spec) role.Spec {
	return role.Spec{Service: spec.Service, Suffix: template.Unknown}
}
