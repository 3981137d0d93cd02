package apply

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/internal/plan"
)

// ensureEarlier is the remedy for a stack to which nothing can be added.
const ensureEarlier = "Ensure the role in an earlier stack, or with \"slr ensure\" and then add the service to Exclude."

// isUnsafe warns, and returns true, if the provider cannot be added to a stack
// together with a plan's declarations. The plan knows nothing of the provider.
func (e *editor) isUnsafe(s *read.Stack, p plan.Plan) bool {
	declarations := newDeclarations(s, p)
	if len(declarations) == 0 {
		return false
	}
	if _, counted := e.oldChildren[s]; !counted {
		e.oldChildren[s] = len(*s.Construct.Node().Children())
	}
	provider := e.app.nearestCall(s.Name).Constructs.Provider(s.Construct)
	var forProvider []constructs.IConstruct // such as a log group
	if provider.FromUser {
		forProvider = e.newChildren(s)
	}
	total := len(s.Rendered.Resources) + len(declarations) + provider.Resources
	for _, child := range forProvider {
		total += len(construct.ResourcesUnder(child))
	}

	var because string
	switch limit := resourceLimit(s.Construct); {
	case total > limit:
		because = fmt.Sprintf("the stack would then have %d resources, and its limit is %d", total, limit)
	case s.Rendered.IsBlueGreen() && isImported(s.Construct, provider.Token):
		because = "a stack with ECS blue/green deployments cannot import the provider's ServiceToken"
	default:
		return false
	}
	for _, child := range forProvider {
		construct.Remove(child)
	}
	construct.Warn(s.Construct, "not-ensured", "The role of %s is not ensured, because %s. %s", roleNames(declarations...), because, ensureEarlier)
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

// isImported reports whether a value comes from an export, as one of another stack does.
func isImported(stack awscdk.Stack, value *string) bool {
	if value == nil {
		return false
	}
	if target := construct.TargetOf(awscdk.Tokenization_ReverseString(value).FirstToken()); target != nil {
		return !construct.Same(target.Stack(), stack)
	}
	return bytes.Contains(construct.Marshal(stack.Resolve(value)), []byte("Fn::ImportValue"))
}
