package read

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Until CDK has prepared the app, it renders a reference to another stack as a
// plain Ref or Fn::GetAtt. That does not say which stack is meant.

// referencesByName returns what a resource refers to in other stacks, as far as
// the logical IDs show. The rest are the names that more than one stack has.
func (l *linker) referencesByName(at resourceID) (certain []resourceID, ambiguous []*template.Node) {
	for _, name := range referenceNames(at.stack.Rendered.Section("Resources").Get(at.id)) {
		switch holders := l.holders[name.Text]; {
		case at.stack.added[at.id] && at.stack.added[name.Text]:
			// The parts of a provider refer to each other, and have the same IDs in every stack.
		case len(holders) > 1:
			ambiguous = append(ambiguous, name)
		case len(holders) == 1 && holders[0] != at.stack:
			certain = append(certain, resourceID{holders[0], name.Text})
		}
	}
	return certain, ambiguous
}

// references returns all that a resource refers to in other stacks. It asks CDK
// about the ambiguous names, and changes those that are not of the resource's own
// stack, so that the engine does not take them to be.
func (l *linker) references(at resourceID) []resourceID {
	found, ambiguous := l.referencesByName(at)
	if len(ambiguous) == 0 {
		return found
	}
	var own, foreign []string
	for _, target := range targetsOf(at.stack.Resource(at.id)) {
		id := construct.LogicalID(target)
		switch s := find(l.stacks, target.Stack()); s {
		case nil:
		case at.stack:
			own = append(own, id)
		default:
			foreign = append(foreign, id)
			found = append(found, resourceID{s, id})
		}
	}
	for _, name := range ambiguous {
		if slices.Contains(foreign, name.Text) && !slices.Contains(own, name.Text) {
			name.Text += "InAnotherStack"
		}
	}
	return found
}

// referenceNames returns the logical ID in each Ref and Fn::GetAtt under n.
func referenceNames(n *template.Node) []*template.Node {
	if n == nil {
		return nil
	}
	var names []*template.Node
	for _, item := range n.Items {
		names = append(names, referenceNames(item)...)
	}
	for _, field := range n.Fields {
		if arguments := field.Value.Elements(); len(arguments) > 0 && (field.Key == "Ref" || field.Key == "Fn::GetAtt") {
			names = append(names, arguments[0])
		}
		names = append(names, referenceNames(field.Value)...)
	}
	return names
}

// targetsOf returns the resources and parameters that a resource's properties
// refer to. CDK gives no way to see those in its overrides.
func targetsOf(r awscdk.CfnResource) []awscdk.CfnElement {
	recorder := &referenceRecorder{}
	awscdk.NewDefaultTokenResolver_Override(recorder, awscdk.NewStringConcat())
	awscdk.Tokenization_Resolve(r.CfnProperties(), &awscdk.ResolveOptions{Scope: r, Resolver: recorder, Preparing: new(true)})
	return recorder.targets
}

// referenceRecorder resolves tokens as CDK does when it looks for references itself.
type referenceRecorder struct {
	awscdk.DefaultTokenResolver
	targets []awscdk.CfnElement
}

// ResolveToken implements [awscdk.ITokenResolver].
func (r *referenceRecorder) ResolveToken(token awscdk.IResolvable, context awscdk.IResolveContext, after awscdk.IPostProcessor) any {
	if target := construct.TargetOf(token); target != nil {
		r.targets = append(r.targets, target)
	}
	return r.DefaultTokenResolver.ResolveToken(token, context, after)
}
