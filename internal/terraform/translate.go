package terraform

import (
	"fmt"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// translator writes a plan's resources as a template's.
type translator struct {
	*scopes
	changes map[string]*change // by address
	byARN   map[string]*change // the policies and linked roles that exist already
	spare   int                // bytes of policy documents that may still be copied
}

// resource is a resource of the plan, translated.
type resource struct {
	template.Field
	sourceType string
	provider   string
	// account is the one that it is in, if it exists already.
	account string
	// deployed is true if the plan changes nothing that we look at.
	deployed bool
}

func newTranslator(p *plan) *translator {
	t := &translator{scopes: newScopes(&p.Configuration.Root), changes: map[string]*change{}, byARN: map[string]*change{}, spare: maxSize}
	for i := range p.Changes {
		c := &p.Changes[i]
		if !c.stays() {
			continue
		}
		t.changes[c.Address] = c
		if c.Type == policyType || c.Type == linkedType {
			if arn, _ := decode(c.Change.After)["arn"].(string); arn != "" {
				t.byARN[arn] = c
			}
		}
	}
	return t
}

// translate returns false for a change that leaves no resource with a twin.
func (t *translator) translate(c *change) (resource, bool) {
	twin, ok := twins[c.Type]
	if !ok || c.Mode == dataSource || t.changes[c.Address] != c {
		return resource{}, false
	}
	local := c.Type + "." + c.Name
	scope, block := t.find(c.Module, local)
	in := &instance{translator: t, scope: scope, exists: !c.does("create")}
	if index, ok := strings.CutPrefix(c.Address, scope.prefix+local); ok {
		in.index = index
	}

	before := decode(c.Change.Before)
	properties := in.properties(twin.fields, body{decode(c.Change.After), decode(c.Change.Unknown), block.Expressions})
	r := resource{sourceType: c.Type, provider: block.Provider, account: accountOf(fmt.Sprint(before["arn"]))}
	r.Key, r.Value = c.Address, template.MappingOf(
		template.Field{Key: "Type", Value: template.Text(twin.resourceType)},
		template.Field{Key: "DependsOn", Value: template.ListOf(in.dependsOn...)},
		template.Field{Key: "Properties", Value: properties},
	)
	r.deployed = c.does("no-op") ||
		in.exists && before != nil && properties.Equal(in.properties(twin.fields, body{before, nil, block.Expressions}))
	return r, true
}
