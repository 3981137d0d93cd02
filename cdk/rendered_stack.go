package cdk

import (
	"sync"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/internal/check"
)

// view joins a stack's template, as it stands, to its constructs.
type view struct {
	*check.Stack
	stack     awscdk.Stack
	resources func() map[string]awscdk.CfnResource // by logical ID
	parent    func() *view                         // nil unless the stack is nested
}

func viewOf(stack awscdk.Stack) *view {
	v := &view{
		Stack:     &check.Stack{Name: pathOf(stack), Template: render(stack)},
		stack:     stack,
		resources: sync.OnceValue(func() map[string]awscdk.CfnResource { return resourcesOf(stack) }),
		parent: sync.OnceValue(func() *view {
			if parent := stack.NestedStackParent(); parent != nil {
				return viewOf(parent)
			}
			return nil
		}),
	}
	if account := *stack.Account(); !isToken(account) {
		v.Account = account
	}
	return v
}

// construct returns the construct of a logical ID, or else the stack.
func (v *view) construct(id string) constructs.IConstruct {
	if r := v.resources()[id]; r != nil {
		return r
	}
	return v.stack
}
