package template

import (
	"strconv"
	"strings"
)

// Find returns all that may be at a path of keys under n. It looks into every
// item of a list, on the way and at the end; an empty list counts as Null.
func (t *Template) Find(n *Node, path ...string) []Choice {
	return t.FindGiven(nil, n, path...)
}

// FindGiven returns those of [Template.Find]'s choices that can occur under
// some assumptions.
func (t *Template) FindGiven(when Assumptions, n *Node, path ...string) []Choice {
	return t.find(nil, Choice{When: when}, n, path)
}

// FindBelow is [Template.FindGiven] for a path under another choice.
func (t *Template) FindBelow(above Choice, path ...string) []Choice {
	return t.find(nil, above, above.Node, path)
}

func (t *Template) find(found []Choice, above Choice, n *Node, path []string) []Choice {
	for _, c := range t.follow(nil, above, t.Resolve(n)) {
		switch {
		case c.Kind == List && len(c.Items) > 0:
			for _, item := range c.Items {
				found = t.find(found, c, item, path)
			}
			continue
		case c.Kind == List:
			c.Node = &Node{Line: c.Line}
		case len(path) == 0 || c.Kind == Opaque:
		case !Known(c.Text) || c.Get(path[0]) == nil && c.Get(transformKey) != nil:
			c.Node = &Node{Kind: Opaque, Line: c.Line}
		default:
			found = t.find(found, c, c.Get(path[0]), path[1:])
			continue
		}
		found = append(found, c)
	}
	return found
}

// ResolveGiven returns those of [Template.Resolve]'s choices that can occur
// under some assumptions.
func (t *Template) ResolveGiven(when Assumptions, n *Node) []Choice {
	return t.follow(nil, Choice{When: when}, t.Resolve(n))
}

// ResolveBelow is [Template.ResolveGiven] for an item or a field of another choice.
func (t *Template) ResolveBelow(above Choice, n *Node) []Choice {
	return t.follow(nil, above, t.Resolve(n))
}

// Resolve returns all that n may be. Fn::If gives both branches, and a parameter
// gives its default and allowed values.
func (t *Template) Resolve(n *Node) []Choice {
	if n == nil {
		return only(absent)
	}
	t.work.onValue = 0
	choices := t.resolve(n)
	steps := 0
	for _, c := range choices {
		if c.Node != n {
			steps += len(c.Text) / bytesPerStep
		}
	}
	if !t.work.spend(steps) {
		return only(&Node{Kind: Opaque, Line: n.Line})
	}
	return choices
}

// absent is the value of a key that is not there.
var absent = &Node{}

func (t *Template) resolve(n *Node) []Choice {
	name, argument := n.function()
	switch {
	case !t.work.spend(1) || strings.Contains(n.Text, "{{resolve:"):
		return unknown(n.Line)
	case name == "":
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
		return only(scalar(Placeholder(argument.Text), line))
	case name == "Fn::GetAtt" && len(args) == 2 && args[0].Kind == Scalar && args[1].Kind == Scalar:
		return only(scalar(Placeholder(args[0].Text+"."+args[1].Text), line))
	case name == "Fn::If" && len(args) == 3:
		return t.branches(args, line)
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
		return t.resolve(argument)
	case name == transformKey:
		return only(&Node{Kind: Opaque, Line: line})
	}
	return nil
}

func (t *Template) branches(args []*Node, line int) []Choice {
	var both []Choice
	for i, holds := range []bool{true, false} {
		both = t.follow(both, Choice{When: t.assume(conditionIs(args[0].Text, holds))}, t.resolve(args[1+i]))
	}
	if len(both) > MaxChoices {
		return only(&Node{Kind: Opaque, Line: line})
	}
	return both
}

func (t *Template) selectItem(index, list *Node, line int) []Choice {
	indexes := t.resolve(index)
	return t.flatMap(t.resolve(list), func(list Choice) []Choice {
		return t.flatMap(indexes, func(index Choice) []Choice {
			if i, err := strconv.Atoi(index.Text); err == nil && i >= 0 && i < len(list.Items) {
				return t.resolve(list.Items[i])
			}
			return unknown(line)
		})
	})
}

func only(n *Node) []Choice { return []Choice{{Node: n}} }

func unknown(line int) []Choice { return only(scalar(Unknown, line)) }
