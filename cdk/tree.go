package cdk

import (
	"fmt"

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

// resourcesOf returns a stack's own resources by logical ID.
func resourcesOf(stack awscdk.Stack) map[string]awscdk.CfnResource {
	var resources []awscdk.CfnResource
	var tokens []*string
	hasNested := len(stacksUnder(stack)) > 1
	for _, r := range resourcesUnder(stack) {
		if !hasNested || same(r.Stack(), stack) {
			resources, tokens = append(resources, r), append(tokens, r.LogicalId())
		}
	}

	byID := map[string]awscdk.CfnResource{}
	ids, _ := stack.Resolve(tokens).([]any)
	for i, id := range ids {
		byID[fmt.Sprint(id)] = resources[i]
	}
	return byID
}

func logicalID(r awscdk.CfnResource) string {
	id, _ := r.Stack().Resolve(r.LogicalId()).(string)
	return id
}

func asCfn[T awscdk.CfnResource](node constructs.IConstruct) (resource T) {
	jsii.UnsafeCast(node, &resource)
	return resource
}

func pathOf(c constructs.IConstruct) string { return *c.Node().Path() }

// same goes by path, since one construct may have several Go proxies.
func same(a, b constructs.IConstruct) bool { return pathOf(a) == pathOf(b) }
