package cdk

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/iam"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// ImportRole imports any role, with its path kept and its name right. The ARN
// may be a token, whose path may then be up to eight folders deep.
//
// A service-linked or IAM Identity Center role is immutable: a grant goes to the
// resource's policy where it has one, and otherwise warns with the statement
// that is missing. A role counts as one only if that shows at synth.
func ImportRole(scope constructs.Construct, id, arn *string) awsiam.IRole {
	stack, text := awscdk.Stack_Of(scope), construct.OrZero(arn)
	parsed, ok := role.ParseARN(text)
	account := stack.Account()
	if ok && !construct.IsToken(parsed.Account) {
		account = &parsed.Account
	}

	switch {
	case !ok && !construct.IsToken(text):
		r := iam.NewImmutableRole(scope, id, &text, &text, account)
		construct.Fail(r, "%s is not a role's ARN: give arn:PARTITION:iam::ACCOUNT:role/PATH/NAME", role.Quote(text))
		return r
	case role.ProtectedPath(parsed.Path) || role.ProtectedName(parsed.Name) || isDeclaredARN(text):
		return iam.NewImmutableRole(scope, id, arn, iam.NameInARN(stack, text), account)
	}
	return iam.NewMutableRole(scope, id, arn, iam.NameInARN(stack, text), account)
}

// isDeclaredARN reports whether arn is an attribute of a [ServiceLinkedRole].
func isDeclaredARN(arn string) bool {
	target := construct.TargetOf(awscdk.Tokenization_ReverseString(&arn).FirstToken())
	if target == nil {
		return false
	}
	_, declared := target.Node().Scope().(*serviceLinkedRole)
	return declared
}
