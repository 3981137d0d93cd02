package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Declaration is a role that a resource may declare. Its spec may hold placeholders.
type Declaration struct {
	Resource *template.Resource
	Spec     role.Spec
	Line     int
	When     template.Assumptions
	// Doubtful is true if the service and the suffix depend on different conditions,
	// and so may never occur together.
	Doubtful bool
}

// Declarations are all those of a template.
type Declarations struct {
	All []Declaration

	byRole  map[role.Spec][]Declaration
	single  map[*template.Resource][]Declaration
	unknown []Declaration // those with a placeholder
}

// Of returns the declarations of a role.
func (d Declarations) Of(spec role.Spec) []Declaration { return d.byRole[foldCase(spec)] }

// Single returns the roles that r may be, if it declares one role and so stands for it.
func (d Declarations) Single(r *template.Resource) []Declaration { return d.single[r] }

func findDeclarations(t *template.Template) Declarations {
	found := Declarations{byRole: map[role.Spec][]Declaration{}, single: map[*template.Resource][]Declaration{}}
	for _, r := range t.Resources {
		single := singleRoles(t, r)
		if len(single) > 0 {
			found.single[r] = single
		}
		for _, d := range slices.Concat(listedRoles(t, r), single) {
			key := foldCase(d.Spec)
			found.All = append(found.All, d)
			found.byRole[key] = append(found.byRole[key], d)
			if !template.Known(d.Spec.Service + d.Spec.Suffix) {
				found.unknown = append(found.unknown, d)
			}
		}
	}
	return found
}

// listedRoles returns the roles in r's list of principals. Our function goes by
// the properties, so a custom type may have any name.
func listedRoles(t *template.Template, r *template.Resource) []Declaration {
	var services []template.Choice
	switch {
	case r.IsCustom():
		services = t.Items(r, contract.PropServices)
	case isProviderStack(r):
		services = t.Items(r, "Parameters", "Services")
	}
	var all []Declaration
	for _, service := range services {
		for name := range strings.SplitSeq(service.Text, ",") {
			spec := role.Spec{Service: strings.TrimSpace(name)}
			if spec.Service != "" {
				all = append(all, Declaration{Resource: r, Spec: spec, Line: service.Line, When: service.When})
			}
		}
	}
	return all
}

func singleRoles(t *template.Template, r *template.Resource) []Declaration {
	if r.Type != role.TypeNative && !r.IsCustom() {
		return nil
	}
	var all []Declaration
	for _, service := range t.Value(r, contract.PropService) {
		if service.Text == "" {
			continue
		}
		for _, suffix := range t.Value(r, contract.PropSuffix) {
			when, possible := service.When.And(suffix.When)
			if !possible {
				continue
			}
			all = append(all, Declaration{
				Resource: r,
				Spec:     role.Spec{Service: service.Text, Suffix: suffix.Text},
				Line:     service.Line,
				When:     when,
				Doubtful: !service.When.Coincide(suffix.When),
			})
		}
		if len(all) > template.MaxChoices {
			anyRole := role.Spec{Service: template.Unknown, Suffix: template.Unknown}
			return []Declaration{{Resource: r, Spec: anyRole, Line: r.Line, When: r.When}}
		}
	}
	return all
}

// mayBe reports whether what is unknown in the declaration could make it spec.
func (d Declaration) mayBe(spec role.Spec) bool {
	knownStart, _, hasPlaceholder := strings.Cut(d.Spec.Service, "${")
	sameService := d.Spec.Service == spec.Service || hasPlaceholder && strings.HasPrefix(spec.Service, knownStart)
	sameSuffix := strings.EqualFold(d.Spec.Suffix, spec.Suffix) || !template.Known(d.Spec.Suffix)
	return sameService && sameSuffix
}

// foldCase returns one spec for all that IAM takes for the same role.
func foldCase(spec role.Spec) role.Spec {
	spec.Suffix = strings.ToLower(spec.Suffix)
	return spec
}
