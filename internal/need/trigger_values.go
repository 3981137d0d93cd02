package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// valueTest is a clause about each choice of the value at a path.
type valueTest struct {
	path, predicate string
	holds           func(template.Choice) bool
	// exact lists the values for which it holds, if there are only a few.
	exact []string
	// matters tells the values of a parameter that can change the outcome. If it is
	// nil, any can, and nothing is known of text that has a placeholder.
	matters func(value string) bool
	// rare is true if a value that the template does not show is taken not to pass.
	rare bool
}

func isEmpty(value string) bool { return value == "" }

func with(path string) clause {
	holds := func(c template.Choice) bool { return !c.IsEmpty() }
	return clause{"with " + path, valueTest{path: path, predicate: "is set", holds: holds, matters: isEmpty}.test}
}

func without(path string) clause {
	return clause{"without " + path, valueTest{
		path: path, predicate: "is not set", holds: template.Choice.IsEmpty, exact: []string{""}, matters: isEmpty, rare: true,
	}.test}
}

// is ignores case, so that true, True and "true" are alike.
func is(path string, values ...string) clause {
	either := strings.Join(values, " or ")
	holds := func(c template.Choice) bool {
		return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, c.Text) })
	}
	return clause{"with " + path + " " + either, valueTest{path: path, predicate: "is " + either, holds: holds, exact: values}.test}
}

// isNot holds for a value that is present and different.
func isNot(path, value string) clause {
	holds := func(c template.Choice) bool { return !c.IsEmpty() && c.Text != value }
	return clause{"with " + path + " other than " + value, valueTest{path: path, predicate: "is not " + value, holds: holds}.test}
}

func contains(path, part string) clause {
	holds := func(c template.Choice) bool { return strings.Contains(c.Text, part) }
	matters := func(value string) bool { return strings.Contains(value, part) }
	return clause{"with " + part + " in " + path, valueTest{path: path, predicate: "contains " + part, holds: holds, matters: matters, rare: true}.test}
}

func (v valueTest) test(t *template.Template, r *template.Resource) answer {
	var got answer
	alwaysHolds := true
	for _, c := range choicesAt(t.ExpandingOnly(v.matters), r, v.path) {
		ofChoice := v.testChoice(t, c)
		got = got.or(ofChoice)
		alwaysHolds = alwaysHolds && ofChoice.verdict == yes && len(c.Guessed) == 0
	}
	if alwaysHolds && got.verdict == yes {
		got.when = []template.Assumptions{r.When}
	}
	return got
}

func (v valueTest) testChoice(t *template.Template, c template.Choice) answer {
	unknown := c.Kind == template.Opaque || v.matters == nil && !template.Known(c.Text)
	if !unknown && v.holds(c) {
		return v.whenItHolds(t, c)
	}
	// A parameter need not keep the value that was guessed for it.
	if !unknown && (len(c.Guessed) == 0 || v.rare) {
		return answer{}
	}
	got := answer{verdict: maybe, unknown: v.path, predicate: v.predicate}
	if name := t.Parameter(c); name != "" {
		got.unknown = "parameter " + name
	}
	return got
}

// whenItHolds says at which deploys the test holds, given a choice for which it does.
func (v valueTest) whenItHolds(t *template.Template, c template.Choice) answer {
	got := answer{verdict: yes}
	parameter := template.Placeholder(t.Parameter(c))
	guess, isGuessed := c.Guessed[parameter]
	switch {
	case v.exact != nil && isGuessed && len(c.Guessed) == 1 && guess == c.Text:
		// The value is the parameter itself, so each value that passes will do.
		for _, value := range append([]string{guess}, v.exact...) {
			if when, ok := c.When.And(template.Assumptions{parameter: value}); ok {
				got.when = append(got.when, when)
			}
		}
	case t.KnowsNow(c.Guessed) && (v.exact != nil || !t.HoldsNow(c.Guessed)):
		got.when = []template.Assumptions{c.Given()}
	default:
		// Many other values would pass too, and no condition can list them.
		got.when = []template.Assumptions{c.When}
		got.guessed = t.Parameter(c) != "" || c.Text == template.Unknown
	}
	return got
}

func choicesAt(t *template.Template, r *template.Resource, path string) []template.Choice {
	head, tail, wild := strings.Cut(path, ".*.")
	choices := t.Items(r, strings.Split(head, ".")...)
	if !wild {
		return choices
	}
	var below []template.Choice
	for _, c := range choices {
		for _, f := range c.Fields {
			below = append(below, t.FindBelow(c, append([]string{f.Key}, strings.Split(tail, ".")...)...)...)
		}
	}
	return below
}
