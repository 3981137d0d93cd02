package cdk

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
)

// isProduct reports whether a stack is only a template that another stack hands
// to a service, as a Service Catalog product is. It is deployed apart from the app.
func isProduct(stack awscdk.Stack) bool {
	return !*stack.Nested() && *stack.TemplateFile() != *stack.ArtifactId()+".template.json"
}
