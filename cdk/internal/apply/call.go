package apply

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Call is one call of EnsureServiceLinkedRoles.
type Call struct {
	stack.Options
	Constructs Constructs
}

// Constructs makes the public constructs, which this package cannot import.
type Constructs interface {
	// Provider describes the provider that a stack has or would get.
	Provider(awscdk.Stack) Provider
	// Declare adds a child to a stack, and a provider if it has none. It returns the
	// child's custom resource.
	Declare(stack awscdk.Stack, id string, d plan.Declaration) awscdk.CfnResource
	// Inspect is shown a stack's template when nothing more will be added to it.
	Inspect(awscdk.Stack, *template.Template)
}

// Provider is what must be known of a provider before anything is declared.
type Provider struct {
	Token     *string // nil if its function is yet to be made
	Resources int     // how many it will add to the stack
	FromUser  bool    // the user's code gave its props, and may have made constructs for them
}

// Excluded returns the principals that the call nearest to a stack excludes.
func Excluded(stack awscdk.Stack) []string {
	if call := appOf(stack).nearestCall(construct.Path(stack)); call != nil {
		return call.Provided
	}
	return nil
}

// nearestCall returns the call that applies to the stack at a path, or nil.
func (a *app) nearestCall(path string) *Call {
	for a.calls[path] == nil && path != "" {
		path = construct.ParentPath(path)
	}
	return a.calls[path]
}

// setOptions gives each stack the options of its call, and reports whether any has one.
func (a *app) setOptions(stacks []*read.Stack) (found bool) {
	for _, s := range stacks {
		call := a.nearestCall(s.Name)
		if call == nil {
			s.ReadOnly = true
			continue
		}
		found = true
		s.Options = call.Options
		// Include is meant for the user's own stacks, unless the call is on this very one.
		if a.calls[s.Name] == nil && (construct.IsProduct(s.Construct) || construct.IsSupport(s.Construct)) {
			s.Include = nil
		}
	}
	return found
}
