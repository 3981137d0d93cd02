package check

import (
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// declaration is a role that a resource may declare. Its spec may hold
// placeholders.
type declaration struct {
	resource *template.Resource
	spec     role.Spec
	line     int
	when     template.Assumptions
	// certain is false if the service and suffix depend on different conditions,
	// and so may never occur together.
	certain bool
}

// Declarers returns the logical IDs of the resources that declare a role.
func Declarers(t *template.Template, spec role.Spec) []string {
	return ids((&subject{declarations: findDeclarations(t)}).declarers(spec))
}

func findDeclarations(t *template.Template) []declaration {
	var all []declaration
	for _, r := range t.Resources {
		// Our function goes by the properties, so a custom type may have any name.
		if r.Type != role.TypeNative && r.Type != "AWS::CloudFormation::CustomResource" && !strings.HasPrefix(r.Type, "Custom::") {
			continue
		}
		for _, service := range property(t, r, role.PropServices) {
			if name := strings.TrimSpace(service.Text); name != "" {
				all = append(all, declaration{r, role.Spec{Service: name}, service.Line, service.When, true})
			}
		}
		for _, service := range property(t, r, role.PropService) {
			for _, suffix := range property(t, r, role.PropSuffix) {
				if when, ok := service.When.And(suffix.When); ok && service.Text != "" {
					spec := role.Spec{Service: service.Text, Suffix: suffix.Text}
					all = append(all, declaration{r, spec, service.Line, when, service.When.Coincide(suffix.When)})
				}
			}
		}
	}
	return all
}

// mayBe reports whether what is unknown in the declaration could make it spec.
func (d declaration) mayBe(spec role.Spec) bool {
	service, _, open := strings.Cut(d.spec.Service, "${")
	return (d.spec.Service == spec.Service || open && strings.HasPrefix(spec.Service, service)) &&
		(strings.EqualFold(d.spec.Suffix, spec.Suffix) || !template.Known(d.spec.Suffix))
}

// declaredBy returns what a resource with one role declares.
func (s *subject) declaredBy(r *template.Resource) []declaration {
	if r == nil || r.Properties.Get(role.PropService) == nil {
		return nil
	}
	var found []declaration
	for _, d := range s.declarations {
		if d.resource == r {
			found = append(found, d)
		}
	}
	return found
}

func nativeRole(s *subject) {
	for _, d := range s.declarations {
		if d.resource.Type == role.TypeNative && d.spec.Suffix == "" {
			s.find(d.resource, 0, `%s fails in any account that has the role: AWS says "Service role name ... has been taken in this account". `+
				"Use %s. If the stack is deployed, first set DeletionPolicy: Retain and deploy, or the swap deletes the role: see docs/migration.md",
				role.TypeNative, role.TypeSingle)
		}
	}
}

func unknownService(s *subject) {
	for _, d := range s.declarations {
		if right, ok := role.NearMiss(d.spec.Service); ok && template.Known(d.spec.Service) {
			s.find(d.resource, d.line, `%s is not a service principal: AWS says "Cannot find Service Linked Role template". Use %s`,
				role.Quote(d.spec.Service), right)
		}
	}
}

func suffixRefused(s *subject) {
	for _, d := range s.declarations {
		// A suffix that is all placeholders may turn out empty.
		if entry, _ := role.Lookup(d.spec.Service); entry.Suffix == role.SuffixRefused && d.certain && placeholders.ReplaceAllString(d.spec.Suffix, "") != "" {
			s.find(d.resource, d.line, `this role takes no suffix: AWS says "Custom suffix is not allowed for %s". Remove %s; `+
				"with %s, any number of stacks can share the role", d.spec.Service, role.PropSuffix, role.TypeSingle)
		}
	}
}

func ids(resources []*template.Resource) []string {
	var all []string
	for _, r := range resources {
		all = append(all, r.ID)
	}
	return all
}
