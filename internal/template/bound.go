package template

import "cmp"

// These bounds keep the work on any template in proportion to its size. Past
// one of them, a value is simply unknown.
const (
	// MaxChoices is how many things one value may be. Real values have a few.
	MaxChoices = 64
	maxText    = 32 << 10 // of the text that functions build

	// A step is about the work of making one choice.
	stepsPerValue     = 50_000
	stepsPerTemplate  = 500_000 // and stepsPerNode for each of its nodes
	stepsPerNode      = 16
	bytesPerStep      = 16  // of text that the caller will read
	copiedPerStep     = 512 // of text that is only copied
	walkedPerStep     = 32  // of nodes that are only searched
	stepsPerProof     = 256 // A proof's own steps are smaller.
	proofStepsPerStep = 8
)

// work counts the steps that have been taken on a template.
type work struct {
	limit, total int
	onValue      int // that is being resolved
}

func newWork(root *Node) *work {
	return &work{limit: stepsPerTemplate + stepsPerNode*countNodes(root)}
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

// spend reports whether there were that many steps left for the value being resolved.
func (w *work) spend(steps int) bool {
	w.onValue += steps
	w.total += steps
	return w.onValue <= stepsPerValue && w.total <= w.limit
}

// Spend charges a caller's own work on the template to its budget, and reports
// whether there were that many steps left.
func (t *Template) Spend(steps int) bool {
	t.work.total += steps
	return !t.Exhausted()
}

// SpendOnWalk is [Template.Spend] for a walk through all of a value, which may be nil.
func (t *Template) SpendOnWalk(n *Node) bool {
	return !t.Exhausted() && t.Spend(1+countNodes(cmp.Or(n, absent))/walkedPerStep)
}

// Exhausted reports whether the template has used up its steps, so that every
// further value is unknown.
func (t *Template) Exhausted() bool { return t.work.total > t.work.limit }

// flatMap replaces each choice with those that follow from it. It gives none if
// there would be too many.
func (t *Template) flatMap(choices []Choice, next func(Choice) []Choice) []Choice {
	var all []Choice
	for _, c := range choices {
		following := next(c)
		all = t.follow(all, c, following)
		if len(following) == 0 || len(all) > MaxChoices || !t.work.spend(1) {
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
		if len(first.Guessed) > 0 && len(c.Guessed) > 0 {
			t.work.spend(len(first.Guessed) + len(c.Guessed))
		}
		if next, ok := c.after(first); ok {
			all = append(all, next)
		}
	}
	return all
}
