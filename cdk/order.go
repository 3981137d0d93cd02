package cdk

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
)

// order makes the resources of a stack wait for the roles that they need.
func (e *ensurer) order(stack awscdk.Stack) {
	v, nestedResource := viewOf(stack), nestedResourcePath(stack)
	for _, w := range e.plan(v).Waits {
		user, declarer := v.resources()[w.Resource], v.resources()[w.For]
		if user == nil || declarer == nil {
			continue
		}
		if before := v.prerequisites(declarer); before[pathOf(user)] || before[nestedResource] {
			warn(user, "dependency-cycle", "this needs a role, but cannot wait for it, because %s waits for this. "+
				"Ensure the role in an earlier stack, or remove that dependency", pathOf(declarer))
			continue
		}
		user.Node().AddDependency(declarer)
	}
}

// prerequisites returns the paths of r and of all that it waits for, in this
// stack and those that enclose it.
func (v *view) prerequisites(r awscdk.CfnResource) map[string]bool {
	found := map[string]bool{pathOf(r): true}
	for queue := []awscdk.CfnResource{r}; len(queue) > 0; queue = queue[1:] {
		for _, dependency := range v.dependencies(queue[0]) {
			if path := pathOf(dependency); !found[path] {
				found[path] = true
				queue = append(queue, dependency)
			}
		}
	}
	return found
}

// dependencies returns what r directly waits for. Dependencies between
// constructs are not in the template yet.
func (v *view) dependencies(r awscdk.CfnResource) []awscdk.CfnResource {
	for !same(v.stack, r.Stack()) {
		if v = v.parent(); v == nil {
			return nil
		}
	}

	var found []awscdk.CfnResource
	if rendered := v.Template.Resource(logicalID(r)); rendered != nil {
		for _, dependency := range v.Template.Dependencies(rendered) {
			if other := v.resources()[dependency.ID]; other != nil {
				found = append(found, other)
			}
		}
	}
	for scope := constructs.IConstruct(r); strings.HasPrefix(pathOf(scope), v.Name+"/"); scope = scope.Node().Scope() {
		for _, dependency := range *scope.Node().Dependencies() {
			found = append(found, resourcesUnder(dependency)...)
		}
	}
	return found
}

func nestedResourcePath(stack awscdk.Stack) string {
	if r := stack.NestedStackResource(); r != nil {
		return pathOf(r)
	}
	return ""
}
