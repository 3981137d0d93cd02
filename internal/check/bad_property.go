package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

var badProperty = Rule{
	Name:    ruleBadProperty,
	Summary: "A property about a service-linked role will be refused",
	Help: "ensure-slr's function or macro would refuse this property, CloudFormation would stop waiting before the function answers, " +
		"or ECS would refuse a role of your own. The message says what to change.",
	check: func(s *subject, _ []Need) (found []Finding) {
		if line, ok := macroLine(s.template); ok {
			_, err := line.options()
			found = refusals(Finding{Line: line.Line}, "The macro", err)
		}
		for _, r := range s.template.Resources {
			if s.servedByUs(r) {
				for _, properties := range s.knownProperties(r) {
					found = append(found, s.refusedByFunction(r, properties)...)
				}
			}
			found = append(found, s.ownRoleOnService(r)...)
		}
		return found
	},
}

// servedByUs reports whether our function serves r. Others have used the names
// of our types too.
func (s *subject) servedByUs(r *template.Resource) bool {
	if !isCustom(r) {
		return false
	}
	token := r.Properties.Get(contract.PropServiceToken)
	if token.Get("Fn::ImportValue").String() == contract.TokenExport {
		return true
	}
	theirs := slices.ContainsFunc(s.template.References(token), func(provider *template.Resource) bool {
		return !isNested(provider) && !strings.Contains(provider.Properties.Get("Description").String(), "ensure-slr")
	})
	return !theirs && (r.Type == contract.TypeSingle || r.Type == contract.TypeList) &&
		(r.Properties.Get(contract.PropService) != nil || r.Properties.Get(contract.PropServices) != nil)
}

// standIns are valid values, for properties whose own are not known.
var standIns = map[string]*template.Node{
	contract.PropService:  template.Text("example.amazonaws.com"),
	contract.PropServices: template.ListOf(),
	contract.PropSuffix:   template.Text("a"),
	// The shortest wait is too long for no ServiceTimeout.
	contract.PropPropagation: template.Number(0),
}

// knownProperties returns what the function may be sent: once with every value
// that is certain, and once more for each choice of each other value.
func (s *subject) knownProperties(r *template.Resource) []*template.Node {
	if slices.ContainsFunc(r.Properties.Entries(), func(f template.Field) bool { return strings.HasPrefix(f.Key, "Fn::") }) {
		return nil
	}
	const perTemplate = 10_000 // Each is a whole validation, which is slow.
	limit := min(maxAlternatives, perTemplate/len(s.template.Resources))
	var certain, alternatives []template.Field
	for _, f := range r.Properties.Entries() {
		choices := s.template.ResolveGiven(r.When, f.Value)
		for _, c := range choices {
			f.Value = firstChoice(s.template, c.Node)
			switch {
			// A default may be there only to be replaced.
			case f.Value == nil || c.DefaultOf != "":
			case len(choices) == 1:
				certain = append(certain, f)
			// The resource's condition may rule a parameter's value out.
			case r.Condition == "" && len(alternatives) < limit:
				alternatives = append(alternatives, f)
			}
		}
		// Of two fields with one key, the first counts.
		if f.Value = standIns[f.Key]; f.Value == nil {
			f.Value = template.Text("")
		}
		certain = append(certain, f)
	}

	all := []*template.Node{withoutNulls(certain)}
	for _, f := range alternatives {
		all = append(all, withoutNulls(append([]template.Field{f}, certain...)))
	}
	return all
}

func withoutNulls(fields []template.Field) *template.Node {
	return template.MappingOf(slices.DeleteFunc(template.MappingOf(fields...).Fields, func(f template.Field) bool { return f.Value.Kind == template.Null })...)
}

func (s *subject) refusedByFunction(r *template.Resource, properties *template.Node) []Finding {
	raw, _ := properties.MarshalJSON() // A tree always encodes.
	parsed, err := contract.ParseProperties(r.Type, raw)
	at := Finding{Resource: r.ID, Line: r.Line}
	found := refusals(at, "The function", err)
	for _, service := range parsed.Services {
		found = append(found, refusals(at, "The function", role.ValidateService(service))...)
	}

	if timeout, err := strconv.Atoi(properties.Get(contract.PropServiceTimeout).String()); err == nil && float64(timeout) <= parsed.Propagation.Seconds() {
		enough := contract.ServiceTimeout(len(parsed.Services), parsed.Propagation)
		found = append(found, s.finding(r, r.Properties.Get(contract.PropServiceTimeout).Line,
			advice{template: "Set it to " + strconv.Itoa(int(enough.Seconds())) + "."},
			"%s is %d seconds, but the function waits %.0f for a new role, so the first deploy fails.", contract.PropServiceTimeout, timeout, parsed.Propagation.Seconds()))
	}
	return found
}

// refusals words each of a validation's errors, which end with ": remedy".
func refusals(at Finding, who string, err error) (found []Finding) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			found = append(found, refusals(at, who, err)...)
		}
		return found
	}
	if err == nil {
		return nil
	}
	problem, remedy := err.Error(), "correct it"
	if i := strings.LastIndex(problem, ": "); i >= 0 {
		problem, remedy = problem[:i], problem[i+2:]
	}
	if !strings.HasSuffix(remedy, "?") {
		remedy += "."
	}
	at.Problem, at.Remedy = who+" will refuse this: "+problem+".", string(unicode.ToUpper(rune(remedy[0])))+remedy[1:]
	return []Finding{at}
}
