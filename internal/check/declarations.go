package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const (
	typeCustom      = "AWS::CloudFormation::CustomResource"
	typeStack       = "AWS::CloudFormation::Stack"
	typeApplication = "AWS::Serverless::Application"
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

// declarations are all those of a template.
type declarations struct {
	all    []declaration
	byRole map[role.Spec][]declaration
	// single is by resource, for those that declare one role.
	single map[*template.Resource][]declaration
	open   []declaration // those with a placeholder
}

func findDeclarations(t *template.Template) declarations {
	found := declarations{byRole: map[role.Spec][]declaration{}, single: map[*template.Resource][]declaration{}}
	for _, r := range t.Resources {
		listed, single := declaredIn(t, r)
		if len(single) > 0 {
			found.single[r] = single
		}
		for _, d := range slices.Concat(listed, single) {
			found.all = append(found.all, d)
			found.byRole[fold(d.spec)] = append(found.byRole[fold(d.spec)], d)
			if !template.Known(d.spec.Service + d.spec.Suffix) {
				found.open = append(found.open, d)
			}
		}
	}
	return found
}

func declaredIn(t *template.Template, r *template.Resource) (listed, single []declaration) {
	var services []template.Choice
	switch {
	// Our function goes by the properties, so a custom type may have any name.
	case r.Type == role.TypeNative || isCustom(r):
		services, single = items(t, r, contract.PropServices), singleRoles(t, r)
	// The provider's plain template is known by its parameters, wherever it is stored.
	case isNested(r) && r.Properties.Get("Parameters", "CodeKey") != nil:
		services = items(t, r, "Parameters", "Services")
	}
	for _, service := range services {
		for name := range strings.SplitSeq(service.Text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				listed = append(listed, declaration{r, role.Spec{Service: name}, service.Line, service.When, true})
			}
		}
	}
	return listed, single
}

func singleRoles(t *template.Template, r *template.Resource) []declaration {
	var all []declaration
	for _, service := range value(t, r, contract.PropService) {
		if service.Text == "" {
			continue
		}
		suffixes := value(t, r, contract.PropSuffix)
		for _, suffix := range suffixes {
			if when, ok := service.When.And(suffix.When); ok {
				spec := role.Spec{Service: service.Text, Suffix: suffix.Text}
				all = append(all, declaration{r, spec, service.Line, when, service.When.Coincide(suffix.When)})
			}
		}
		if len(all) > maxAlternatives {
			return []declaration{{r, role.Spec{Service: template.Unknown, Suffix: template.Unknown}, r.Line, r.When, true}}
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

// declarer is a resource that sees to a role, itself or as a nested stack.
type declarer struct {
	resource *template.Resource
	// guard is the conditions, besides the resource's own, under which it does.
	guard template.Assumptions
}

func (s *subject) declarers(spec role.Spec) []declarer {
	var found []declarer
	for _, d := range s.declarations().byRole[fold(spec)] {
		guard := d.when.Conditions()
		maps.DeleteFunc(guard, func(name, _ string) bool { return d.resource.When[name] != "" })
		found = append(found, declarer{d.resource, guard})
	}
	for _, n := range s.children {
		if n.child.gives(spec) {
			found = append(found, declarer{resource: n.resource()})
		}
	}
	return found
}

// Reserves reports whether a stack must create a role itself. The native
// resource fails on an existing role, and DeleteOnRemoval would not claim it.
func (c *Checker) Reserves(spec role.Spec) bool {
	return slices.ContainsFunc(c.subjects, func(s *subject) bool {
		return slices.ContainsFunc(s.declarations().byRole[fold(spec)], func(d declaration) bool {
			return spec.Suffix != "" || d.resource.Type == role.TypeNative
		})
	})
}

// fold returns one spec for all that IAM takes for the same role.
func fold(spec role.Spec) role.Spec {
	spec.Suffix = strings.ToLower(spec.Suffix)
	return spec
}

func isCustom(r *template.Resource) bool {
	return r.Type == typeCustom || strings.HasPrefix(r.Type, "Custom::")
}

func isNested(r *template.Resource) bool { return r.Type == typeStack || r.Type == typeApplication }
