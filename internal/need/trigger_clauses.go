package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// clause is a test of a resource's properties, and how to say that it holds.
// A path is keys joined by dots; "*" is every key, and lists are looked into.
type clause struct {
	text string
	test func(*template.Template, *template.Resource) answer
}

// verdict is whether a clause can hold for a resource.
type verdict int

const (
	no    verdict = iota
	maybe         // a value cannot be known
	yes           // it holds for at least one choice of values
)

// answer is a verdict, with what it rests on.
type answer struct {
	verdict verdict
	// For a yes, when holds the assumptions under which the clause holds, of which
	// any one is enough. If guessed is true, it may fail to hold even then.
	when    []template.Assumptions
	guessed bool
	// For a maybe, these are as in "parameter Kind" and "is SPOT". The predicate may be empty.
	unknown, predicate string
}

// or returns the answer to whether either holds.
func (a answer) or(b answer) answer {
	switch {
	case a.verdict == yes && b.verdict == yes:
		return answer{verdict: yes, when: append(a.when, b.when...), guessed: a.guessed || b.guessed}
	case b.verdict > a.verdict:
		return b
	}
	return a
}

// yesIf answers yes, whenever the resource exists, or no.
func yesIf(holds bool, r *template.Resource) answer {
	if !holds {
		return answer{}
	}
	return answer{verdict: yes, when: []template.Assumptions{r.When}}
}

var always = clause{test: func(_ *template.Template, r *template.Resource) answer { return yesIf(true, r) }}

// several holds for a list that has more than one item.
func several(path string) clause {
	return clause{"with several " + path, func(t *template.Template, r *template.Resource) answer {
		items := slices.DeleteFunc(choicesAt(t, r, path), template.Choice.IsEmpty)
		items = items[:min(len(items), template.MaxChoices)]
		var got answer
		for i, first := range items {
			for _, second := range items[:i] {
				// Two choices of one item exclude each other.
				if when, ok := first.Given().And(second.Given()); ok {
					got = got.or(answer{verdict: yes, when: []template.Assumptions{when}})
				}
			}
		}
		got.when = t.Simplify(got.when)
		return got
	}}
}

// mayBeAbsent holds if it cannot be known whether a property is set at all.
func mayBeAbsent(path string) clause {
	return clause{"that may have no " + path, func(t *template.Template, r *template.Resource) answer {
		var got answer
		for _, c := range choicesAt(t, r, path) {
			if c.Kind == template.Opaque {
				got = got.or(answer{verdict: yes, when: []template.Assumptions{c.Given()}})
			}
		}
		return got
	}}
}

// refersTo holds if a property refers to a resource of a type that meets a clause.
func refersTo(path, resourceType string, inner clause) clause {
	text := strings.TrimSpace("with " + path + " set to an " + resourceType + " " + inner.text)
	return clause{text, func(t *template.Template, r *template.Resource) answer {
		var got answer
		for _, c := range choicesAt(t, r, path) {
			target, _ := t.Target(c.Text)
			if target == nil || target.Type != resourceType {
				continue
			}
			ofTarget := inner.test(t, target)
			for i, when := range ofTarget.when {
				ofTarget.when[i] = when.Without(target.When) // What is referred to exists.
			}
			got = got.or(ofTarget.and(answer{verdict: yes, when: []template.Assumptions{c.Given()}}))
		}
		return got
	}}
}

// global holds if SAM's Globals has a value.
func global(section, key string) clause {
	return clause{"with Globals." + section + "." + key, func(t *template.Template, r *template.Resource) answer {
		return yesIf(t.Global(section, key) != nil, r)
	}}
}

func both(a, b clause) clause {
	return clause{a.text + " and " + b.text, func(t *template.Template, r *template.Resource) answer {
		return a.test(t, r).and(b.test(t, r))
	}}
}

// and returns the answer to whether both hold.
func (a answer) and(b answer) answer {
	if b.verdict < a.verdict {
		return b
	}
	if a.verdict != yes {
		return a
	}
	got := answer{guessed: a.guessed || b.guessed}
	for _, first := range a.when[:min(len(a.when), template.MaxChoices)] {
		for _, second := range b.when[:min(len(b.when), template.MaxChoices)] {
			if when, ok := first.And(second); ok {
				got.verdict = yes
				got.when = append(got.when, when)
			}
		}
	}
	return got
}

// not holds only if the other clause can never hold.
func not(c clause) clause {
	text := "not " + c.text
	if rest, ok := strings.CutPrefix(c.text, "with "); ok {
		text = "without " + rest
	}
	return clause{text, func(t *template.Template, r *template.Resource) answer {
		got := c.test(t, r)
		if got.verdict == maybe {
			return answer{verdict: maybe, unknown: got.unknown}
		}
		return yesIf(got.verdict == no, r)
	}}
}
