// Command app is the CDK app whose synth is measured.
package main

import (
	"flag"
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

// emptyAspect is the least that a library in Go would cost if it looked at each construct.
type emptyAspect struct {
	_ byte // jsii tells objects apart by their addresses.
}

// Visit implements [awscdk.IAspect].
func (*emptyAspect) Visit(constructs.IConstruct) {}

func main() {
	defer jsii.Close()
	stacks := flag.Int("stacks", 1, "how many stacks")
	resources := flag.Int("resources", 1, "how many resources in each; one in ten needs a role")
	declare := flag.Bool("declare", false, "call NewServiceLinkedRole")
	ensure := flag.Bool("ensure", false, "call EnsureServiceLinkedRoles")
	aspect := flag.Bool("aspect", false, "add an aspect that does nothing")
	flag.Parse()

	app := awscdk.NewApp(nil)
	if *ensure {
		cdk.EnsureServiceLinkedRoles(app, nil)
	}
	if *aspect {
		awscdk.Aspects_Of(app).Add(&emptyAspect{}, nil)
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
