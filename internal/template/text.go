package template

import (
	"regexp"
	"strings"
)

var subVariable = regexp.MustCompile(`\$\{\s*([^!}\s][^}\s]*)\s*\}`)

func (t *Template) sub(format string, variables *Node, line int) []Choice {
	result := only(scalar("", line))
	resolved := map[string][]Choice{}
	end := 0
	for _, m := range subVariable.FindAllStringSubmatchIndex(format, -1) {
		name := format[m[2]:m[3]]
		if resolved[name] == nil {
			if value := variables.Get(name); value != nil {
				resolved[name] = t.resolve(value)
			} else {
				resolved[name] = t.lookUp(name, line)
			}
		}
		result = t.concat(result, format[end:m[0]], resolved[name])
		end = m[1]
	}
	return t.concat(result, format[end:], only(scalar("", line)))
}

func (t *Template) join(separator string, list *Node, line int) []Choice {
	return t.flatMap(t.resolve(list), func(list Choice) []Choice {
		if list.Kind != List {
			return unknown(line)
		}
		result := only(&Node{Line: line})
		for _, item := range list.Items {
			result = t.concat(result, separator, t.resolve(item))
		}
		return result
	})
}

// concat appends a separator and a tail to each head. A Null is left out with
// its separator, as Fn::Join leaves out AWS::NoValue.
func (t *Template) concat(heads []Choice, separator string, tails []Choice) []Choice {
	return t.flatMap(heads, func(head Choice) []Choice {
		t.work.spend(len(tails) / 8) // Most tails of a parameter that recurs are passed over.
		var joined []Choice
		for _, tail := range tails {
			if !head.When.Allows(tail.When) || !head.Guessed.Allows(tail.Guessed) {
				continue
			}
			text := tail.Text
			if tail.Kind != Scalar {
				text = Unknown
			}
			if head.Kind != Null {
				text = head.Text + separator + text
			}
			switch {
			case len(text) > maxText || !t.work.spend(1+len(text)/copiedPerStep):
				return nil
			case tail.Kind == Null:
				tail.Node = head.Node
			case strings.Contains(text, "{{resolve:"):
				tail.Node = scalar(Unknown, head.Line)
			default:
				tail.Node = scalar(text, head.Line)
			}
			joined = append(joined, tail)
		}
		return joined
	})
}

func (t *Template) split(separator string, source *Node, line int) []Choice {
	return t.flatMap(t.resolve(source), func(c Choice) []Choice {
		if c.Kind != Scalar || !Known(c.Text) || separator == "" {
			return unknown(line)
		}
		return only(t.splitText(c.Text, separator, line))
	})
}

func (t *Template) splitText(text, separator string, line int) *Node {
	if !t.work.spend(len(text)/bytesPerStep + strings.Count(text, separator)) {
		return scalar(Unknown, line)
	}
	list := &Node{Kind: List, Line: line}
	for part := range strings.SplitSeq(text, separator) {
		list.Items = append(list.Items, scalar(part, line))
	}
	return list
}

// IsText reports whether n can only be text, or a list of it: a scalar, or a
// function that holds no mapping of the author's.
func (n *Node) IsText() bool {
	switch name, _ := n.function(); name {
	case "":
		return n != nil && n.Kind == Scalar
	case "Fn::If", "Fn::Select", "Fn::ToJsonString":
		return false
	}
	return true
}
