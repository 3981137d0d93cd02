package apply

import (
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/internal/plan"
)

// ensuredID starts the ID of all that we add to a stack. Deployed stacks depend on it.
const ensuredID = "EnsureServiceLinkedRoles"

// constructID returns the ID of the construct for one of a plan's declarations.
// Deployed stacks depend on it.
func constructID(p plan.Plan, d plan.Declaration) string {
	switch {
	case d.Awaits != "":
		return strings.Replace(constructID(p, declarationOf(p, d.Awaits)), "-", "Ready-", 1)
	case d.IsList():
		return ensuredID
	}
	return ensuredID + "-" + d.Role.Service + "-" + d.Role.Suffix
}

// declarationOf returns the declaration that a plan has under an ID. Its ID is
// empty if there is none.
func declarationOf(p plan.Plan, id string) plan.Declaration {
	if i := slices.IndexFunc(p.Declare, func(d plan.Declaration) bool { return d.ID == id }); i >= 0 {
		return p.Declare[i]
	}
	return plan.Declaration{}
}

// newDeclarations leaves out those that the stack has already. A second one would
// have the same provider, so what cannot wait for the first could not wait for it.
func newDeclarations(s *read.Stack, p plan.Plan) []plan.Declaration {
	return slices.DeleteFunc(slices.Clone(p.Declare), func(d plan.Declaration) bool {
		return s.Construct.Node().TryFindChild(new(constructID(p, d))) != nil
	})
}

// declare adds a plan's new declarations. It returns their logical IDs, by the
// IDs that the plan has for them.
func (e *editor) declare(s *read.Stack, p plan.Plan) map[string]string {
	declarations := newDeclarations(s, p)
	if len(declarations) == 0 {
		return nil
	}
	for _, c := range p.Conditions {
		addCondition(s.Construct, c)
	}
	logicalIDs := map[string]string{}
	for _, d := range declarations {
		resource := e.app.nearestCall(s.Name).Constructs.Declare(s.Construct, constructID(p, d), d)
		if d.Condition != "" {
			resource.AddOverride(new("Condition"), d.Condition)
		}
		if d.Awaits != "" {
			addWaitsFor(resource, p, declarationOf(p, d.Awaits))
		}
		logicalIDs[d.ID] = s.Add(resource)
		e.app.recordEnsured(s, d.Roles())
	}
	e.catchUp(s)

	// A nested stack may use the provider of any stack above it.
	for changed := s; changed != nil; changed = changed.Parent {
		e.markChanged(changed)
	}
	return logicalIDs
}

func addCondition(stack awscdk.Stack, c plan.Condition) {
	var expression awscdk.ICfnConditionExpression
	jsii.UnsafeCast(awscdk.NewIntrinsic(construct.ToJSON(c.Value), nil), &expression)
	condition := awscdk.NewCfnCondition(stack, new(ensuredID+c.Name), &awscdk.CfnConditionProps{Expression: expression})
	condition.OverrideLogicalId(&c.Name)
}

// addWaitsFor makes a list wait for a role that may not exist. DependsOn cannot
// name such a resource, but a Ref in Metadata can have a condition.
func addWaitsFor(list awscdk.CfnResource, p plan.Plan, awaited plan.Declaration) {
	role := construct.ResourcesUnder(list.Stack().Node().FindChild(new(constructID(p, awaited))))[0]
	list.AddMetadata(new("WaitsFor"), construct.OnlyIf(awaited.Condition, *role.Ref()))
}
