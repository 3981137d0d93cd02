package template

import "slices"

// Salvage reads what it can of a template in JSON, for a macro, which must serve
// the parts that it understands. It also returns the tree as [Parse] would. Both
// are nil if there is no mapping of resources.
func Salvage(text []byte) (t *Template, written *Node) {
	written, _, _ = parseJSON(text)
	if resources := written.Get("Resources"); resources == nil || resources.Kind != Mapping {
		return nil, nil
	}
	root, err := expandLoops(written, newBudget(text))
	if err != nil {
		root = written // Its loops are then hidden, as another macro's work is.
	}

	t, err = New(root)
	if err != nil {
		t, _ = New(withPlaceholders(root)) // Only a resource without a Type is refused.
	}
	return t, written
}

// withPlaceholders replaces each resource that has no Type by one that needs nothing
// and keeps its logical ID in use.
func withPlaceholders(root *Node) *Node {
	untyped := MappingOf(Field{Key: "Type", Value: Text(Unknown)})
	resources := slices.Clone(root.Get("Resources").Fields)
	for i, f := range resources {
		if f.Value.Get("Type") == nil {
			resources[i].Value = untyped
		}
	}
	section := Field{Key: "Resources", Value: MappingOf(resources...)}
	return MappingOf(append([]Field{section}, root.Fields...)...)
}
