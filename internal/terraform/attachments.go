package terraform

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

const propAttached = "ManagedPolicyArns"

// attachment is the twin of a resource that attaches a managed policy. It is a
// policy without a document, so that its mistakes are found at its own address.
func attachment(policies string, identities ...field) twin {
	return as("AWS::IAM::ManagedPolicy", append(identities, link(policies, propAttached))...)
}

// attach lists the attached policies in their identities, as a template would.
func attach(t *template.Template) *template.Template {
	var edits []template.Edit
	for _, kind := range []string{"Role", "User", "Group"} {
		attached := attachedTo(t, kind+"s")
		for _, r := range t.Resources {
			if r.Type != "AWS::IAM::"+kind {
				continue
			}
			name := r.Properties.Get(kind + "Name").String()
			if policies := slices.Concat(attached[r.ID], attached[name]); len(policies) > 0 {
				edits = append(edits, template.Edit{Path: []string{"Resources", r.ID, "Properties", propAttached}, Items: policies})
			}
			delete(attached, name) // A second identity of this name is a finding already.
		}
	}
	return t.Apply(edits)
}

// attachedTo returns the policies of the identities that attachments list in a
// property, by address or by name.
func attachedTo(t *template.Template, property string) map[string][]*template.Node {
	const mostPolicies = 25 // IAM's own limit for one identity
	attached := map[string][]*template.Node{}
	for _, r := range t.Resources {
		policies := r.Properties.Get(propAttached).Elements()
		for _, holder := range r.Properties.Get(property).Elements() {
			key := holder.Text + holder.Get("Ref").String()
			for _, arn := range policies[:min(len(policies), mostPolicies)] {
				// A linked role's policy is the attachment's mistake, and not the identity's too.
				if key != "" && template.Known(key) && !strings.Contains(arn.Text, ":policy/aws-service-role/") {
					attached[key] = append(attached[key], arn)
				}
			}
		}
	}
	return attached
}
