package template

import "slices"

// Implies reports whether b surely holds whenever a does.
func (t *Template) Implies(a, b Assumptions) bool {
	for name, value := range b {
		if !t.proves(a, fact{name, value}) {
			return false
		}
	}
	return true
}

// Possible is false if the Conditions section shows that the assumptions never
// hold together.
func (t *Template) Possible(a Assumptions) bool {
	for name, value := range a {
		condition, holds, ok := fact{name, value}.condition()
		if !ok {
			continue
		}
		p := proof{template: t, assumed: a}
		opposite := p.evaluatesTo(t.root.Get("Conditions", condition), !holds)
		p.charge()
		if opposite {
			return false
		}
	}
	return true
}

func (t *Template) proves(assumed Assumptions, goal fact) bool {
	p := proof{template: t, assumed: assumed}
	defer p.charge()
	return p.shows(goal)
}

// proof works out what follows from some assumptions and the Conditions section.
// What it cannot show in a few steps counts as not shown.
type proof struct {
	template *Template
	assumed  Assumptions
	steps    int
}

func (p *proof) step() bool {
	p.steps++
	return p.steps <= stepsPerProof && !p.template.Exhausted()
}

func (p *proof) charge() { p.template.Spend(p.steps / proofStepsPerStep) }

func (p *proof) shows(goal fact) bool {
	if value, ok := p.assumed[goal.name]; ok {
		return value == goal.value
	}
	condition, holds, ok := goal.condition()
	if !ok {
		return false
	}
	return p.isForced(goal) || p.evaluatesTo(p.template.root.Get("Conditions", condition), holds)
}

// isForced reports whether one assumed condition alone gives the goal.
func (p *proof) isForced(goal fact) bool {
	if len(p.assumed) == 0 {
		return false
	}
	causes := p.template.causes
	for _, effect := range causes.leadingTo(goal) {
		if !p.step() {
			return false
		}
		for name, value := range p.assumed {
			if causes.gives[implication{fact{name, value}, effect}] {
				return true
			}
		}
	}
	return false
}

// evaluatesTo reports whether a condition's expression surely has a value.
func (p *proof) evaluatesTo(n *Node, value bool) bool {
	if n == nil || !p.step() {
		return false
	}
	if other := n.Get("Condition").String(); other != "" {
		return p.shows(conditionIs(other, value))
	}
	function, argument := n.function()
	operands := argument.Elements()
	switch {
	case function == "Fn::Not" && len(operands) == 1:
		return p.evaluatesTo(operands[0], !value)
	case function == "Fn::Equals" && len(operands) == 2:
		equal, known := p.equals(operandText(operands[0]), operandText(operands[1]))
		return known && equal == value
	case function == "Fn::And" && value, function == "Fn::Or" && !value:
		return !slices.ContainsFunc(operands, func(operand *Node) bool { return !p.evaluatesTo(operand, value) })
	case function == "Fn::And", function == "Fn::Or":
		return slices.ContainsFunc(operands, func(operand *Node) bool { return p.evaluatesTo(operand, value) })
	}
	return false
}

// equals compares two texts, each literal or one placeholder.
func (p *proof) equals(a, b string) (equal, known bool) {
	for name := range p.assumed {
		if text, values, ok := (fact{name: name}).noneOf(); ok && text == a && slices.Contains(values, b) {
			return false, true
		}
	}
	if value, ok := p.assumed[a]; ok && !Known(a) {
		a = value
	}
	if value, ok := p.assumed[b]; ok && !Known(b) {
		b = value
	}
	if a == b {
		return true, a != Unknown
	}
	// Without quotes, YAML takes several words for one boolean.
	mayBeOneBoolean := meansTrue(a) && meansTrue(b) || meansFalse(a) && meansFalse(b)
	return false, Known(a+b) && !mayBeOneBoolean
}

func operandText(n *Node) string {
	function, argument := n.function()
	switch args := argument.Elements(); {
	case function == "Ref":
		return Placeholder(argument.Text)
	case function == "Fn::Join" && len(args) == 2 && args[0].Text == "," && args[1].Get("Ref") != nil:
		return operandText(args[1]) // The value of a list is its items with commas.
	case n.Kind == Scalar:
		return n.Text
	}
	return Unknown
}
