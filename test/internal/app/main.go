// Command app is the CDK app that the tests copy outside the checkout. It has
// three stacks and, if it is given an argument, a mistake.
package main

import (
	"os"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(nil)
	cdk.CheckRoles(app)
	for _, name := range []string{"App", "Second", "Third"} {
		stack := awscdk.NewStack(app, &name, nil)
		cdk.NewServiceLinkedRole(stack, new("Ecs"), &cdk.ServiceLinkedRoleProps{AwsServiceName: new("ecs.amazonaws.com")})
		if len(os.Args) > 1 {
			awsiam.NewCfnServiceLinkedRole(stack, new("Native"), &awsiam.CfnServiceLinkedRoleProps{AwsServiceName: &os.Args[1]})
		}
	}
	app.Synth(nil)
}
