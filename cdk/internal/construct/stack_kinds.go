package construct

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
)

// IsProduct reports whether a stack is only a template that another stack hands
// to a service, as a Service Catalog product is. It is deployed apart from the app.
func IsProduct(stack awscdk.Stack) bool {
	return !*stack.Nested() && *stack.TemplateFile() != *stack.ArtifactId()+".template.json"
}

// IsSupport reports whether CDK made a stack for its own use: for a pipeline that
// reaches another region or account, or for Lambda@Edge. Only its ID shows that.
func IsSupport(stack awscdk.Stack) bool {
	id := *stack.Node().Id()
	return strings.HasPrefix(id, "cross-region-stack-") || strings.HasPrefix(id, "cross-account-support-stack-") ||
		strings.HasPrefix(id, "edge-lambda-stack-")
}
