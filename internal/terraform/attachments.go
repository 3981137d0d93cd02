package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const propAttached = "ManagedPolicyArns"

// attachPolicies lists the attached policies in their identities, as a template
// would. CloudFormation has no attachment. The twin of one is a managed policy
// without a document, so that its mistakes are found at its own address.
func attachPolicies(resources []*resource) {
	for _, kind := range []string{"Role", "User", "Group"} {
		attached := attachedPolicies(resources, kind+"s")
		for _, r := range resources {
			if r.resourceType != "AWS::IAM::"+kind {
				continue
			}
			name := r.properties.Get(kind + "Name").String()
			policies := slices.Concat(r.properties.Get(propAttached).Elements(), attached[r.address], attached[name])
			if len(policies) > 0 {
				r.properties = with(r.properties, template.ListOf(policies...), propAttached)
			}
			delete(attached, name) // A second identity of this name is a finding already.
		}
	}

	// The identity that is given a linked role's policy need not be in the plan. So
	// the attachment stands in for it, as a group: the identity with no other property.
	for _, r := range resources {
		if r.resourceType == "AWS::IAM::ManagedPolicy" && misusesLinkedPolicy(r) {
			r.resourceType = "AWS::IAM::Group"
		}
	}
}

// attachedPolicies returns the policies of the identities that attachments list
// in a property, by address or by name.
func attachedPolicies(resources []*resource, property string) map[string][]*template.Node {
	const maxPolicies = 25 // IAM's own limit for one identity
	attached := map[string][]*template.Node{}
	for _, r := range resources {
		policies := slices.DeleteFunc(slices.Clone(r.properties.Get(propAttached).Elements()), isLinkedPolicy)
		policies = policies[:min(len(policies), maxPolicies)]
		for _, identity := range r.properties.Get(property).Elements() {
			if key := cmp.Or(target(identity), identity.Text); key != "" && template.Known(key) {
				attached[key] = append(attached[key], policies...)
			}
		}
	}
	return attached
}

// misusesLinkedPolicy reports whether an attachment gives a service-linked role's
// policy to an ordinary identity.
func misusesLinkedPolicy(attachment *resource) bool {
	isProtected := func(name *template.Node) bool { return role.ProtectedName(name.Text) }
	return slices.ContainsFunc(attachment.properties.Get(propAttached).Elements(), isLinkedPolicy) &&
		!slices.ContainsFunc(attachment.properties.Get("Roles").Elements(), isProtected)
}

func isLinkedPolicy(arn *template.Node) bool {
	return strings.Contains(arn.Text, ":policy"+role.PathPrefix)
}
