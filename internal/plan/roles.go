package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// Doubt is a note about a role that a stack may need.
type Doubt struct {
	Stack *stack.Stack
	stack.Note
}

// Roles returns the roles to create before the stacks are deployed. It leaves
// out those that a stack must create itself.
func Roles(stacks ...*stack.Stack) (specs []role.Spec, doubts []Doubt) {
	needs := need.Find(stacks...)
	for _, place := range needs.Places {
		for _, n := range needs.Of(place).Needs() {
			wanted := n.Included || slices.ContainsFunc(n.Uses, func(use need.Use) bool { return use.Wanted })
			if wanted && n.Conflict == "" && !needs.MustCreate(n.Spec) && !slices.ContainsFunc(specs, n.Is) {
				specs = append(specs, n.Spec)
			}
		}
		for _, note := range needs.Of(place).Notes() {
			if note.Doubt {
				doubts = append(doubts, Doubt{place.Stack, note})
			}
		}
	}
	return specs, doubts
}
