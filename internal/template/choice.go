package template

import (
	"cmp"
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
	// DefaultOf names a parameter whose default was taken, though it has no allowed
	// values and so may be anything.
	DefaultOf string
}

// Known reports whether text has no placeholder.
func Known(text string) bool {
	return !strings.Contains(text, "${")
}

// Target returns the resource that text is wholly a reference to, if any, and
// the attribute.
func (t *Template) Target(text string) (r *Resource, attribute string) {
	if name, ok := placeholderName(text); ok {
		return t.named(name)
	}
	return nil, ""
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

func placeholderName(text string) (string, bool) {
	name, opens := strings.CutPrefix(text, "${")
	name, closes := strings.CutSuffix(name, "}")
	return name, opens && closes && !strings.Contains(name, "}")
}

// after returns the choice as it is once another is made, or false if the two
// exclude each other.
func (c Choice) after(first Choice) (Choice, bool) {
	when, ok := first.When.And(c.When)
	return Choice{c.Node, when, cmp.Or(first.DefaultOf, c.DefaultOf)}, ok
}
