package template

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	// Version 4 refuses the common !Join [-, [a, b]], which libyaml accepts.
	"go.yaml.in/yaml/v3"
)

var errorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

func parseYAML(text []byte) (*Node, error) {
	documents, err := decodeYAML(text)
	if err != nil {
		return nil, locate(text, err)
	}
	var root *Node
	for _, document := range documents {
		c := converter{anchors: map[*yaml.Node]*anchor{}}
		n, err := c.convert(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case n.Kind == Null:
		case root != nil:
			return nil, &Error{document.Line, "a second YAML document starts here: keep one template in a file"}
		default:
			root = n
		}
	}
	return root, nil
}

func decodeYAML(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// locate finds the line of a syntax error: the first by which the text fails in
// that way. The library gives only the start of the enclosing block, which for
// a resource is the top of Resources.
func locate(text []byte, err error) error {
	ends := []int{0}
	for line := range bytes.Lines(text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	line := sort.Search(len(ends), func(i int) bool {
		_, partial := decodeYAML(text[:ends[i]])
		return partial != nil && partial.Error() == err.Error()
	})
	return syntaxError(text, line, errorPrefix.ReplaceAllString(err.Error(), ""))
}

// converter turns YAML's nodes into ours. An alias shares its anchor's node, but
// counts in full towards the limits, since readers walk it in full.
type converter struct {
	anchors map[*yaml.Node]*anchor
	size    budget
	deepest int
}

type anchor struct {
	node         *Node
	size, height int
}

func (c *converter) convert(y *yaml.Node, depth int) (*Node, error) {
	if y.Kind == yaml.AliasNode {
		a := c.anchors[y.Alias]
		if a == nil {
			return nil, &Error{y.Line, fmt.Sprintf("the alias *%s is inside its own anchor: remove it", y.Value)}
		}
		return a.node, c.grow(a.size, depth+a.height, y.Line)
	}
	if y.Anchor == "" {
		return c.build(y, depth)
	}

	size, deepest := c.size, c.deepest
	c.deepest = depth
	n, err := c.build(y, depth)
	c.anchors[y] = &anchor{n, int(c.size - size), c.deepest - depth}
	c.deepest = max(c.deepest, deepest)
	return n, err
}

func (c *converter) grow(size, depth, line int) error {
	if c.deepest = max(c.deepest, depth); depth > maxDepth {
		return tooDeep(line)
	}
	return c.size.spend(size, line)
}

func (c *converter) build(y *yaml.Node, depth int) (*Node, error) {
	if err := c.grow(nodeSize+len(y.Value), depth, y.Line); err != nil {
		return nil, err
	}
	children := make([]*Node, len(y.Content))
	for i, child := range y.Content {
		var err error
		if children[i], err = c.convert(child, depth+1); err != nil {
			return nil, err
		}
	}

	n := &Node{Line: y.Line}
	switch {
	case y.Kind == yaml.SequenceNode:
		n.Kind, n.Items = List, children
	case y.Kind == yaml.MappingNode:
		n.Kind = Mapping
		if err := fill(n, children); err != nil {
			return nil, err
		}
	case y.Tag != "!!null":
		n.Kind, n.Text = Scalar, y.Value
	}
	return longForm(y.Tag, n), nil
}

// fill adds alternating keys and values to a mapping, whose own keys win over
// those merged in with "<<".
func fill(n *Node, pairs []*Node) error {
	var merged []*Node
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0].Text == "<<" {
			merged = append(merged, pair[1].Elements()...)
		} else if err := n.add(Field{pair[0].Text, pair[0].Line, pair[1]}); err != nil {
			return err
		}
	}
	for _, other := range merged {
		for _, f := range other.Fields {
			_ = n.add(f) // The earlier key wins.
		}
	}
	return nil
}

// longForm turns a short tag into its function. An unknown tag becomes an
// unknown function, whose value cannot be known.
func longForm(tag string, n *Node) *Node {
	name, local := strings.CutPrefix(tag, "!")
	if !local || name == "" || name[0] == '!' {
		return n
	}
	if name != "Ref" && name != "Condition" {
		name = "Fn::" + name
	}
	return &Node{Kind: Mapping, Line: n.Line, Fields: []Field{{name, n.Line, n}}}
}
