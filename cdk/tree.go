package cdk

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

// under returns scope and its descendants of one type, parents first.
func under[T constructs.IConstruct](scope constructs.IConstruct) []T {
	var found []T
	for _, node := range *scope.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		if t, ok := node.(T); ok {
			found = append(found, t)
		}
	}
	return found
}

func stacksUnder(scope constructs.IConstruct) []awscdk.Stack {
	return under[awscdk.Stack](scope)
}

// resourcesUnder returns the CloudFormation resources in a construct.
func resourcesUnder(scope constructs.IConstruct) []awscdk.CfnResource {
	var found []awscdk.CfnResource
	for _, node := range under[constructs.IConstruct](scope) {
		// The assertion alone misses a resource whose Go package is not linked.
		if _, ok := node.(awscdk.CfnResource); ok || *awscdk.CfnResource_IsCfnResource(node) {
			found = append(found, asCfn[awscdk.CfnResource](node))
		}
	}
	return found
}

func appOf(scope constructs.IConstruct) (app awscdk.Stage) {
	jsii.UnsafeCast(scope.Node().Root(), &app)
	return app
}

func remove(node constructs.IConstruct) {
	node.Node().Scope().Node().TryRemoveChild(node.Node().Id())
}

func asCfn[T awscdk.CfnResource](node constructs.IConstruct) (resource T) {
	jsii.UnsafeCast(node, &resource)
	return resource
}

func pathOf(c constructs.IConstruct) string { return *c.Node().Path() }

func parentPath(path string) string { return path[:max(strings.LastIndex(path, "/"), 0)] }

// same goes by path, since one construct may have several Go proxies.
func same(a, b constructs.IConstruct) bool { return pathOf(a) == pathOf(b) }
