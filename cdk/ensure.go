package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// ensuredID is the ID of what is added to a stack. Deployed stacks depend on it.
const ensuredID = "EnsureServiceLinkedRoles"

// EnsureServiceLinkedRolesProps are the props of [EnsureServiceLinkedRoles].
type EnsureServiceLinkedRolesProps struct {
	// Include holds principals to ensure in every top-level stack, for needs that
	// no template shows, such as Karpenter's Spot role. Default: none.
	Include *[]*string
	// Exclude holds principals whose roles are made elsewhere. Default: none.
	Exclude *[]*string
	// IncludeAutomatic also ensures the roles that AWS would create itself, for a
	// deployer that may not create roles. Default: false.
	IncludeAutomatic *bool
	// PropagationWait is how old every role must be before dependants start, up to
	// 10 minutes. Default: 60 seconds.
	PropagationWait awscdk.Duration
}

// EnsureServiceLinkedRoles finds, at synth, the roles that each stack in an app,
// stage or stack needs. It adds one [ServiceLinkedRoles] to each stack that lacks
// any, and orders the resources that need a role after it. Of several calls, the
// one nearest to a stack applies.
//
// Stacks may be added after the call, but a Stage must exist before it, and be
// added to a pipeline only after it. Otherwise the synth fails if the stage needs
// a role.
func EnsureServiceLinkedRoles(scope constructs.Construct, props *EnsureServiceLinkedRolesProps) {
	p := orZero(props)
	e := &ensurer{
		path:      pathOf(scope),
		include:   values(p.Include),
		exclude:   values(p.Exclude),
		automatic: orZero(p.IncludeAutomatic),
		wait:      p.PropagationWait,
		seen:      map[string]bool{},
	}
	switch {
	case !*awscdk.Stage_IsStage(scope) && !*awscdk.Stack_IsStack(scope):
		fail(scope, "EnsureServiceLinkedRoles takes an app, a stage or a stack: give it this construct's stack")
		return
	case ensurerOn(scope) != nil:
		fail(scope, "EnsureServiceLinkedRoles was called twice on this scope: merge the props into one call")
		return
	}
	for _, service := range e.exclude {
		checkService(scope, service)
		if slices.Contains(e.include, service) {
			fail(scope, "%s is in both Include and Exclude: remove it from one", service)
		}
	}
	e.hook(scope)
}

// ensurer is one call of EnsureServiceLinkedRoles.
type ensurer struct {
	path             string // of its scope
	include, exclude []string
	automatic        bool
	wait             awscdk.Duration

	seen map[string]bool // the stacks that it has handled, by path
}

// gap is what a stack needs and does not declare.
type gap struct {
	services []string
	suffixed []role.Spec
	// wantsOrder is true if any resource must wait for a role.
	wantsOrder bool
}

func (g gap) empty() bool { return len(g.services)+len(g.suffixed) == 0 }

// declare adds the roles that stacks lack, and returns the stacks to order.
func (e *ensurer) declare(stacks []awscdk.Stack) (unordered []awscdk.Stack) {
	// Nested stacks go first, so that what they find in a parent is the user's own.
	for _, stack := range slices.Backward(stacks) {
		e.seen[pathOf(stack)] = true
		g := e.gapOf(stack)
		if len(g.services) > 0 {
			NewServiceLinkedRoles(stack, new(ensuredID), &ServiceLinkedRolesProps{
				AwsServiceNames: jsii.Strings(g.services...), PropagationWait: e.wait,
			})
		}
		for _, spec := range g.suffixed {
			NewServiceLinkedRole(stack, new(ensuredID+"-"+spec.Service+"-"+spec.Suffix), &ServiceLinkedRoleProps{
				AwsServiceName: &spec.Service, CustomSuffix: &spec.Suffix, PropagationWait: e.wait,
			})
		}
		if g.wantsOrder {
			unordered = append(unordered, stack)
		}
	}
	return unordered
}

func (e *ensurer) gapOf(stack awscdk.Stack) gap {
	v := viewOf(stack)
	p := e.plan(v)
	for _, note := range p.Doubts {
		warn(v.construct(note.Resource), "unknown-need", "%s To settle it, name the principal in Include or Exclude", note.Message)
	}

	g := gap{wantsOrder: len(p.Waits) > 0}
	for _, d := range p.Declare {
		if d.Role.Suffix != "" {
			g.suffixed = append(g.suffixed, d.Role)
		}
		for _, principal := range d.Services {
			g.services = append(g.services, principal.Service)
		}
	}
	return g
}

func (e *ensurer) plan(v *view) plan.Plan {
	v.Options = check.Options{Provided: e.exclude, IncludeAutomatic: e.automatic}
	if v.parent() == nil {
		v.Include = e.include
	}
	return plan.Make(plan.CDK, v.Stack)[0]
}
