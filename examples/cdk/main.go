// This app declares the Auto Scaling role by hand, and lets it use a KMS key.
// KMS refuses a key policy that names a role which does not exist.
package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(nil)
	cdk.CheckRoles(app)
	stack := awscdk.NewStack(app, jsii.String("Volumes"), nil)

	scaling := cdk.NewServiceLinkedRole(stack, jsii.String("Scaling"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: jsii.String("autoscaling.amazonaws.com"),
	})
	key := awskms.NewKey(stack, jsii.String("Key"), nil)
	key.GrantEncryptDecrypt(scaling.Role())

	app.Synth(nil)
}
