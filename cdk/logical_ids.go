package cdk

import (
	"sync"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// byLogicalID returns a function that finds the construct of a resource in a
// stack's template.
func byLogicalID(stack awscdk.Stack, t *template.Template) func(id string) awscdk.CfnResource {
	// To ask every resource for its ID is slow. A template lists them in the order of
	// the tree, so the one in the same place is asked first.
	guesses := sync.OnceValue(func() map[string]awscdk.CfnResource {
		byID := map[string]awscdk.CfnResource{}
		resources := construct.Under[awscdk.CfnResource](stack)
		for i := range min(len(resources), len(t.Resources)) {
			byID[t.Resources[i].ID] = resources[i]
		}
		return byID
	})
	all := sync.OnceValue(func() map[string]awscdk.CfnResource { return render.ResourcesOf(stack) })

	found := map[string]awscdk.CfnResource{}
	return func(id string) awscdk.CfnResource {
		if found[id] == nil && t.Resource(id) != nil {
			// The ID of another stack's resource may be the same.
			if r := guesses()[id]; r != nil && r.Stack() == stack && stack.Resolve(r.LogicalId()) == id {
				found[id] = r
			} else {
				found = all()
			}
		}
		return found[id]
	}
}
