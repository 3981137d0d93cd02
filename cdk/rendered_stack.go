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

	resources   map[string]awscdk.CfnResource // by logical ID, as far as they were looked for
	unread      []constructs.IConstruct
	holdsStacks bool
}

// readDeployment renders stacks, each of which must come after its parent.
func readDeployment(stacks []awscdk.Stack, calls calls, render func(awscdk.Stack) *template.Template) deployment {
	d := deployment{byPath: map[string]*view{}}
	for _, stack := range stacks {
		v := &view{stack: stack, call: calls.nearest(stack), Stack: &check.Stack{
			Name: pathOf(stack), Template: render(stack), Dialect: check.GoCDK, Nested: map[string]*check.Stack{},
		}}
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

// resource returns the construct of a logical ID, or nil.
func (v *view) resource(id string) awscdk.CfnResource {
	if v.Template.Resource(id) == nil {
		return nil
	}
	if v.resources == nil {
		v.resources = map[string]awscdk.CfnResource{}
		var typed []awscdk.CfnResource
		for _, node := range under[constructs.IConstruct](v.stack)[1:] {
			switch node := node.(type) {
			case awscdk.CfnResource:
				typed = append(typed, node)
			case awscdk.Stack:
				v.holdsStacks = true
			default:
				v.unread = append(v.unread, node)
			}
		}
		v.index(typed)
	}
	// Each call to jsii costs, so the other constructs are asked only now.
	if v.resources[id] == nil && len(v.unread) > 0 {
		v.index(resourcesAmong(v.unread))
		v.unread = nil
	}
	return v.resources[id]
}

func (v *view) index(resources []awscdk.CfnResource) {
	var own []awscdk.CfnResource
	tokens := []*string{}
	for _, r := range resources {
		if !v.holdsStacks || same(r.Stack(), v.stack) {
			own, tokens = append(own, r), append(tokens, r.LogicalId())
		}
	}
	ids, _ := v.stack.Resolve(tokens).([]any)
	for i, id := range ids {
		v.resources[id.(string)] = own[i]
	}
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
