package fakecfn

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parse reads YAML or JSON into JSON's values, as a macro receives them.
func parse(source []byte) (map[string]any, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(source, &root); err != nil {
		return nil, err
	}
	return object(longForm(root.Content[0])), nil
}

// longForm turns YAML into JSON's values, and short tags into functions.
func longForm(n *yaml.Node) any {
	var value any = n.Value
	switch {
	case n.Kind == yaml.MappingNode:
		fields := map[string]any{}
		for pair := range slices.Chunk(n.Content, 2) {
			fields[pair[0].Value] = longForm(pair[1])
		}
		value = fields
	case n.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			items = append(items, longForm(item))
		}
		value = items
	case slices.Contains([]string{"!!int", "!!float", "!!bool"}, n.Tag) && json.Valid([]byte(n.Value)):
		value = json.RawMessage(n.Value)
	}
	switch name, tagged := strings.CutPrefix(n.Tag, "!"); {
	case !tagged || strings.HasPrefix(name, "!"):
		return value
	case name == "Ref" || name == "Condition":
		return map[string]any{name: value}
	default:
		return map[string]any{"Fn::" + name: value}
	}
}

// stringify returns a copy of a value in which every scalar is a string.
func stringify(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for key, field := range value {
			fields[key] = stringify(field)
		}
		return fields
	case []any:
		items := []any{}
		for _, item := range value {
			items = append(items, stringify(item))
		}
		return items
	}
	return fmt.Sprintf("%s", value)
}
