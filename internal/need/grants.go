package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

const (
	typeRole          = "AWS::IAM::Role"
	typeManagedPolicy = "AWS::IAM::ManagedPolicy"
	typeSAMFunction   = "AWS::Serverless::Function"
)

// identityTypes gives the property that names each type of identity.
var identityTypes = map[string]string{typeRole: "RoleName", "AWS::IAM::User": "UserName", "AWS::IAM::Group": "GroupName"}

// policyTypes gives the properties that attach each type of policy to identities.
var policyTypes = map[string][]string{
	"AWS::IAM::Policy":      {"Roles", "Users", "Groups"},
	typeManagedPolicy:       {"Roles", "Users", "Groups"},
	"AWS::IAM::RolePolicy":  {"RoleName"},
	"AWS::IAM::UserPolicy":  {"UserName"},
	"AWS::IAM::GroupPolicy": {"GroupName"},
}

// grants are a template's identity policies, and who holds them.
type grants struct {
	template *template.Template
	policies []*policy
	// identities is by reference and by name, since a policy may attach by either.
	identities map[string]*identity
}

// identity is a role, user or group.
type identity struct {
	resource *template.Resource // nil if it is made elsewhere
	creates  []createGrant
	// onlyForService is true if only a service that makes its own, fixed calls can
	// use the identity.
	onlyForService bool
}

func findGrants(t *template.Template) *grants {
	g := &grants{template: t, identities: map[string]*identity{}}
	managed := map[*template.Resource][]*identity{} // who lists each managed policy
	boundaries := map[*template.Resource]bool{}
	for _, r := range t.Resources {
		holder, documents, arns := g.readIdentity(r)
		if holder == nil {
			continue
		}
		g.add(readPolicy(t, r, documents), holder)
		for _, arn := range arns {
			if target, _ := t.Target(arn.Text); target != nil {
				managed[target] = append(managed[target], holder)
			} else if createsAnyRole(arn.Text) {
				holder.creates = append(holder.creates, createGrant{})
			}
		}
		for _, boundary := range t.References(r.Properties.Get("PermissionsBoundary")) {
			boundaries[boundary] = true
		}
	}

	for _, r := range t.Resources {
		properties, isPolicy := policyTypes[r.Type]
		if !isPolicy {
			continue
		}
		holders := managed[r]
		for _, property := range properties {
			for _, name := range t.Items(r, property) {
				if name.Text != "" {
					holders = append(holders, g.identity(name.Text))
				}
			}
		}
		if len(holders) > 0 || !boundaries[r] && !calledBoundary(r) {
			g.add(readPolicy(t, r, t.Items(r, "PolicyDocument")), holders...)
		}
	}
	return g
}

// readIdentity returns the identity that r is or makes, if any, with its inline
// policies and the ARNs of its managed ones.
func (g *grants) readIdentity(r *template.Resource) (holder *identity, documents, arns []template.Choice) {
	t := g.template
	holder = &identity{resource: r}
	nameProperty, isIdentity := identityTypes[r.Type]
	switch {
	case isIdentity:
		holder.onlyForService = trustsOnlyFixedCallers(t, r)
		g.identities[template.Placeholder(r.ID)] = holder
		for _, name := range t.Value(r, nameProperty) {
			if name.Text != "" && !strings.Contains(name.Text, template.Unknown) {
				g.identities[name.Text] = holder
			}
		}
		return holder, t.Items(r, "Policies", "PolicyDocument"), t.Items(r, "ManagedPolicyArns")
	case r.Type == "AWS::SSO::PermissionSet":
		return holder, t.Items(r, "InlinePolicy"), t.Items(r, "ManagedPolicies")
	// SAM makes a role only for a resource that is given none. Policies mixes documents and ARNs.
	case (r.Type == typeSAMFunction || r.Type == "AWS::Serverless::StateMachine") && r.Properties.Get("Role") == nil:
		g.identities[template.Placeholder(r.ID+"Role")] = holder
		policies := t.Items(r, "Policies")
		return holder, policies, policies
	}
	return nil, nil, nil
}

func (g *grants) identity(name string) *identity {
	if strings.Contains(name, template.Unknown) {
		return &identity{}
	}
	if g.identities[name] == nil {
		g.identities[name] = &identity{}
	}
	return g.identities[name]
}

func (g *grants) add(p *policy, holders ...*identity) {
	for _, holder := range holders {
		room := max(template.MaxChoices-len(holder.creates), 0)
		holder.creates = append(holder.creates, p.creates[:min(len(p.creates), room)]...)
	}
	p.holders = holders
	if len(p.actions) > 0 {
		g.policies = append(g.policies, p)
	}
}

// createsAnyRole reports whether AWS's managed policy of this name or ARN may
// create any service-linked role.
func createsAnyRole(policy string) bool {
	return slices.Contains([]string{"AdministratorAccess", "PowerUserAccess", "IAMFullAccess"}, policy[strings.LastIndex(policy, "/")+1:])
}

// calledBoundary reports whether a policy is a boundary for roles made elsewhere.
func calledBoundary(r *template.Resource) bool {
	name := r.ID + r.Properties.Get("ManagedPolicyName").String() + r.Properties.Get("Description").String()
	return r.Type == typeManagedPolicy && strings.Contains(strings.ToLower(name), "boundar")
}
