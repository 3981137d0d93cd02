package template

import "slices"

// Salvage reads what it can of a template in JSON, for a macro, which must serve
// the parts that it understands. It also returns the tree as [Parse] would. Both
// are nil if there is no mapping of resources.
func Salvage(text []byte) (t *Template, written *Node) {
	written, _ = parseJSON(text)
	if resources := written.Get("Resources"); resources == nil || resources.Kind != Mapping {
		return nil, nil
	}
	root, err := expandLoops(written, newBudget(text))
	if err != nil {
		root = written // Its loops are then hidden, as another macro's work is.
	}

	// A stand-in keeps the logical ID in use, and needs nothing.
	standIn := MappingOf(Field{Key: "Type", Value: Text(Unknown)})
	resources := slices.Clone(root.Get("Resources").Entries())
	for i, f := range resources {
		if f.Value.Get("Type") == nil {
			resources[i].Value = standIn
		}
	}
	section := Field{Key: "Resources", Value: MappingOf(resources...)}
	if t, err = New(MappingOf(slices.Insert(slices.Clone(root.Fields), 0, section)...)); err != nil {
		return nil, nil
	}
	return t, written
}
