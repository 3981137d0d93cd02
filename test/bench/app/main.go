// Command app is the CDK app whose synth is measured.
package main

import (
	"flag"
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

func main() {
	defer jsii.Close()
	stacks := flag.Int("stacks", 1, "how many stacks")
	resources := flag.Int("resources", 1, "how many resources in each; one in ten needs a role")
	declare := flag.Bool("declare", false, "call NewServiceLinkedRole")
	ensure := flag.Bool("ensure", false, "call EnsureServiceLinkedRoles")
	flag.Parse()

	app := awscdk.NewApp(nil)
	if *ensure {
		cdk.EnsureServiceLinkedRoles(app, nil)
	}
	for s := range *stacks {
		stack := awscdk.NewStack(app, new(fmt.Sprint("Stack", s)), nil)
		for r := range *resources {
			if id := fmt.Sprint("Resource", r); r%10 == 0 {
				awsecs.NewCfnCluster(stack, &id, nil)
			} else {
				awssqs.NewQueue(stack, &id, nil)
			}
		}
		if *declare {
			cdk.NewServiceLinkedRole(stack, new("Ecs"), &cdk.ServiceLinkedRoleProps{AwsServiceName: new("ecs.amazonaws.com")})
		}
	}
	app.Synth(nil)
}
