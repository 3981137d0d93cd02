package terraform

// twin says how a Terraform type is written in a template. It lists only the
// arguments that a trigger or a rule reads.
type twin struct {
	resourceType string
	fields       []field
}

// field maps an argument or a block to a property, which may be inside another: "Outer.Inner".
type field struct {
	argument, property string
	fields             []field // of a block
	// computed means that the provider fills the argument in if it is not set.
	computed bool
	// link means that the argument's whole value may come from another resource.
	link bool
}

func arg(argument, property string, fields ...field) field {
	return field{argument: argument, property: property, fields: fields}
}

func link(argument, property string) field {
	return field{argument: argument, property: property, link: true}
}

func computed(f field) field {
	f.computed = true
	return f
}

func as(resourceType string, fields ...field) twin { return twin{resourceType, fields} }
