package cdk

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// deployment is some stacks, as they stand.
type deployment struct {
	views  []*view
	byPath map[string]*view
}

// view joins a stack's template to its constructs.
type view struct {
	*check.Stack
	stack awscdk.Stack
	call  *call // nil if the line does not apply

	// These are set if the stack is nested.
	parent     *view
	idInParent string

	resource func(id string) awscdk.CfnResource // nil if no construct has the logical ID
}

// readDeployment renders stacks, each of which must come after its parent.
func readDeployment(stacks []awscdk.Stack, calls calls, render func(awscdk.Stack) *template.Template) deployment {
	d := deployment{byPath: map[string]*view{}}
	for _, stack := range stacks {
		v := &view{stack: stack, call: calls.nearest(stack), Stack: &check.Stack{
			Name: pathOf(stack), Template: render(stack), Dialect: check.GoCDK, Nested: map[string]*check.Stack{},
		}}
		v.resource = byLogicalID(stack, v.Template)
		if account := *stack.Account(); !isToken(account) {
			v.Account = account
		}
		if !isProduct(stack) {
			v.Deployment = "/" + pathOf(awscdk.Stage_Of(stack))
		}
		if v.ReadOnly = v.call == nil; !v.ReadOnly {
			v.Options = v.call.Options
			if calls[v.Name] == nil && (isProduct(stack) || isSupport(stack)) {
				v.Include = nil
			}
		}
		if parent := stack.NestedStackParent(); parent != nil {
			v.parent, v.idInParent = d.byPath[pathOf(parent)], logicalID(stack.NestedStackResource())
			v.parent.Nested[v.idInParent], v.Deployment = v.Stack, v.parent.Deployment
		}
		d.views, d.byPath[v.Name] = append(d.views, v), v
	}

	for _, v := range d.views {
		for _, stack := range *v.stack.Dependencies() {
			if earlier := d.byPath[pathOf(stack)]; earlier != nil {
				v.After = append(v.After, earlier.Stack)
			}
		}
	}
	return d
}

func (d deployment) stacks() []*check.Stack {
	stacks := make([]*check.Stack, len(d.views))
	for i, v := range d.views {
		stacks[i] = v.Stack
	}
	return stacks
}

// construct returns the construct of a logical ID, or else the stack.
func (v *view) construct(id string) constructs.IConstruct {
	if r := v.resource(id); r != nil {
		return r
	}
	return v.stack
}

// root returns the top-level stack that this one is, or is nested in.
func (v *view) root() *view {
	for v.parent != nil {
		v = v.parent
	}
	return v
}
