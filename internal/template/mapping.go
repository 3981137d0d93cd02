package template

import (
	"cmp"
	"slices"
	"strings"
)

// findInMap resolves an Fn::FindInMap.
func (t *Template) findInMap(args []*Node, line int) []Choice {
	found := only(absent)
	if mappings := t.root.Get("Mappings"); mappings != nil {
		found = only(mappings)
	}
	defaultValue := args[len(args)-1].Get("DefaultValue")
	expanding := t.ExpandingOnly(nil) // Every value of a key matters.
	for _, argument := range args[:3] {
		keys := expanding.resolve(argument)
		found = t.flatMap(found, func(level Choice) []Choice {
			var entries []Choice
			for _, key := range keys {
				entries = append(entries, t.entries(level.Node, key, defaultValue != nil)...)
			}
			return entries
		})
	}

	fallback := unknown(line)
	if defaultValue != nil {
		fallback = t.resolve(defaultValue)
	}
	return t.flatMap(found, func(c Choice) []Choice {
		t.work.spend(len(c.Items))
		// Mappings hold only text and lists of text. A function there could loop.
		if c.Kind == Scalar || c.Kind == List && !slices.ContainsFunc(c.Items, func(n *Node) bool { return n.Kind != Scalar }) {
			return only(c.Node)
		}
		return fallback
	})
}

// entries returns what a mapping may hold under a key. A key that may have any
// value may be each key of the mapping and, if there is a default, any other.
func (t *Template) entries(mapping *Node, key Choice, hasDefault bool) []Choice {
	name := key.Text
	if len(key.Guessed) > 0 {
		name = "key of " + key.Guessed.Words()
		if guess := key.Guessed.facts()[0]; len(key.Guessed) == 1 && guess.value == key.Text {
			name = guess.name // The key is the parameter itself.
		}
	}
	isOpen := len(key.Guessed) > 0 || !Known(key.Text) && !strings.Contains(key.Text, Unknown)
	if !isOpen || len(mapping.Fields) == 0 || len(mapping.Fields) > MaxChoices {
		key.Node = cmp.Or(mapping.Get(key.Text), absent)
		return []Choice{key}
	}
	var choices []Choice
	var keys []string
	for _, f := range mapping.Fields {
		keys = append(keys, f.Key)
		choices = append(choices, Choice{Node: f.Value, When: t.assume(fact{name, f.Key})})
	}
	if hasDefault {
		choices = append(choices, Choice{Node: absent, When: t.assume(isNoneOf(name, keys))})
	}
	t.work.spend(len(choices))
	return t.follow(nil, Choice{When: key.When}, choices)
}
