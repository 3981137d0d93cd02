package terraform

import (
	"cmp"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// instance is a resource that is being translated.
type instance struct {
	*translator
	scope *scope
	index string // such as [0] or ["blue"]
	// exists is true if the provider has filled in its computed arguments.
	exists bool

	// dependsOn holds the resources that its links refer to.
	dependsOn        []*template.Node
	hasUnknownPolicy bool
}

// body is the inside of a resource or of a nested block.
type body struct {
	values object
	// unknown has the shape of values, with true for what is known only after apply.
	unknown     object
	expressions object // nil if the plan lacks them, as for a dynamic block
}

func (in *instance) properties(fields []*field, b body) *template.Node {
	properties := template.MappingOf()
	for _, f := range fields {
		value := in.property(f, b)
		switch {
		case value == nil:
		case len(f.property) > 0:
			properties = with(properties, value, f.property...)
		default:
			for _, inner := range value.Elements()[0].Entries() {
				properties = with(properties, inner.Value, inner.Key)
			}
		}
	}
	return properties
}

// property returns nil for an argument that is not set.
func (in *instance) property(f *field, b body) *template.Node {
	value := b.values[f.argument]
	unknown := b.unknown[f.argument]
	expression := b.expressions[f.argument]

	// What the provider fills in counts as not set. The exception is a policy or a
	// block of an existing resource, which is what AWS has.
	if f.computed && expression == nil && b.expressions != nil {
		if unknown == true || in.exists && f.fields == nil && !f.policy {
			return nil
		}
	}
	if f.fields != nil {
		return in.blocks(f, value, unknown, expression)
	}

	from := in.originOf(expression)
	// A plan shows null as unknown, where the provider will fill the argument in.
	mayBeNull := f.computed && unknown == true
	if mayBeNull && from == (origin{}) && b.expressions != nil {
		return nil
	}
	if f.link && from.resource != nil {
		in.dependsOn = append(in.dependsOn, template.Text(from.resource.Address))
	}
	switch {
	case f.policy:
		return in.policy(asText(value), unknown == true, from)
	case mayBeNull && from.only() == nil:
		return &template.Node{Kind: template.Opaque}
	}
	return in.value(f, value, unknown, from)
}

func (in *instance) blocks(f *field, value, unknown, expression any) *template.Node {
	if unknown == true {
		return &template.Node{Kind: template.Opaque}
	}
	values := asList(value)
	var items []*template.Node
	for i := range values {
		b := body{values: asObject(values[i]), unknown: asObject(item(unknown, i))}
		// Unless several blocks keep the source's order, their expressions cannot be told apart.
		if len(values) == 1 || f.ordered && len(values) == len(asList(expression)) {
			b.expressions = asObject(item(expression, i))
		}
		items = append(items, in.properties(f.fields, b))
	}
	return list(items)
}

// value returns an argument that is neither a block nor a policy.
func (in *instance) value(f *field, value, unknown any, from origin) *template.Node {
	if items := asList(value); items != nil {
		nodes := make([]*template.Node, len(items))
		for i := range items {
			nodes[i] = in.value(f, items[i], item(unknown, i), from)
		}
		return list(nodes)
	}
	switch existing := in.existing[asText(value)]; {
	case f.link && unknown == true && from.only() != nil:
		return reference(from)
	case f.link && existing.resource != nil:
		return reference(existing)
	case unknown == true:
		return template.Text(template.Unknown)
	}
	return node(value)
}

// policy returns an argument that holds a policy as JSON text.
func (in *instance) policy(text string, unknown bool, from origin) *template.Node {
	if !unknown {
		return cmp.Or(template.Text(text).Embedded(), node(text))
	}
	if source := from.only(); source != nil && source.Type == documentType {
		return in.document(source)
	}
	in.hasUnknownPolicy = true
	return template.Text(template.Unknown)
}

// reference returns an attribute of a resource, as a template would write it.
func reference(to origin) *template.Node {
	address := template.Text(to.resource.Address)
	switch {
	case to.resource.Mode == dataSource:
		return template.Text(template.Unknown)
	case to.attribute == "arn" && to.resource.Type != policyType:
		return template.Call("Fn::GetAtt", template.ListOf(address, template.Text("Arn")))
	case slices.Contains([]string{"", "arn", "id", "key_id", "name"}, to.attribute):
		return template.Call("Ref", address)
	}
	return template.Text(template.Unknown)
}
