package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// verdict is whether a clause can hold for a resource.
type verdict int

const (
	no    verdict = iota
	maybe         // a value cannot be known
	yes           // it holds for at least one choice of values
)

// answer is a verdict and, for a maybe, what it turns on: "parameter Kind" and
// "is SPOT". The predicate may be empty.
type answer struct {
	verdict            verdict
	unknown, predicate string
}

// clause is a test of a resource's properties, and how to say that it holds.
// A path is keys joined by dots; "*" is every key, and lists are looked into.
type clause struct {
	text string
	test func(*template.Template, *template.Resource) answer
}

var always = clause{test: func(*template.Template, *template.Resource) answer { return answer{verdict: yes} }}

func with(path string) clause {
	return at(path, "with "+path, "is set", func(_ *template.Template, c template.Choice) verdict {
		return orByDefault(c, !c.IsEmpty())
	})
}

func without(path string) clause {
	return at(path, "without "+path, "is not set", func(_ *template.Template, c template.Choice) verdict { return holds(c.IsEmpty()) })
}

// is ignores case, so that true, True and "true" are alike.
func is(path string, values ...string) clause {
	either := strings.Join(values, " or ")
	return at(path, "with "+path+" "+either, "is "+either, func(_ *template.Template, c template.Choice) verdict {
		if !template.Known(c.Text) {
			return maybe
		}
		return orByDefault(c, slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, c.Text) }))
	})
}

// contains holds only for what the template shows. It is for rare values, which
// a value from elsewhere is taken not to be.
func contains(path, part string) clause {
	return at(path, "with "+part+" in "+path, "contains "+part, func(_ *template.Template, c template.Choice) verdict {
		return holds(strings.Contains(c.Text, part))
	})
}

// several holds for a list that can have more than one item.
func several(path string) clause {
	return clause{"with several " + path, func(t *template.Template, r *template.Resource) answer {
		return answer{verdict: holds(len(choicesAt(t, r, path)) > 1)}
	}}
}

// isNot holds for a value that is present and different.
func isNot(path, value string) clause {
	return at(path, "with "+path+" other than "+value, "is not "+value, func(_ *template.Template, c template.Choice) verdict {
		if !template.Known(c.Text) {
			return maybe
		}
		return orByDefault(c, !c.IsEmpty() && c.Text != value)
	})
}

// refersTo holds if a property refers to a resource of a type that meets a clause.
func refersTo(path, resourceType string, inner clause) clause {
	return clause{strings.TrimSpace("with " + path + " set to an " + resourceType + " " + inner.text), func(t *template.Template, r *template.Resource) answer {
		var best answer
		for _, c := range choicesAt(t, r, path) {
			if target, _ := t.Target(c.Text); target != nil && target.Type == resourceType {
				best = better(best, inner.test(t, target))
			}
		}
		return best
	}}
}

// global holds if SAM's Globals has a value.
func global(section, key string) clause {
	return clause{"with Globals." + section + "." + key, func(t *template.Template, _ *template.Resource) answer {
		return answer{verdict: holds(t.Global(section, key) != nil)}
	}}
}

func both(a, b clause) clause {
	return clause{a.text + " and " + b.text, func(t *template.Template, r *template.Resource) answer {
		first, second := a.test(t, r), b.test(t, r)
		if second.verdict < first.verdict {
			return second
		}
		return first
	}}
}

func not(c clause) clause {
	return clause{"not " + c.text, func(t *template.Template, r *template.Resource) answer {
		got := c.test(t, r)
		return answer{verdict: yes - got.verdict, unknown: got.unknown}
	}}
}

// at tests each choice of the value at a path.
func at(path, text, predicate string, test func(*template.Template, template.Choice) verdict) clause {
	return clause{text, func(t *template.Template, r *template.Resource) answer {
		var best answer
		for _, c := range choicesAt(t, r, path) {
			got := answer{maybe, path, predicate}
			if c.Kind != template.Opaque {
				got.verdict = test(t, c)
			}
			if name := t.Parameter(c); name != "" {
				got.unknown = "parameter " + name
			}
			best = better(best, got)
		}
		return best
	}}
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
			below = append(below, t.Find(f.Value, strings.Split(tail, ".")...)...)
		}
	}
	return below
}

func better(a, b answer) answer {
	if b.verdict > a.verdict {
		return b
	}
	return a
}

// orByDefault is holds, but for a parameter that need not keep its default.
func orByDefault(c template.Choice, b bool) verdict {
	if !b && c.DefaultOf != "" {
		return maybe
	}
	return holds(b)
}

func holds(b bool) verdict {
	if b {
		return yes
	}
	return no
}
