package terraform

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// node returns a JSON value, or nil if it is null or empty.
func node(value any) *template.Node {
	switch value := value.(type) {
	case []any:
		items := make([]*template.Node, len(value))
		for i := range value {
			items[i] = node(value[i])
		}
		return list(items)
	case object:
		var fields []template.Field
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, template.Field{Key: key, Value: node(value[key])})
		}
		return mapping(fields)
	}
	if value == nil || value == "" {
		return nil
	}
	return template.Text(fmt.Sprint(value))
}

// list leaves out the nil items, and returns nil if none is left.
func list(items []*template.Node) *template.Node {
	items = slices.DeleteFunc(items, func(n *template.Node) bool { return n == nil })
	if len(items) == 0 {
		return nil
	}
	return template.ListOf(items...)
}

// mapping leaves out the fields whose value is nil, and returns nil if none is left.
func mapping(fields []template.Field) *template.Node {
	fields = slices.DeleteFunc(fields, func(f template.Field) bool { return f.Value == nil })
	if len(fields) == 0 {
		return nil
	}
	return template.MappingOf(fields...)
}

// with returns a copy of a mapping, which may be nil, with a value at a path of keys.
func with(original, value *template.Node, path ...string) *template.Node {
	key := path[0]
	if len(path) > 1 {
		value = with(original.Get(key), value, path[1:]...)
	}
	others := slices.DeleteFunc(slices.Clone(original.Entries()), func(f template.Field) bool { return f.Key == key })
	return template.MappingOf(append(others, template.Field{Key: key, Value: value})...)
}

// target returns the address that a node made by [reference] refers to, or "".
func target(n *template.Node) string {
	if parts := n.Get("Fn::GetAtt").Elements(); len(parts) > 0 {
		return parts[0].Text
	}
	return n.Get("Ref").String()
}

// eachText visits every scalar in n.
func eachText(n *template.Node, visit func(*template.Node)) {
	if n.Kind == template.Scalar {
		visit(n)
	}
	for _, item := range n.Items {
		eachText(item, visit)
	}
	for _, f := range n.Fields {
		eachText(f.Value, visit)
	}
}
