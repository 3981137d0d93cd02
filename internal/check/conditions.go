package check

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// verdict is whether a condition can hold for a resource.
type verdict int

const (
	no    verdict = iota
	maybe         // a value cannot be known
	yes           // it holds for at least one choice of values
)

// condition is a test of a resource's properties, and how to say that it holds.
// A path is keys joined by dots; "*" is every key, and lists are looked into.
type condition struct {
	text string
	test func(*template.Template, *template.Resource) verdict
}

var always = condition{test: func(*template.Template, *template.Resource) verdict { return yes }}

func with(path string) condition {
	return at(path, "with "+path, func(_ *template.Template, c template.Choice) verdict { return holds(!empty(c)) })
}

func without(path string) condition {
	return at(path, "without "+path, func(_ *template.Template, c template.Choice) verdict { return holds(empty(c)) })
}

// is ignores case, so that true, True and "true" are alike.
func is(path string, values ...string) condition {
	return at(path, "with "+path+" "+strings.Join(values, " or "), func(_ *template.Template, c template.Choice) verdict {
		if !template.Known(c.Text) {
			return maybe
		}
		return holds(slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, c.Text) }))
	})
}

// isNot holds for a value that is present and different.
func isNot(path, value string) condition {
	return at(path, "with "+path+" other than "+value, func(_ *template.Template, c template.Choice) verdict {
		if !template.Known(c.Text) {
			return maybe
		}
		return holds(!empty(c) && c.Text != value)
	})
}

// arnOf holds for an ARN of a service, or a reference to a resource of a type.
func arnOf(path, service, resourceType string) condition {
	return at(path, "with an ARN of "+service+" in "+path, func(t *template.Template, c template.Choice) verdict {
		if r, _ := t.Target(c.Text); r != nil {
			return holds(r.Type == resourceType)
		}
		if strings.HasPrefix(c.Text, "${") {
			return maybe
		}
		return holds(strings.Contains(c.Text, ":"+service+":"))
	})
}

// through holds if a property refers to a resource that meets the condition.
func through(path string, inner condition) condition {
	return at(path, "whose "+path+" is a resource "+inner.text, func(t *template.Template, c template.Choice) verdict {
		if r, _ := t.Target(c.Text); r != nil {
			return inner.test(t, r)
		}
		return no
	})
}

// global holds if SAM's Globals has a value.
func global(section, key string) condition {
	return condition{"with Globals." + section + "." + key, func(t *template.Template, _ *template.Resource) verdict {
		return holds(t.Global(section, key) != nil)
	}}
}

func both(a, b condition) condition {
	return condition{a.text + " and " + b.text, func(t *template.Template, r *template.Resource) verdict {
		return min(a.test(t, r), b.test(t, r))
	}}
}

func never(c condition) condition {
	return condition{"not " + c.text, func(t *template.Template, r *template.Resource) verdict { return yes - c.test(t, r) }}
}

func at(path, text string, test func(*template.Template, template.Choice) verdict) condition {
	head, tail, wild := strings.Cut(path, ".*.")
	return condition{text, func(t *template.Template, r *template.Resource) verdict {
		choices := t.Find(r.Properties, strings.Split(head, ".")...)
		if wild {
			var below []template.Choice
			for _, c := range choices {
				for _, f := range c.Fields {
					below = append(below, t.Find(f.Value, strings.Split(tail, ".")...)...)
				}
			}
			choices = below
		}

		best := no
		for _, c := range choices {
			if c.Kind == template.Opaque {
				best = max(best, maybe)
			} else {
				best = max(best, test(t, c))
			}
		}
		return best
	}}
}

func empty(c template.Choice) bool { return c.Text == "" && len(c.Fields) == 0 }

func holds(b bool) verdict {
	if b {
		return yes
	}
	return no
}
