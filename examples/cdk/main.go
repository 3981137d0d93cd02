// This app runs an Auto Scaling group whose volumes are encrypted with its own
// key. KMS refuses a key policy that names a role which does not exist, so the
// app declares the Auto Scaling role.
package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsautoscaling"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(nil)
	cdk.CheckRoles(app)
	stack := awscdk.NewStack(app, jsii.String("Volumes"), nil)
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

	app.Synth(nil)
}
