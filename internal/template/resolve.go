package template

import (
	"slices"
	"strconv"
	"strings"
)

// maxChoices bounds the work on one value. Past it, the value is unknown.
const maxChoices = 64

// Find returns all that may be at a path of keys under n. It looks into every
// item of a list, on the way and at the end; an empty list counts as Null.
func (t *Template) Find(n *Node, path ...string) []Choice {
	var found []Choice
	for _, c := range t.Resolve(n) {
		var below []Choice
		switch {
		case c.Kind == List && len(c.Items) > 0:
			for _, item := range c.Items {
				below = append(below, t.Find(item, path...)...)
			}
		case c.Kind == List:
			below = only(&Node{Line: c.Line})
		case len(path) == 0 || c.Kind == Opaque:
			below = only(c.Node)
		case !Known(c.Text) || c.Get(path[0]) == nil && c.Get(transformKey) != nil:
			below = only(&Node{Kind: Opaque, Line: c.Line})
		default:
			below = t.Find(c.Get(path[0]), path[1:]...)
		}
		found = append(found, Given(c.When, below)...)
	}
	return found
}

// Resolve returns all that n may be. Fn::If gives both branches, and a parameter
// gives its default and allowed values.
func (t *Template) Resolve(n *Node) []Choice {
	if n == nil {
		return only(&Node{})
	}
	name, argument := n.function()
	if name == "" {
		if strings.Contains(n.Text, "{{resolve:") {
			return unknown(n.Line)
		}
		return only(n)
	}
	choices := t.call(name, argument, n.Line)
	if len(choices) == 0 {
		return unknown(n.Line)
	}
	return choices
}

// call returns no choice for a function that is unknown or malformed.
func (t *Template) call(name string, argument *Node, line int) []Choice {
	args := argument.Elements()
	switch {
	case name == "Ref" && argument.Kind == Scalar:
		return t.lookUp(argument.Text, line)
	case name == "Fn::GetAtt" && argument.Kind == Scalar:
		return only(scalar(placeholder(argument.Text), line))
	case name == "Fn::GetAtt" && len(args) == 2 && args[0].Kind == Scalar && args[1].Kind == Scalar:
		return only(scalar(placeholder(args[0].Text+"."+args[1].Text), line))
	case name == "Fn::If" && len(args) == 3:
		return slices.Concat(
			Given(assumeCondition(args[0].Text, true), t.Resolve(args[1])),
			Given(assumeCondition(args[0].Text, false), t.Resolve(args[2])))
	case name == "Fn::Sub" && len(args) > 0 && args[0].Kind == Scalar:
		return t.sub(args[0].Text, args[len(args)-1], line)
	case name == "Fn::Join" && len(args) == 2:
		return t.join(args[0].Text, args[1], line)
	case name == "Fn::Split" && len(args) == 2:
		return t.split(args[0].Text, args[1], line)
	case name == "Fn::Select" && len(args) == 2:
		return t.selectItem(args[0], args[1], line)
	case name == "Fn::FindInMap" && len(args) >= 3:
		return t.findInMap(args, line)
	case name == "Fn::ToJsonString":
		return t.Resolve(argument)
	case name == transformKey:
		return only(&Node{Kind: Opaque, Line: line})
	}
	return nil
}

// lookUp resolves a name in a Ref or an Fn::Sub.
func (t *Template) lookUp(name string, line int) []Choice {
	if name == "AWS::NoValue" {
		return only(&Node{Line: line})
	}
	parameter := t.root.Get("Parameters", name)
	kind := parameter.Get("Type").String()
	allowed, fallback := parameter.Get("AllowedValues").Elements(), parameter.Get("Default").Elements()
	// The default of an SSM parameter is a name to look up, not the value.
	if n := len(allowed) + len(fallback); n == 0 || n > maxChoices || strings.HasPrefix(kind, "AWS::SSM::Parameter::Value") {
		return only(scalar(placeholder(name), line))
	}

	var values []string
	for _, value := range slices.Concat(fallback, allowed) {
		if !slices.Contains(values, value.Text) {
			values = append(values, value.Text)
		}
	}
	var choices []Choice
	for _, value := range values {
		c := Choice{Node: scalar(value, line)}
		if kind == "CommaDelimitedList" || strings.HasPrefix(kind, "List<") {
			c.Node = splitText(value, ",", line)
			for _, item := range c.Items {
				item.Text = strings.TrimSpace(item.Text)
			}
		}
		if len(values) > 1 {
			c.When = Assumptions{placeholder(name): value}
		}
		choices = append(choices, c)
	}
	return choices
}

func (t *Template) selectItem(index, list *Node, line int) []Choice {
	indexes := t.Resolve(index)
	return flatMap(t.Resolve(list), func(list Choice) []Choice {
		return flatMap(indexes, func(index Choice) []Choice {
			if i, err := strconv.Atoi(index.Text); err == nil && i >= 0 && i < len(list.Items) {
				return t.Resolve(list.Items[i])
			}
			return unknown(line)
		})
	})
}

// findInMap takes a key that cannot be known to be any key of the mapping.
func (t *Template) findInMap(args []*Node, line int) []Choice {
	found := t.Resolve(nil)
	if mappings := t.root.Get("Mappings"); mappings != nil {
		found = only(mappings)
	}
	for _, argument := range args[:3] {
		keys := t.Resolve(argument)
		found = flatMap(found, func(level Choice) []Choice {
			return flatMap(keys, func(key Choice) []Choice { return entries(level.Node, key.Text) })
		})
	}

	fallback := unknown(line)
	if value := args[len(args)-1].Get("DefaultValue"); value != nil {
		fallback = t.Resolve(value)
	}
	return flatMap(found, func(c Choice) []Choice {
		// Mappings hold only text and lists of text. A function there could loop.
		if c.Kind == Scalar || c.Kind == List && !slices.ContainsFunc(c.Items, func(n *Node) bool { return n.Kind != Scalar }) {
			return only(c.Node)
		}
		return fallback
	})
}

func entries(mapping *Node, key string) []Choice {
	if value := mapping.Get(key); value != nil {
		return only(value)
	}
	if Known(key) || strings.Contains(key, Unknown) || len(mapping.Fields) == 0 || len(mapping.Fields) > maxChoices {
		return only(&Node{})
	}
	var choices []Choice
	for _, f := range mapping.Fields {
		choices = append(choices, Choice{f.Value, Assumptions{key: f.Key}})
	}
	return choices
}

// flatMap replaces each choice with those that follow from it. It gives none if
// there would be too many.
func flatMap(choices []Choice, next func(Choice) []Choice) []Choice {
	var all []Choice
	for _, c := range choices {
		following := next(c)
		if all = append(all, Given(c.When, following)...); len(following) == 0 || len(all) > maxChoices {
			return nil
		}
	}
	return all
}

func only(n *Node) []Choice { return []Choice{{Node: n}} }

func unknown(line int) []Choice { return only(scalar(Unknown, line)) }
