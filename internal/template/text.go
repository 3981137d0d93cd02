package template

import (
	"regexp"
	"strings"
)

// maxText bounds the text that functions build. Past it, the text is unknown.
const maxText = 32 << 10

var subVariable = regexp.MustCompile(`\$\{\s*([^!}\s][^}\s]*)\s*\}`)

func (t *Template) sub(format string, variables *Node, line int) []Choice {
	result := only(scalar("", line))
	resolved := map[string][]Choice{}
	end := 0
	for _, m := range subVariable.FindAllStringSubmatchIndex(format, -1) {
		name := format[m[2]:m[3]]
		if resolved[name] == nil {
			if value := variables.Get(name); value != nil {
				resolved[name] = t.Resolve(value)
			} else {
				resolved[name] = t.lookUp(name, line)
			}
		}
		result = concat(result, format[end:m[0]], resolved[name])
		end = m[1]
	}
	return concat(result, format[end:], only(scalar("", line)))
}

func (t *Template) join(separator string, list *Node, line int) []Choice {
	return flatMap(t.Resolve(list), func(list Choice) []Choice {
		if list.Kind != List {
			return unknown(line)
		}
		result := only(&Node{Line: line})
		for _, item := range list.Items {
			result = concat(result, separator, t.Resolve(item))
		}
		return result
	})
}

// concat appends a separator and a tail to each head. A Null is left out with
// its separator, as Fn::Join leaves out AWS::NoValue.
func concat(heads []Choice, separator string, tails []Choice) []Choice {
	if len(heads)*len(tails) > maxChoices*maxChoices {
		return nil
	}
	return flatMap(heads, func(head Choice) []Choice {
		var joined []Choice
		for _, tail := range tails {
			text := tail.Text
			if tail.Kind != Scalar {
				text = Unknown
			}
			if head.Kind != Null {
				text = head.Text + separator + text
			}
			switch {
			case len(text) > maxText:
				return nil
			case tail.Kind == Null:
				joined = append(joined, Choice{head.Node, tail.When})
			case strings.Contains(text, "{{resolve:"):
				joined = append(joined, Choice{scalar(Unknown, head.Line), tail.When})
			default:
				joined = append(joined, Choice{scalar(text, head.Line), tail.When})
			}
		}
		return joined
	})
}

func (t *Template) split(separator string, source *Node, line int) []Choice {
	return flatMap(t.Resolve(source), func(c Choice) []Choice {
		if c.Kind != Scalar || !Known(c.Text) || separator == "" {
			return unknown(line)
		}
		return only(splitText(c.Text, separator, line))
	})
}

func splitText(text, separator string, line int) *Node {
	list := &Node{Kind: List, Line: line}
	for part := range strings.SplitSeq(text, separator) {
		list.Items = append(list.Items, scalar(part, line))
	}
	return list
}
