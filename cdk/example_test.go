package cdk_test

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/assertions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsautoscaling"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

func ExampleEnsureServiceLinkedRoles() {
	app := awscdk.NewApp(nil)
	cdk.EnsureServiceLinkedRoles(app, nil)

	stack := awscdk.NewStack(app, jsii.String("App"), nil)
	awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::ServiceLinkedRoles"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["OptionalServiceNames"])
	}
	// Output: [ecs.amazonaws.com]
}

// Include names a role that no template shows.
func ExampleEnsureServiceLinkedRoles_include() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	cdk.EnsureServiceLinkedRoles(stack, &cdk.EnsureServiceLinkedRolesProps{
		Include: jsii.Strings("spot"), // for Spot Instances that a script launches
	})

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::ServiceLinkedRoles"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["AWSServiceNames"])
	}
	// Output: [spot.amazonaws.com]
}

// Metadata names a need that the rules lack, and the resource then waits for the role.
func ExampleEnsureServiceLinkedRoles_needs() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	cdk.EnsureServiceLinkedRoles(stack, nil)

	launcher := awscdk.NewCfnResource(stack, jsii.String("Launcher"), &awscdk.CfnResourceProps{Type: jsii.String("Custom::Launcher")})
	launcher.AddMetadata(jsii.String("ensure-slr"), map[string]any{"needs": []string{"spot.amazonaws.com"}})

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::Launcher"), nil) {
		fmt.Println((*resource)["DependsOn"])
	}
	// Output: [EnsureServiceLinkedRoles60D7084C]
}

// Every stack that needs a role uses the region's shared provider, so the app
// builds no function.
func ExampleEnsureServiceLinkedRoles_provider() {
	app := awscdk.NewApp(nil)
	cdk.EnsureServiceLinkedRoles(app, &cdk.EnsureServiceLinkedRolesProps{
		Provider: func(awscdk.Stack) *cdk.ProviderProps {
			return &cdk.ProviderProps{ServiceToken: awscdk.Fn_ImportValue(jsii.String("ensure-slr-service-token"))}
		},
	})

	stack := awscdk.NewStack(app, jsii.String("App"), nil)
	awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::ServiceLinkedRoles"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["ServiceToken"])
	}
	// Output: map[Fn::ImportValue:ensure-slr-service-token]
}

// With bundling turned off nothing is built, and the template does not change
// with the Go version.
func ExampleEnsureServiceLinkedRoles_snapshotTest() {
	app := awscdk.NewApp(&awscdk.AppProps{
		Context: &map[string]any{"aws:cdk:bundling-stacks": []string{}},
	})
	cdk.EnsureServiceLinkedRoles(app, nil)

	stack := awscdk.NewStack(app, jsii.String("App"), nil)
	awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("AWS::Lambda::Function"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["Code"].(map[string]any)["S3Key"])
	}
	// Output: cb534d67040c2a8d5c451b28829e0121d842651138affe21d723b034dac38f4a.zip
}

func ExampleNewServiceLinkedRole() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	cluster := awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	ecs := cdk.NewServiceLinkedRole(stack, jsii.String("Ecs"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("ecs.amazonaws.com"),
	})
	cluster.Node().AddDependency(ecs)

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::ServiceLinkedRole"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["AWSServiceName"])
	}
	// Output: ecs.amazonaws.com
}

// An Auto Scaling group can encrypt volumes with your own key only if the key's
// policy names the Auto Scaling role. Declare the role in the key's stack.
func ExampleNewServiceLinkedRole_encryptedVolumes() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	vpc := awsec2.NewVpc(stack, jsii.String("Vpc"), nil)

	scaling := cdk.NewServiceLinkedRole(stack, jsii.String("Scaling"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("autoscaling.amazonaws.com"),
	})

	key := awskms.NewKey(stack, jsii.String("Key"), nil)
	key.GrantEncryptDecrypt(scaling.Role())
	key.Grant(scaling.Role(), jsii.String("kms:DescribeKey"))
	key.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{scaling.Role()},
		Actions:    jsii.Strings("kms:CreateGrant"),
		Resources:  jsii.Strings("*"),
		Conditions: &map[string]any{"Bool": map[string]any{"kms:GrantIsForAWSResource": true}},
	}), nil)

	awsautoscaling.NewAutoScalingGroup(stack, jsii.String("Group"), &awsautoscaling.AutoScalingGroupProps{
		Vpc: vpc,
		LaunchTemplate: awsec2.NewLaunchTemplate(stack, jsii.String("Template"), &awsec2.LaunchTemplateProps{
			InstanceType: awsec2.NewInstanceType(jsii.String("t3.micro")),
			MachineImage: awsec2.MachineImage_LatestAmazonLinux2023(nil),
			BlockDevices: &[]*awsec2.BlockDevice{{
				DeviceName: jsii.String("/dev/xvda"),
				Volume: awsec2.BlockDeviceVolume_Ebs(jsii.Number(20), &awsec2.EbsDeviceOptions{
					Encrypted: jsii.Bool(true),
					KmsKey:    key,
				}),
			}},
		}),
	})

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("AWS::KMS::Key"), nil) {
		policy := (*resource)["Properties"].(map[string]any)["KeyPolicy"].(map[string]any)
		for _, statement := range policy["Statement"].([]any)[1:] { // The first is the account's.
			fmt.Println(statement.(map[string]any)["Action"])
		}
	}
	// Output:
	// [kms:Decrypt kms:Encrypt kms:ReEncrypt* kms:GenerateDataKey*]
	// kms:DescribeKey
	// kms:CreateGrant
}

// A group uses a role with a suffix only if it names that role.
func ExampleNewServiceLinkedRole_suffix() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	group := awsautoscaling.NewAutoScalingGroup(stack, jsii.String("Group"), &awsautoscaling.AutoScalingGroupProps{
		Vpc:          awsec2.NewVpc(stack, jsii.String("Vpc"), nil),
		InstanceType: awsec2.NewInstanceType(jsii.String("t3.micro")),
		MachineImage: awsec2.MachineImage_LatestAmazonLinux2023(nil),
	})

	web := cdk.NewServiceLinkedRole(stack, jsii.String("Web"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("autoscaling.amazonaws.com"),
		CustomSuffix:   jsii.String("web"),
		RemovalPolicy:  awscdk.RemovalPolicy_DESTROY,
	})
	group.Node().DefaultChild().(awsautoscaling.CfnAutoScalingGroup).SetServiceLinkedRoleArn(web.RoleArn())

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("AWS::AutoScaling::AutoScalingGroup"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["ServiceLinkedRoleARN"])
	}
	// Output: map[Fn::GetAtt:[Web3C8945DB Arn]]
}

func ExampleNewServiceLinkedRoles() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	cdk.NewServiceLinkedRoles(stack, jsii.String("Roles"), &cdk.ServiceLinkedRolesProps{
		AwsServiceNames:      jsii.Strings("spot.amazonaws.com", "spotfleet.amazonaws.com"),
		OptionalServiceNames: jsii.Strings("ecs.amazonaws.com"),
	})

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::ServiceLinkedRoles"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["AWSServiceNames"])
	}
	// Output: [spot.amazonaws.com spotfleet.amazonaws.com]
}

func ExampleNewProvider() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	cdk.NewProvider(stack, &cdk.ProviderProps{
		PermissionsBoundary: awsiam.ManagedPolicy_FromManagedPolicyName(stack, jsii.String("Limit"), jsii.String("limit")),
		RolePath:            jsii.String("/platform/"),
	})

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("AWS::IAM::Role"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["Path"])
	}
	// Output: /platform/
}

func ExampleNewProvider_shared() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	cdk.NewProvider(stack, &cdk.ProviderProps{
		ServiceToken: awscdk.Fn_ImportValue(jsii.String("ensure-slr-service-token")),
	})
	cdk.NewServiceLinkedRole(stack, jsii.String("Ecs"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("ecs.amazonaws.com"),
	})

	template := assertions.Template_FromStack(stack, nil)
	for _, resource := range *template.FindResources(jsii.String("Custom::ServiceLinkedRole"), nil) {
		fmt.Println((*resource)["Properties"].(map[string]any)["ServiceToken"])
	}
	// Output: map[Fn::ImportValue:ensure-slr-service-token]
}

func ExampleCheckRoles() {
	app := awscdk.NewApp(nil)
	cdk.CheckRoles(app)

	awsecs.NewCluster(awscdk.NewStack(app, jsii.String("App"), nil), jsii.String("Cluster"), nil)

	// This is what app.Synth would fail with.
	fmt.Printf("%.37s\n", *(*app.Node().Validate())[0])
	// Output: App/Cluster/Resource: undeclared-role
}

func ExampleCheckRoles_suppress() {
	app := awscdk.NewApp(nil)
	cdk.CheckRoles(app)
	stack := awscdk.NewStack(app, jsii.String("App"), nil)
	awsecs.NewCluster(stack, jsii.String("Cluster"), nil)

	stack.AddMetadata(jsii.String("ensure-slr"), map[string]any{
		"ignore": map[string]any{"rule": "undeclared-role", "reason": "The landing zone creates the roles."},
	})

	fmt.Println(len(*app.Node().Validate()), "findings")
	// Output: 0 findings
}

func ExampleImportRole() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	bucket := awss3.NewBucket(stack, jsii.String("Bucket"), nil)

	admin := cdk.ImportRole(stack, jsii.String("Admin"), jsii.String(
		"arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_0123456789abcdef"))
	bucket.GrantRead(admin, nil) // writes the bucket's policy

	fmt.Println(*admin.RoleName())
	// Output: AWSReservedSSO_Admin_0123456789abcdef
}

// The aws-auth ConfigMap of EKS matches a role only by its ARN without the path.
func ExampleImportRole_withoutPath() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("App"), nil)
	admin := cdk.ImportRole(stack, jsii.String("Admin"), jsii.String("arn:aws:iam::111122223333:role/team/admin"))

	arnWithoutPath := stack.FormatArn(&awscdk.ArnComponents{
		Service:      jsii.String("iam"),
		Region:       jsii.String(""),
		Account:      admin.PrincipalAccount(),
		Resource:     jsii.String("role"),
		ResourceName: admin.RoleName(),
	})

	fmt.Println(stack.Resolve(arnWithoutPath))
	// Output: map[Fn::Join:[ [arn: map[Ref:AWS::Partition] :iam::111122223333:role/admin]]]
}
