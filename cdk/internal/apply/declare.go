package apply

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/internal/plan"
)

// ensuredID starts the ID of all that we add to a stack. Deployed stacks depend on it.
const ensuredID = "EnsureServiceLinkedRoles"

// constructID returns the ID of a declaration's construct. Deployed stacks depend on it.
func constructID(d plan.Declaration) string {
	if d.Role.Suffix != "" {
		return ensuredID + "-" + d.Role.Service + "-" + d.Role.Suffix
	}
	return ensuredID
}

// newDeclarations leaves out those that the stack has already. A second one would
// have the same provider, so what cannot wait for the first could not wait for it.
func newDeclarations(s *read.Stack, p plan.Plan) []plan.Declaration {
	return slices.DeleteFunc(slices.Clone(p.Declare), func(d plan.Declaration) bool {
		return s.Construct.Node().TryFindChild(new(constructID(d))) != nil
	})
}

// declare adds a plan's new declarations. It returns their logical IDs, by the
// IDs that the plan has for them.
func (e *editor) declare(s *read.Stack, p plan.Plan) map[string]string {
	declarations := newDeclarations(s, p)
	if len(declarations) == 0 {
		return nil
	}
	logicalIDs := map[string]string{}
	for _, d := range declarations {
		resource := e.app.nearestCall(s.Name).Constructs.Declare(s.Construct, constructID(d), d)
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

// isFull warns, and returns true, if a plan would take a stack past its limit of resources.
func (e *editor) isFull(s *read.Stack, p plan.Plan) bool {
	declarations := newDeclarations(s, p)
	if len(declarations) == 0 {
		return false
	}
	if _, counted := e.oldChildren[s]; !counted {
		e.oldChildren[s] = len(*s.Construct.Node().Children())
	}
	providerSize, askedUser := e.app.nearestCall(s.Name).Constructs.ProviderSize(s.Construct)
	more := len(declarations) + providerSize
	var forProvider []constructs.IConstruct // what the user's code made, such as a log group
	if askedUser {
		forProvider = e.newChildren(s)
	}
	for _, child := range forProvider {
		more += len(construct.ResourcesUnder(child))
	}
	limit := resourceLimit(s.Construct)
	if len(s.Rendered.Resources)+more <= limit {
		return false
	}
	for _, child := range forProvider {
		construct.Remove(child)
	}
	construct.Warn(s.Construct, "not-ensured", "The roles of %s are not ensured, because that takes %d more resources, and the stack has %d of at most %d. "+
		"Ensure them in an earlier stack, or split this one.", roleNames(declarations...), more, len(s.Rendered.Resources), limit)
	return true
}

// resourceLimit is CloudFormation's, or the app's own if that is lower.
func resourceLimit(stack awscdk.Stack) int {
	const cloudFormationLimit = 500
	own, err := strconv.Atoi(fmt.Sprint(stack.Node().TryGetContext(new("@aws-cdk/core:stackResourceLimit"))))
	if err != nil || own <= 0 {
		return cloudFormationLimit
	}
	return min(own, cloudFormationLimit)
}
