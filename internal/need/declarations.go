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

	// These hold the values that were guessed for parameters that may be anything.
	serviceGuess, suffixGuess template.Assumptions
}

// Declarations are all those of a template.
type Declarations struct {
	All []Declaration

	byRole  map[role.Spec][]Declaration
	single  map[*template.Resource][]Declaration
	unknown []Declaration // those with a placeholder
}

// Of returns the declarations of a role. A suffix that comes from a parameter is
// found both by the parameter's placeholder and by its values.
func (d Declarations) Of(spec role.Spec) []Declaration { return d.byRole[FoldCase(spec)] }

// Single returns the roles that r may be, if it declares one role and so stands for it.
func (d Declarations) Single(r *template.Resource) []Declaration { return d.single[r] }

func findDeclarations(t *template.Template) Declarations {
	found := Declarations{byRole: map[role.Spec][]Declaration{}, single: map[*template.Resource][]Declaration{}}
	index := func(d Declaration) {
		if t.HoldsNow(d.When) && t.HoldsNow(d.serviceGuess) && t.HoldsNow(d.suffixGuess) {
			found.byRole[FoldCase(d.Spec)] = append(found.byRole[FoldCase(d.Spec)], d)
		}
	}
	for _, r := range t.Resources {
		single := singleRoles(t, t, r)
		for _, d := range slices.Concat(listedRoles(t, r), single) {
			found.All = append(found.All, d)
			index(d)
			if !template.Known(d.Spec.Service + d.Spec.Suffix) {
				found.unknown = append(found.unknown, d)
			}
		}
		if len(single) == 0 {
			continue
		}
		found.single[r] = single
		for _, d := range singleRoles(t, asWritten(t), r) {
			if !template.Known(d.Spec.Suffix) {
				index(d)
			}
		}
	}
	return found
}

// listedRoles returns the roles in r's lists of principals. Our function goes by
// the properties, so a custom type may have any name.
func listedRoles(t *template.Template, r *template.Resource) []Declaration {
	var services []template.Choice
	switch {
	case r.IsCustom():
		services = slices.Concat(t.Items(r, contract.PropServices), t.Items(r, contract.PropOptionalServices))
	case IsProviderStack(r):
		services = t.Items(r, "Parameters", "Services")
	}
	var all []Declaration
	for _, service := range services {
		for name := range strings.SplitSeq(service.Text, ",") {
			spec := role.Spec{Service: strings.TrimSpace(name)}
			if spec.Service != "" {
				all = append(all, Declaration{Resource: r, Spec: spec, Line: service.Line, When: service.When, serviceGuess: service.Guessed})
			}
		}
	}
	return all
}

// singleRoles returns what r may be if it declares one role. It reads the service
// in one view of the template, and the suffix in another.
func singleRoles(t, forSuffix *template.Template, r *template.Resource) []Declaration {
	if r.Type != role.TypeNative && !r.IsCustom() {
		return nil
	}
	anyRole := []Declaration{{Resource: r, Spec: role.Spec{Service: template.Unknown, Suffix: template.Unknown}, Line: r.Line, When: r.When}}
	var all []Declaration
	for _, service := range t.Value(r, contract.PropService) {
		if service.Kind == template.Opaque && r.Type == role.TypeNative || len(all) > template.MaxChoices {
			return anyRole
		}
		if service.Text == "" {
			continue
		}
		for _, suffix := range forSuffix.Value(r, contract.PropSuffix) {
			when, possible := service.When.And(suffix.When)
			if !possible {
				continue
			}
			all = append(all, Declaration{
				Resource:     r,
				Spec:         role.Spec{Service: service.Text, Suffix: suffix.Text},
				Line:         service.Line,
				When:         when,
				Doubtful:     !service.When.Coincide(suffix.When),
				serviceGuess: service.Guessed,
				suffixGuess:  suffix.Guessed,
			})
		}
	}
	return all
}

// mayBe reports whether the placeholders in the declaration could make it spec.
func (d Declaration) mayBe(spec role.Spec) bool {
	knownStart, _, hasPlaceholder := strings.Cut(d.Spec.Service, "${")
	sameService := d.Spec.Service == spec.Service || hasPlaceholder && strings.HasPrefix(spec.Service, knownStart)
	sameSuffix := strings.EqualFold(d.Spec.Suffix, spec.Suffix) || !template.Known(d.Spec.Suffix)
	return sameService && sameSuffix
}

// mayEverBe is mayBe for any values of the parameters, those in spec included.
func (d Declaration) mayEverBe(spec role.Spec) bool {
	if len(d.serviceGuess) > 0 {
		d.Spec.Service = template.Unknown
	}
	if spec.Suffix != "" && (len(d.suffixGuess) > 0 || d.Spec.Suffix != "" && !template.Known(spec.Suffix)) {
		d.Spec.Suffix = template.Unknown
	}
	return d.mayBe(spec)
}

// FoldCase returns one spec for all that IAM takes for the same role. The names
// of parameters keep their case.
func FoldCase(spec role.Spec) role.Spec {
	if template.Known(spec.Suffix) {
		spec.Suffix = strings.ToLower(spec.Suffix)
	}
	return spec
}
