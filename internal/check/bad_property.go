package check

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

var badProperty = Rule{
	Name:    "bad-property",
	Summary: "A property about a service-linked role will be refused",
	Help: "ensure-slr's function or macro would refuse this property, CloudFormation would stop waiting before the function answers, " +
		"ECS would refuse a role of your own, or the property takes an ordinary role and not a service-linked one. The message says what to change.",
	run: func(p *Pass) {
		if p.Macro != nil {
			reportInvalid(p, nil, p.Macro.Line, "The macro", p.Macro.Err)
		}
		for _, r := range p.Template.Resources {
			if need.IsOurs(p.Template, r) {
				for _, properties := range knownProperties(p.Template, r) {
					checkProperties(p, r, properties)
				}
			}
			checkServiceRole(p, r)
		}
		for _, found := range p.ARNs() {
			checkOrdinaryRoleProperty(p, found)
		}
	},
}

// standIns are valid values, for properties whose own are not known. Any other
// property may be empty.
var standIns = map[string]*template.Node{
	contract.PropService:          template.Text("example.amazonaws.com"),
	contract.PropServices:         template.ListOf(),
	contract.PropOptionalServices: template.ListOf(),
	contract.PropSuffix:           template.Text("a"),
	// With a wait of 0, no ServiceTimeout is reported as too short.
	contract.PropPropagation: template.Number(0),
}

// knownProperties returns what the function may be sent: once with every value
// that is certain, and once more for each choice of each other value.
func knownProperties(t *template.Template, r *template.Resource) []*template.Node {
	if slices.ContainsFunc(r.Properties.Entries(), func(f template.Field) bool { return strings.HasPrefix(f.Key, "Fn::") }) {
		return nil
	}
	var certain, alternatives []template.Field
	for _, f := range r.Properties.Entries() {
		choices := t.ResolveGiven(r.When, f.Value)
		for _, c := range choices {
			choice := template.Field{Key: f.Key, Value: t.FirstChoice(c.Node)}
			switch {
			case choice.Value == nil:
			case len(c.Guessed) > 0: // A default may be there only to be replaced.
			case len(choices) == 1:
				certain = append(certain, choice)
			case r.Condition == "": // A condition might rule a parameter's value out.
				alternatives = append(alternatives, choice)
			}
		}
		// Of two fields with one key the first counts, so this is used only if nothing is certain.
		standIn := template.Field{Key: f.Key, Value: standIns[f.Key]}
		if standIn.Value == nil {
			standIn.Value = template.Text("")
		}
		certain = append(certain, standIn)
	}

	const stepsToValidate = 50
	all := []*template.Node{withoutNulls(certain)}
	for _, f := range alternatives {
		if t.Spend(stepsToValidate + len(certain)) {
			all = append(all, withoutNulls(append([]template.Field{f}, certain...)))
		}
	}
	return all
}

func withoutNulls(fields []template.Field) *template.Node {
	distinct := template.MappingOf(fields...).Fields
	return template.MappingOf(slices.DeleteFunc(distinct, func(f template.Field) bool { return f.Value.Kind == template.Null })...)
}

// checkProperties validates the properties as the function does.
func checkProperties(p *Pass, r *template.Resource, properties *template.Node) {
	raw, _ := properties.MarshalJSON() // A tree always encodes.
	parsed, err := contract.ParseProperties(r.Type, raw)
	reportInvalid(p, r, 0, "The function", err)
	services := slices.Concat(parsed.Services, parsed.Optional)
	for _, service := range services {
		reportInvalid(p, r, 0, "The function", role.ValidateService(service))
	}

	timeout, err := strconv.Atoi(properties.Get(contract.PropServiceTimeout).String())
	if err == nil && float64(timeout) <= parsed.Propagation.Seconds() {
		enough := contract.ServiceTimeout(len(services), parsed.Propagation)
		p.Report(r, r.Properties.Get(contract.PropServiceTimeout).Line,
			advice{template: "Set it to " + strconv.Itoa(int(enough.Seconds())) + "."},
			"%s is %d seconds, but the function waits %.0f for a new role, so the first deploy fails.",
			contract.PropServiceTimeout, timeout, parsed.Propagation.Seconds())
	}
}

// reportInvalid reports each [role.Invalid] that err holds.
func reportInvalid(p *Pass, r *template.Resource, line int, who string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			reportInvalid(p, r, line, who, part)
		}
	} else if invalid, ok := errors.AsType[role.Invalid](err); ok {
		p.Report(r, line, advice{template: sentence(invalid.Remedy)}, "%s will refuse this: %s.", who, invalid.Problem)
	}
}
