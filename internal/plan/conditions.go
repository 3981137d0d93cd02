package plan

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// conditions names the conditions that a plan uses, and adds those that the
// template lacks.
type conditions struct {
	template   *template.Template
	added      []Condition
	addedNames map[string]bool
	// byText holds the template's conditions and the added ones, by their JSON. It is
	// nil until it is asked for.
	byText map[string][]Condition
}

// nameOf returns a condition that holds if any of the sets of assumptions does, or
// "" if one always holds.
func (c *conditions) nameOf(sets ...template.Assumptions) string {
	if slices.ContainsFunc(sets, func(set template.Assumptions) bool { return len(set) == 0 }) {
		return ""
	}
	test := c.template.Test(sets...)
	if name := test.Get("Condition").String(); name != "" {
		return name
	}
	if c.byText == nil {
		c.indexTemplate()
	}
	for _, known := range c.byText[textOf(test)] {
		if known.Value.Equal(test) {
			return known.Name
		}
	}

	var words []string
	for _, set := range sets {
		words = append(words, set.Words())
	}
	name := conditionID(strings.Join(words, " or "))
	for c.isTaken(name) {
		name += takenSuffix
	}
	condition := Condition{Name: name, Value: test}
	c.added = append(c.added, condition)
	c.addedNames[name] = true
	c.index(condition)
	return name
}

func (c *conditions) indexTemplate() {
	c.addedNames = map[string]bool{}
	c.byText = map[string][]Condition{}
	for _, f := range c.template.Section("Conditions").Entries() {
		if !c.template.FromLoop("Conditions", f.Key) {
			c.index(Condition{Name: f.Key, Value: f.Value})
		}
	}
}

func (c *conditions) index(condition Condition) {
	text := textOf(condition.Value)
	c.byText[text] = append(c.byText[text], condition)
}

func (c *conditions) isTaken(name string) bool {
	return c.template.Section("Conditions").Get(name) != nil || c.addedNames[name]
}

func textOf(n *template.Node) string {
	text, _ := n.MarshalJSON() // It never fails.
	return string(text)
}
