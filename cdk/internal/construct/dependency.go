package construct

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go/runtime"
)

// AddDependsOn makes a resource wait for another. Unlike Node().AddDependency,
// it shows in the template at once.
func AddDependsOn(resource, target awscdk.CfnResource) {
	changeDependsOn("add", resource, target)
}

// RemoveDependsOn undoes [AddDependsOn].
func RemoveDependsOn(resource, target awscdk.CfnResource) {
	changeDependsOn("remove", resource, target)
}

func changeDependsOn(verb string, resource, target awscdk.CfnResource) {
	method := verb + "Dependency"
	// Newer versions of CDK have renamed both methods, and print a warning for the old names.
	if _, renamed := resource.(interface{ RemoveResourceDependency(awscdk.CfnResource) }); renamed {
		method = verb + "ResourceDependency"
	}
	runtime.InvokeVoid(resource, method, []any{target})
}
