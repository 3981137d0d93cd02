package check

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const typeAccessEntry = "AWS::EKS::AccessEntry"

var protectedRole = Rule{
	Name:    ruleProtected,
	Summary: "Only AWS can create or change this role, or use this policy",
	Help: "Service-linked roles and IAM Identity Center's roles belong to AWS. You cannot attach a policy to one, take its name or path, " +
		"give a service-linked role an EKS access entry, or attach its managed policy to an identity of your own.",
	check: func(s *subject, _ []Need) (found []Finding) {
		for _, r := range s.template.Resources {
			found = append(found, slices.Concat(s.reservedRole(r), s.protectedAttachment(r), s.linkedPolicy(r), s.linkedAccessEntry(r))...)
		}
		return found
	},
}

func (s *subject) reservedRole(r *template.Resource) (found []Finding) {
	if r.Type != typeRole {
		return nil
	}
	const problem = `The %s %s is reserved: AWS says that it "can only be used for AWS Service Linked Roles".`
	remedy := advice{
		template:  "Choose another, or declare a service-linked role with " + contract.TypeSingle + ".",
		terraform: `Choose another, or create a service-linked role with "slr ensure".`,
	}
	for _, name := range value(s.template, r, "RoleName") {
		if role.ProtectedName(name.Text) {
			found = append(found, s.finding(r, name.Line, remedy, problem, "name", role.Quote(name.Text)))
		}
	}
	for _, path := range value(s.template, r, "Path") {
		if role.ProtectedPath(path.Text) {
			found = append(found, s.finding(r, path.Line, remedy, problem, "path", role.Quote(path.Text)))
		}
	}
	return found
}

// attachments gives, by resource type, the property that names roles to change.
var attachments = map[string]string{
	"AWS::IAM::InstanceProfile": "Roles",
	typeManagedPolicy:           "Roles",
	"AWS::IAM::Policy":          "Roles",
	"AWS::IAM::RolePolicy":      "RoleName",
}

func (s *subject) protectedAttachment(r *template.Resource) (found []Finding) {
	property, ok := attachments[r.Type]
	if !ok {
		return nil
	}
	add := func(line int, which string) {
		found = append(found, s.finding(r, line,
			advice{template: "Name the role as a principal in the resource's own policy, change the permission set, or use a role of your own."},
			`This attaches to %s, which only AWS can change: AWS says "Cannot perform the operation on the protected role".`, which))
	}
	for _, name := range items(s.template, r, property) {
		if target, _ := s.template.Target(name.Text); s.declaresOne(target) {
			add(name.Line, "the role of "+target.Label())
		} else if role.ProtectedName(name.Text[strings.LastIndex(name.Text, "/")+1:]) {
			add(name.Line, role.Quote(name.Text))
		}
	}

	// CDK cuts an imported role's name out of its ARN with Fn::Select.
	for _, item := range r.Properties.Get(property).Elements() {
		if sources := s.template.References(item.Get("Fn::Select")); len(sources) > 0 &&
			!slices.ContainsFunc(sources, func(r *template.Resource) bool { return !s.declaresOne(r) }) {
			add(item.Line, "the role of "+sources[0].Label())
		}
	}
	return found
}

// managedPolicies gives, by resource type, the property that lists managed policies.
var managedPolicies = map[string]string{
	typeRole:                        "ManagedPolicyArns",
	"AWS::IAM::User":                "ManagedPolicyArns",
	"AWS::IAM::Group":               "ManagedPolicyArns",
	typeManagedPolicy:               "ManagedPolicyArns", // only in the twin of a Terraform attachment
	"AWS::SSO::PermissionSet":       "ManagedPolicies",
	typeSAMFunction:                 "Policies",
	"AWS::Serverless::StateMachine": "Policies",
}

func (s *subject) linkedPolicy(r *template.Resource) (found []Finding) {
	property, ok := managedPolicies[r.Type]
	if !ok {
		return nil
	}
	for _, arn := range items(s.template, r, property) {
		if _, name, ok := strings.Cut(arn.Text, ":aws:policy"+role.PathPrefix); ok {
			found = append(found, s.finding(r, arn.Line, advice{template: "Remove it. If this identity needs those permissions, put them in a policy of your own."},
				`The managed policy %s is only for a service-linked role: AWS says "Cannot attach a Service Role Policy to a Customer Role".`, role.Quote(name)))
		}
	}
	return found
}

func (s *subject) linkedAccessEntry(r *template.Resource) (found []Finding) {
	if r.Type != typeAccessEntry {
		return nil
	}
	for _, c := range value(s.template, r, "PrincipalArn") {
		if s.isLinkedRole(c.Text) {
			found = append(found, s.finding(r, c.Line,
				advice{template: "Remove the entry. Let the service create its own, or map the role in the aws-auth ConfigMap, by its ARN without the path."},
				"EKS refuses an access entry for a service-linked role."))
		}
	}
	return found
}

// isLinkedRole reports whether text is the ARN of a service-linked role.
func (s *subject) isLinkedRole(text string) bool {
	arn, _ := role.ParseARN(text)
	whole, _ := s.template.Target(text)
	named, _ := s.template.Target(arn.Name)
	return s.declaresOne(whole) || s.declaresOne(named) || strings.HasPrefix(arn.Name, role.NamePrefix) || strings.HasPrefix(arn.Path, role.PathPrefix)
}

// declaresOne reports whether r declares one service-linked role, and so stands for it.
func (s *subject) declaresOne(r *template.Resource) bool { return len(s.declarations().single[r]) > 0 }
