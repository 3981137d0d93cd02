package cdk

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// maxPathDepth is how many folders the path in a token ARN may have.
const maxPathDepth = 8

// ImportRole imports any role, with its path kept and its name right. The ARN
// may be a token, whose path may then be up to eight folders deep.
//
// A service-linked or IAM Identity Center role is immutable: a grant goes to the
// resource's policy where it has one, and otherwise warns with the statement
// that is missing. A role counts as one only if that shows at synth.
func ImportRole(scope constructs.Construct, id, arn *string) awsiam.IRole {
	stack, text := awscdk.Stack_Of(scope), orZero(arn)
	parsed, ok := role.ParseARN(text)
	account := stack.Account()
	if ok && !isToken(parsed.Account) {
		account = &parsed.Account
	}

	switch {
	case !ok && !isToken(text):
		r := newImportedRole(scope, id, &text, &text, account)
		fail(r, "%s is not a role's ARN: give arn:PARTITION:iam::ACCOUNT:role/PATH/NAME", role.Quote(text))
		return r
	case role.ProtectedPath(parsed.Path) || role.ProtectedName(parsed.Name) || isDeclaredARN(text):
		return newImportedRole(scope, id, arn, nameInARN(stack, text), account)
	}
	r := newImportedRole(scope, id, arn, nameInARN(stack, text), account)
	r.delegate = awsiam.Role_FromRoleArn(r, new("ByName"),
		new(role.ARN{Partition: *stack.Partition(), Account: *account, Path: "/", Name: *r.name}.String()), nil)
	return r
}

// isDeclaredARN reports whether arn is an attribute of a [ServiceLinkedRole].
func isDeclaredARN(arn string) bool {
	token := awscdk.Tokenization_ReverseString(&arn).FirstToken()
	if token == nil || !*awscdk.Reference_IsReference(token) {
		return false
	}
	var reference awscdk.Reference
	jsii.UnsafeCast(token, &reference)
	_, declared := reference.Target().Node().Scope().(*serviceLinkedRole)
	return declared
}

// nameInARN returns what follows the last slash.
func nameInARN(stack awscdk.Stack, arn string) *string {
	// A pseudo parameter holds no slash. Any other token may.
	name := arn[strings.LastIndex(arn, "/")+1:]
	if template.Known(strings.ReplaceAll(resolveText(stack, name), "${AWS::", "")) {
		return &name
	}

	// CloudFormation cannot select the last item of a list. So select each index in
	// turn, from a list that is padded with the last item found so far.
	last := awscdk.Fn_Select(new(1.0), awscdk.Fn_Split(new("/"), &arn, nil))
	for i := 2; i <= maxPathDepth+1; i++ {
		padded := awscdk.Fn_Sub(new("${Arn}"+strings.Repeat("/${Last}", i-1)), &map[string]*string{"Arn": &arn, "Last": last})
		last = awscdk.Fn_Select(new(float64(i)), awscdk.Fn_Split(new("/"), padded, nil))
	}
	return last
}
