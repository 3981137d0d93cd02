package check

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// attachments gives, by resource type, the property that names roles to change.
var attachments = map[string]string{
	"AWS::IAM::InstanceProfile": "Roles",
	"AWS::IAM::ManagedPolicy":   "Roles",
	"AWS::IAM::Policy":          "Roles",
	"AWS::IAM::RolePolicy":      "RoleName",
}

func protectedRole(s *subject) {
	for _, r := range s.Template.Resources {
		if r.Type == typeRole {
			s.reservedRole(r)
		}
		if name, ok := attachments[r.Type]; ok {
			s.protectedAttachment(r, name)
		}
	}
}

func (s *subject) reservedRole(r *template.Resource) {
	const message = `the %s %s is reserved: AWS says that it "can only be used for AWS Service Linked Roles" or is reserved. ` +
		"Choose another, or declare a service-linked role with " + role.TypeSingle
	for _, name := range property(s.Template, r, "RoleName") {
		if role.ProtectedName(name.Text) {
			s.find(r, name.Line, message, "name", role.Quote(name.Text))
		}
	}
	for _, path := range property(s.Template, r, "Path") {
		if role.ProtectedPath(path.Text) {
			s.find(r, path.Line, message, "path", role.Quote(path.Text))
		}
	}
}

func (s *subject) protectedAttachment(r *template.Resource, propertyName string) {
	const message = `attaches to %s, which only AWS can change: AWS says "Cannot perform the operation on the protected role". ` +
		"Name the role as a Principal in the resource's policy, change the permission set, or use a role of your own"
	for _, name := range property(s.Template, r, propertyName) {
		target, _ := s.Template.Target(name.Text)
		switch {
		case role.ProtectedName(name.Text[strings.LastIndex(name.Text, "/")+1:]):
			s.find(r, name.Line, message, role.Quote(name.Text))
		case len(s.declaredBy(target)) > 0:
			s.find(r, name.Line, message, "the role of "+target.ID)
		}
	}

	// CDK cuts an imported role's name out of its ARN with Fn::Select.
	for _, item := range r.Properties.Get(propertyName).Elements() {
		if sources := s.Template.References(item.Get("Fn::Select")); len(sources) > 0 &&
			!slices.ContainsFunc(sources, func(r *template.Resource) bool { return len(s.declaredBy(r)) == 0 }) {
			s.find(r, item.Line, message, "the role of "+sources[0].ID)
		}
	}
}
