package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// ensuredID is the ID of what is added to a stack. Deployed stacks depend on it.
const ensuredID = "EnsureServiceLinkedRoles"

// EnsureServiceLinkedRolesProps are the props of [EnsureServiceLinkedRoles].
type EnsureServiceLinkedRolesProps struct {
	// Include holds principals to ensure for every top-level stack, for needs that
	// no template shows. Default: none.
	Include *[]*string
	// Exclude holds principals whose roles are made elsewhere. Default: none.
	Exclude *[]*string
	// IncludeAutomatic also ensures the roles that AWS would create itself, for a
	// deployer that may not create roles. Default: false.
	IncludeAutomatic *bool
	// PropagationWait is how old every role must be before dependants start, up to
	// 10 minutes. Default: 60 seconds.
	PropagationWait awscdk.Duration
	// Provider gives the props of a stack's provider. It is called at synth, and only
	// for a stack that needs a provider and has none. Default, and if it returns nil:
	// the default provider.
	Provider func(awscdk.Stack) *ProviderProps
}

// EnsureServiceLinkedRoles finds, at synth, the roles that each stack in an app,
// stage or stack needs. It adds one [ServiceLinkedRoles] to each stack that lacks
// any, and orders the resources that need a role after it. A role that a parent
// or an earlier stack provides is reused. Of several calls, the one nearest to a
// stack applies.
//
// Stacks may be added after the call, but a Stage must exist before it, and be
// added to a pipeline only after it. Otherwise the synth fails if the stage needs
// a role.
func EnsureServiceLinkedRoles(scope constructs.Construct, props *EnsureServiceLinkedRolesProps) {
	if !*awscdk.Stage_IsStage(scope) && !*awscdk.Stack_IsStack(scope) {
		construct.Fail(scope, "EnsureServiceLinkedRoles takes an app, a stage or a stack: give it this construct's stack")
		return
	}
	root := assemblyOf(construct.AppOf(scope), calls{})
	if root.calls[construct.Path(scope)] != nil {
		construct.Fail(scope, "EnsureServiceLinkedRoles was called twice on this scope: merge the props into one call")
		return
	}

	p := construct.OrZero(props)
	c := &call{
		Options:  stack.Options{Include: construct.Strings(p.Include), Provided: construct.Strings(p.Exclude), IncludeAutomatic: construct.OrZero(p.IncludeAutomatic)},
		wait:     p.PropagationWait,
		provider: p.Provider,
	}
	for _, service := range c.Provided {
		checkService(scope, service)
		if slices.Contains(c.Include, service) {
			construct.Fail(scope, "%s is in both Include and Exclude: remove it from one", service)
		}
	}
	root.calls[construct.Path(scope)] = c

	// Aspects do not enter a stage, so each stage gets its own.
	if *awscdk.Stack_IsStack(scope) {
		assemblyOf(awscdk.Stage_Of(scope), root.calls)
	}
	for _, stage := range construct.Under[awscdk.Stage](scope) {
		assemblyOf(stage, root.calls)
	}
}

// call is one call of EnsureServiceLinkedRoles.
type call struct {
	stack.Options
	wait     awscdk.Duration
	provider func(awscdk.Stack) *ProviderProps
}

// calls are all those of an app, by the path of their scope.
type calls map[string]*call

func callsOf(scope constructs.Construct) calls {
	if root := findAssembly(construct.AppOf(scope)); root != nil {
		return root.calls
	}
	return nil
}

// nearest returns the call that applies to a stack, or nil.
func (c calls) nearest(stack awscdk.Stack) *call {
	path := construct.Path(stack)
	for c[path] == nil && path != "" {
		path = construct.ParentPath(path)
	}
	return c[path]
}

func (c calls) applyTo(stacks []awscdk.Stack) bool {
	return slices.ContainsFunc(stacks, func(stack awscdk.Stack) bool { return c.nearest(stack) != nil })
}
