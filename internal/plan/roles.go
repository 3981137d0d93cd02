package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/check"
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
	checker := check.New(stacks...)
	for _, st := range stacks {
		needs, notes := checker.Needs(st)
		for _, need := range needs {
			wanted := need.Included || slices.ContainsFunc(need.Uses, func(u check.Use) bool { return u.Wanted })
			if wanted && need.Rival == "" && !checker.Reserves(need.Spec) && !slices.ContainsFunc(specs, need.Is) {
				specs = append(specs, need.Spec)
			}
		}
		for _, note := range notes {
			if note.Doubt {
				doubts = append(doubts, Doubt{st, note})
			}
		}
	}
	return specs, doubts
}
