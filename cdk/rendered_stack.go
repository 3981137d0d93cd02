package cdk

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// deployment is some stacks, as they stand.
type deployment struct {
	views  []*view
	byPath map[string]*view
}

// view joins a stack's template to its constructs.
type view struct {
	*stack.Stack
	stack awscdk.Stack
	call  *call // nil if the line does not apply

	// These are set if the stack is nested.
	parent     *view
	idInParent string

	resource func(id string) awscdk.CfnResource // nil if no construct has the logical ID
}

// readDeployment renders stacks, each of which must come after its parent.
func readDeployment(stacks []awscdk.Stack, calls calls, draw func(awscdk.Stack) *template.Template) deployment {
	d := deployment{byPath: map[string]*view{}}
	for _, s := range stacks {
		v := &view{stack: s, call: calls.nearest(s), Stack: &stack.Stack{
			Name: construct.Path(s), Template: draw(s), Dialect: stack.GoCDK, Nested: map[string]*stack.Stack{},
		}}
		v.resource = byLogicalID(s, v.Template)
		if account := *s.Account(); !construct.IsToken(account) {
			v.Account = account
		}
		if !construct.IsProduct(s) {
			v.Deployment = "/" + construct.Path(awscdk.Stage_Of(s))
		}
		if v.ReadOnly = v.call == nil; !v.ReadOnly {
			v.Options = v.call.Options
			if calls[v.Name] == nil && (construct.IsProduct(s) || construct.IsSupport(s)) {
				v.Include = nil
			}
		}
		if parent := s.NestedStackParent(); parent != nil {
			v.parent, v.idInParent = d.byPath[construct.Path(parent)], construct.LogicalID(s.NestedStackResource())
			v.parent.Nested[v.idInParent], v.Deployment = v.Stack, v.parent.Deployment
		}
		d.views, d.byPath[v.Name] = append(d.views, v), v
	}

	for _, v := range d.views {
		for _, stack := range *v.stack.Dependencies() {
			if earlier := d.byPath[construct.Path(stack)]; earlier != nil {
				v.After = append(v.After, earlier.Stack)
			}
		}
	}
	return d
}

func (d deployment) stacks() []*stack.Stack {
	stacks := make([]*stack.Stack, len(d.views))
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
