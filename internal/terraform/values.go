package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// instance is a resource that is being translated.
type instance struct {
	*translator
	scope *scope
	index string
	// exists is true if the provider has filled in its computed arguments.
	exists bool
	// dependsOn holds the resources that its links refer to.
	dependsOn []*template.Node
}

// body is the inside of a resource or of a nested block.
type body struct {
	values, unknown object
	expressions     object // nil if the plan lacks them, as for a dynamic block
}

func (in *instance) properties(fields []field, b body) *template.Node {
	var properties []template.Field
	for _, f := range fields {
		if value := in.property(f, b); value != nil {
			key, inner, nested := strings.Cut(f.property, ".")
			if nested {
				value = template.MappingOf(template.Field{Key: inner, Value: value})
			}
			properties = append(properties, template.Field{Key: key, Value: value})
		}
	}
	return template.MappingOf(properties...)
}

// property returns nil for an argument that is not set.
func (in *instance) property(f field, b body) *template.Node {
	value, unknown, expression := b.values[f.argument], b.unknown[f.argument], b.expressions[f.argument]
	// A plan does not tell what the provider fills in from what is not yet known.
	if f.computed && expression == nil && b.expressions != nil && (unknown == true || in.exists && f.fields == nil) {
		return nil
	}
	if f.fields != nil {
		return in.blocks(f.fields, value, unknown, expression)
	}

	t := tracer{changes: in.changes, index: in.index}
	t.trace(in.scope, expression)
	if f.link && t.resource != nil {
		in.dependsOn = append(in.dependsOn, template.Text(t.resource.Address))
	}
	switch {
	case unknown == true && f.computed && (t.obscure || b.expressions == nil):
		return &template.Node{Kind: template.Opaque}
	case unknown == true && f.computed && t.resource == nil:
		return nil // All that it refers to is known, so it is null.
	}
	return in.value(f, value, unknown, t.origin)
}

func (in *instance) blocks(fields []field, value, unknown, expression any) *template.Node {
	if unknown == true {
		return &template.Node{Kind: template.Opaque}
	}
	values, _ := value.([]any)
	var items []*template.Node
	for i, value := range values {
		var b body
		b.values, _ = value.(object)
		b.unknown, _ = item(unknown, i).(object)
		if len(values) == 1 { // Several blocks may be a set, whose order is not the source's.
			b.expressions, _ = item(expression, 0).(object)
		}
		items = append(items, in.properties(fields, b))
	}
	return list(items)
}

// value returns an argument that is no block.
func (in *instance) value(f field, value, unknown any, from origin) *template.Node {
	if items, ok := value.([]any); ok {
		nodes := make([]*template.Node, len(items))
		for i := range items {
			nodes[i] = in.value(f, items[i], item(unknown, i), from)
		}
		return list(nodes)
	}
	text, _ := value.(string)
	switch {
	case f.link && unknown == true && from.resource != nil && !from.obscure:
		return in.reference(from.resource, from.attribute)
	case f.link && in.byARN[text] != nil:
		return in.reference(in.byARN[text], "arn")
	case unknown == true:
		return template.Text(template.Unknown)
	}
	return node(value)
}

// reference returns an attribute of a resource, as a template would write it.
func (t *translator) reference(target *change, attribute string) *template.Node {
	switch address := template.Text(target.Address); {
	case target.Mode == dataSource && target.Type == documentType:
		return t.document(target)
	case target.Mode == dataSource:
	case attribute == "arn" && target.Type != policyType:
		return single("Fn::GetAtt", template.ListOf(address, template.Text("Arn")))
	case slices.Contains([]string{"", "arn", "id", "name"}, attribute):
		return single("Ref", address)
	}
	return template.Text(template.Unknown)
}

// node returns a JSON value, or nil if it is null or empty.
func node(value any) *template.Node {
	var items []*template.Node
	var fields []template.Field
	switch value := value.(type) {
	case []any:
		for _, v := range value {
			items = append(items, node(v))
		}
		return list(items)
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if n := node(value[key]); n != nil {
				fields = append(fields, template.Field{Key: key, Value: n})
			}
		}
		if len(fields) > 0 {
			return template.MappingOf(fields...)
		}
	case string, bool, float64:
		if value != "" {
			return template.Text(fmt.Sprint(value))
		}
	}
	return nil
}

func single(key string, value *template.Node) *template.Node {
	return template.MappingOf(template.Field{Key: key, Value: value})
}

// list leaves out what is not set, and returns nil if that is everything.
func list(items []*template.Node) *template.Node {
	if items = slices.DeleteFunc(items, func(n *template.Node) bool { return n == nil }); len(items) == 0 {
		return nil
	}
	return template.ListOf(items...)
}
