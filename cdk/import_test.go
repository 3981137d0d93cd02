package cdk_test

import (
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const ssoARN = "arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Admin_0123456789abcdef"

func TestImportOrdinaryRole(t *testing.T) {
	stack := newStack()
	r := cdk.ImportRole(stack, new("Own"), new(pathARN))
	awssqs.NewQueue(stack, new("Queue"), nil).GrantSendMessages(r)
	r.GrantPassRole(awsiam.NewUser(stack, new("User"), nil))
	got := synth(t, stack)
	expect.Contains(t, got.property("AWS::IAM::Policy", "Roles"), `["own"]`)
	expect.Contains(t, got.text, `"Action":"iam:PassRole","Effect":"Allow","Resource":"`+pathARN+`"`)
	expect.Equal(t, "warnings", warnings(stack), "")
}

func TestImportProtectedRole(t *testing.T) {
	for name, arn := range map[string]func(awscdk.Stack) *string{
		"Identity Center": func(awscdk.Stack) *string { return new(ssoARN) },
		"a token account": func(s awscdk.Stack) *string {
			return new("arn:" + *s.Partition() + ":iam::" + *s.Account() + ":role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS")
		},
		"a declared role": func(s awscdk.Stack) *string { return declare(s, "Ecs", ecs).RoleArn() },
	} {
		t.Run(name, func(t *testing.T) {
			stack := newStack()
			r := cdk.ImportRole(stack, new("Protected"), arn(stack))
			other := awscdk.NewStack(awscdk.App_Of(stack), new("Other"), nil)
			awss3.NewBucket(stack, new("Own"), nil).GrantRead(r, nil)
			awskms.NewKey(other, new("Key"), nil).GrantDecrypt(r)
			awss3.Bucket_FromBucketName(stack, new("Theirs"), new("theirs")).GrantRead(r, nil)

			got := synth(t, stack)
			expect.Same(t, "policies", got.ids("AWS::IAM::Policy"))
			expect.Contains(t, got.property("AWS::S3::BucketPolicy", "PolicyDocument"), "s3:GetObject*")
			expect.Contains(t, synth(t, other).property("AWS::KMS::Key", "KeyPolicy"), "kms:Decrypt")
			expect.Contains(t, warnings(stack), "permission set", `"arn:${AWS::Partition}:s3:::theirs/*"`)
			expect.Lacks(t, warnings(stack), "${Own", "kms:")
		})
	}
}

func TestImportBadARN(t *testing.T) {
	stack := newStack()
	cdk.ImportRole(stack, new("Bad"), new("my-role"))
	expect.Contains(t, synthError(stack), `[App/Bad] "my-role" is not a role's ARN`)
}
