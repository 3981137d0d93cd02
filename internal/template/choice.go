package template

import (
	"maps"
	"strconv"
	"strings"
)

// Unknown stands for text that cannot be known and has no name. Other unknown
// text is ${Name} or ${Name.Attribute}, as in Fn::Sub, so equal placeholders
// stand for equal text.
const Unknown = "${?}"

// Choice is one thing that a value may be at deploy time. Its node is never nil
// and never a function, though its items and fields may be.
type Choice struct {
	*Node
	When Assumptions
}

// Known reports whether text has no placeholder.
func Known(text string) bool {
	return !strings.Contains(text, "${")
}

// Target returns the resource that text is wholly a reference to, if any, and
// the attribute.
func (t *Template) Target(text string) (r *Resource, attribute string) {
	name, opens := strings.CutPrefix(text, "${")
	name, closes := strings.CutSuffix(name, "}")
	if !opens || !closes || strings.Contains(name, "}") {
		return nil, ""
	}
	return t.named(name)
}

// named splits ID.Attribute. A Terraform address has dots of its own, and so has
// an output of a nested stack.
func (t *Template) named(name string) (r *Resource, attribute string) {
	for _, end := range []int{len(name), strings.LastIndex(name, "."), strings.Index(name, ".")} {
		if r := t.byID[name[:max(end, 0)]]; r != nil {
			return r, strings.TrimPrefix(name[len(r.ID):], ".")
		}
	}
	return nil, ""
}

func placeholder(name string) string { return "${" + name + "}" }

// Assumptions are the values of conditions and parameters that lead to a Choice.
type Assumptions map[string]string

func assumeCondition(name string, holds bool) Assumptions {
	return Assumptions{"condition " + name: strconv.FormatBool(holds)}
}

// And returns both sets together, or false if they contradict each other.
func (a Assumptions) And(b Assumptions) (Assumptions, bool) {
	if len(a) == 0 {
		return b, true
	}
	if len(b) == 0 {
		return a, true
	}
	both := maps.Clone(a)
	for name, value := range b {
		if other, ok := a[name]; ok && other != value {
			return nil, false
		}
		both[name] = value
	}
	return both, true
}

// Coincide reports whether one set includes the other. Only then do they surely
// hold together: conditions with different names may exclude each other.
func (a Assumptions) Coincide(b Assumptions) bool {
	both, ok := a.And(b)
	return ok && len(both) == max(len(a), len(b))
}

// Given returns the choices that can occur under more assumptions.
func Given(when Assumptions, choices []Choice) []Choice {
	if len(when) == 0 {
		return choices
	}
	var possible []Choice
	for _, c := range choices {
		if both, ok := when.And(c.When); ok {
			possible = append(possible, Choice{c.Node, both})
		}
	}
	return possible
}
