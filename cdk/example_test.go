package cdk_test

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/assertions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

// show prints one property of every resource of a type.
func show(stack awscdk.Stack, kind, property string) {
	for _, resource := range *assertions.Template_FromStack(stack, nil).FindResources(&kind, nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)[property])
	}
}

func ExampleEnsureServiceLinkedRoles() {
	app := awscdk.NewApp(nil)
	cdk.EnsureServiceLinkedRoles(app, nil)

	stack := awscdk.NewStack(app, jsii.String("App"), nil)
	awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	show(stack, "Custom::ServiceLinkedRoles", "AWSServiceNames")
	// Output: [ecs.amazonaws.com]
}

func ExampleEnsureServiceLinkedRoles_include() {
	stack := newStack()
	cdk.EnsureServiceLinkedRoles(stack, &cdk.EnsureServiceLinkedRolesProps{
		Include: jsii.Strings("spot.amazonaws.com"), // for Karpenter, which no template shows
	})

	show(stack, "Custom::ServiceLinkedRoles", "AWSServiceNames")
	// Output: [spot.amazonaws.com]
}

func ExampleNewServiceLinkedRole() {
	stack := newStack()
	cluster := awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	ecs := cdk.NewServiceLinkedRole(stack, jsii.String("Ecs"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("ecs.amazonaws.com"),
	})
	cluster.Node().AddDependency(ecs)

	show(stack, "Custom::ServiceLinkedRole", "AWSServiceName")
	// Output: ecs.amazonaws.com
}

func ExampleNewServiceLinkedRole_suffix() {
	stack := newStack()
	key := awskms.NewKey(stack, jsii.String("Key"), nil)

	web := cdk.NewServiceLinkedRole(stack, jsii.String("Web"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("autoscaling.amazonaws.com"),
		CustomSuffix:   jsii.String("web"),
		RemovalPolicy:  awscdk.RemovalPolicy_DESTROY,
	})
	key.GrantEncryptDecrypt(web.Role()) // writes the key's policy, and makes the key wait

	show(stack, "Custom::ServiceLinkedRole", "DeleteOnRemoval")
	// Output: true
}

func ExampleNewServiceLinkedRoles() {
	stack := newStack()
	cdk.NewServiceLinkedRoles(stack, jsii.String("Roles"), &cdk.ServiceLinkedRolesProps{
		AwsServiceNames: jsii.Strings("spot.amazonaws.com", "spotfleet.amazonaws.com"),
	})

	show(stack, "Custom::ServiceLinkedRoles", "AWSServiceNames")
	// Output: [spot.amazonaws.com spotfleet.amazonaws.com]
}

func ExampleNewProvider() {
	stack := newStack()
	cdk.NewProvider(stack, &cdk.ProviderProps{
		PermissionsBoundary: awsiam.ManagedPolicy_FromManagedPolicyName(stack, jsii.String("Limit"), jsii.String("limit")),
		RolePath:            jsii.String("/platform/"),
	})

	show(stack, "AWS::IAM::Role", "Path")
	// Output: /platform/
}

func ExampleNewProvider_shared() {
	stack := newStack()
	cdk.NewProvider(stack, &cdk.ProviderProps{
		ServiceToken: awscdk.Fn_ImportValue(jsii.String("ensure-slr-service-token")),
	})
	cdk.NewServiceLinkedRole(stack, jsii.String("Ecs"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("ecs.amazonaws.com"),
	})

	show(stack, "Custom::ServiceLinkedRole", "ServiceToken")
	// Output: map[Fn::ImportValue:ensure-slr-service-token]
}

func ExampleCheckRoles() {
	app := awscdk.NewApp(nil)
	cdk.CheckRoles(app)

	awsecs.NewCluster(awscdk.NewStack(app, jsii.String("App"), nil), jsii.String("Cluster"), nil)

	// This is what app.Synth would fail with.
	fmt.Printf("%.74s\n", *(*app.Node().Validate())[0])
	// Output: App/Cluster/Resource: undeclared-role: needs the role of ecs.amazonaws.com
}

func ExampleImportRole() {
	stack := newStack()
	bucket := awss3.NewBucket(stack, jsii.String("Bucket"), nil)

	admin := cdk.ImportRole(stack, jsii.String("Admin"), jsii.String(
		"arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_0123456789abcdef"))
	bucket.GrantRead(admin, nil) // writes the bucket's policy

	fmt.Println(*admin.RoleName())
	// Output: AWSReservedSSO_Admin_0123456789abcdef
}
