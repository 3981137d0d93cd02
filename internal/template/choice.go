package template

// Choice is one thing that a value may be at deploy time. Its node is never nil
// and never a function, though its items and fields may be.
type Choice struct {
	*Node
	When Assumptions
	// Guessed holds the default or present value that was taken for each parameter
	// that has no allowed values, and so may be anything.
	Guessed Assumptions
}

// Given returns all that leads to the choice, guesses included.
func (c Choice) Given() Assumptions {
	all, _ := c.When.And(c.Guessed) // A choice never contradicts itself.
	return all
}

// IsEmpty reports whether the choice is no text and no mapping with a key.
func (c Choice) IsEmpty() bool { return c.Text == "" && len(c.Fields) == 0 }

// after returns the choice as it is once another is made, or false if the two
// exclude each other.
func (c Choice) after(first Choice) (Choice, bool) {
	when, whenAgrees := first.When.And(c.When)
	guessed, guessAgrees := first.Guessed.And(c.Guessed)
	return Choice{c.Node, when, guessed}, whenAgrees && guessAgrees && when.Allows(guessed)
}

// AtMostMaxChoices returns the choices, or one that is unknown if there are too many.
func AtMostMaxChoices(choices []Choice) []Choice {
	if len(choices) > MaxChoices {
		return only(&Node{Kind: Opaque, Line: choices[0].Line})
	}
	return choices
}

// FirstChoice returns the first thing that n may be, without its unknown parts,
// or nil if it is unknown itself.
func (t *Template) FirstChoice(n *Node) *Node {
	c := t.Resolve(n)[0]
	if c.Kind == Opaque || !Known(c.Text) {
		return nil
	}
	known := &Node{Kind: c.Kind, Text: c.Text}
	for _, item := range c.Items {
		if first := t.FirstChoice(item); first != nil && first.Kind != Null {
			known.Items = append(known.Items, first)
		}
	}
	for _, f := range c.Fields {
		f.Value = t.FirstChoice(f.Value)
		if f.Value != nil {
			known.Fields = append(known.Fields, f)
		}
	}
	return known
}
