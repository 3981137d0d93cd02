package terraform

import (
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// deletedRole returns the service-linked role that a change deletes.
func (t *translator) deletedRole(c *change) *resource {
	r, _ := t.newResource(c, stack.TypeDeletedRole)
	if t.changes[c.Address] != nil {
		r.address += " (replaced)" // The new role has the address.
	}
	before := decode(c.Change.Before)
	r.account = accountIn(asText(before["arn"]))
	r.properties = with(r.properties, template.Text(asText(before["aws_service_name"])), "AWSServiceName")
	r.properties = with(r.properties, template.Text(asText(before["custom_suffix"])), "CustomSuffix")
	return r
}

// failedLookups returns the data sources that look up a service-linked role and
// did not find it. Each is translated to a resource that names the role's ARN.
// A failed plan does not list them, so they come from its configuration.
func (t *translator) failedLookups(p *plan) []*resource {
	found := map[string]bool{}
	p.PriorState.Values.Root.each(roleType, func(_ string, r stateResource) {
		found[asText(r.Values.Name)] = true
	})
	return lookupsIn(t.root, found)
}

func lookupsIn(at *scope, found map[string]bool) []*resource {
	var lookups []*resource
	for _, b := range at.module.Resources {
		if b.Mode != dataSource || b.Type != roleType {
			continue
		}
		name := asText(at.constant(b.Expressions["name"]))
		spec, isLinked := role.Named(name)
		if !isLinked || found[name] {
			continue
		}
		arn := template.Text("arn:${AWS::Partition}:iam::${AWS::AccountId}:role" + spec.Path() + name)
		lookups = append(lookups, &resource{
			address:      at.prefix + b.Address,
			sourceType:   b.Type,
			resourceType: b.Type,
			properties:   with(nil, template.Call("Fn::Sub", arn), "RoleArn"),
			provider:     b.Provider,
		})
	}
	for _, name := range slices.Sorted(maps.Keys(at.module.Calls)) {
		if call := at.module.Calls[name]; call.Module != nil {
			lookups = append(lookups, lookupsIn(at.child(at.prefix+"module."+name+".", call), found)...)
		}
	}
	return lookups
}
