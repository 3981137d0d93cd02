package template

// These bounds keep the work on any template in proportion to its size. Past
// one of them, a value is simply unknown.
const (
	// MaxChoices is how many things one value may be. Real values have a few.
	MaxChoices = 64
	maxText    = 32 << 10 // of the text that functions build

	// A step is about the work of making one choice.
	stepsPerValue    = 50_000
	stepsPerTemplate = 500_000 // and stepsPerNode for each of its nodes
	stepsPerNode     = 16
	bytesPerStep     = 16  // of text that the caller will read
	copiedPerStep    = 512 // of text that is only copied
)

// work counts the steps that are left.
type work struct {
	value, template int
}

func newWork(root *Node) work {
	return work{template: stepsPerTemplate + stepsPerNode*countNodes(root)}
}

func countNodes(n *Node) int {
	count := 1
	for _, item := range n.Items {
		count += countNodes(item)
	}
	for _, f := range n.Fields {
		count += countNodes(f.Value)
	}
	return count
}

// spend reports whether there were that many steps left.
func (w *work) spend(steps int) bool {
	w.value -= steps
	w.template -= steps
	return w.value >= 0 && w.template >= 0
}

// Spend charges a caller's own work on the template to its budget, and reports
// whether there were that many steps left.
func (t *Template) Spend(steps int) bool {
	t.work.template -= steps
	return !t.Exhausted()
}

// Exhausted reports whether the template has used up its steps, so that every
// further value is unknown.
func (t *Template) Exhausted() bool { return t.work.template < 0 }

// flatMap replaces each choice with those that follow from it. It gives none if
// there would be too many.
func (t *Template) flatMap(choices []Choice, next func(Choice) []Choice) []Choice {
	var all []Choice
	for _, c := range choices {
		following := next(c)
		if all = t.follow(all, c, following); len(following) == 0 || len(all) > MaxChoices || !t.work.spend(1) {
			return nil
		}
	}
	return all
}

// follow appends the choices that can occur once first is made.
func (t *Template) follow(all []Choice, first Choice, following []Choice) []Choice {
	for _, c := range following {
		if len(first.When) > 0 && len(c.When) > 0 {
			t.work.spend(len(first.When) + len(c.When))
		}
		if c, ok := c.after(first); ok {
			all = append(all, c)
		}
	}
	return all
}
