package plan

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// conditions names the conditions that a plan uses, and adds those that the
// template lacks.
type conditions struct {
	template *template.Template
	added    []Condition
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
	for _, f := range c.template.Section("Conditions").Entries() {
		if f.Value.Equal(test) && !c.template.FromLoop("Conditions", f.Key) {
			return f.Key
		}
	}
	if i := slices.IndexFunc(c.added, func(added Condition) bool { return added.Value.Equal(test) }); i >= 0 {
		return c.added[i].Name
	}

	var words []string
	for _, set := range sets {
		words = append(words, set.Words())
	}
	name := conditionID(strings.Join(words, " or "))
	for c.isTaken(name) {
		name += takenSuffix
	}
	c.added = append(c.added, Condition{Name: name, Value: test})
	return name
}

func (c *conditions) isTaken(name string) bool {
	return c.template.Section("Conditions").Get(name) != nil ||
		slices.ContainsFunc(c.added, func(added Condition) bool { return added.Name == name })
}
