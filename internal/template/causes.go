package template

import "slices"

// causes says, for the value of each condition, which values of other conditions
// alone give it.
type causes struct {
	gives  map[implication]bool
	of     map[fact][]fact // by their effect, in the order written
	chains map[fact][]fact // the answers of [causes.leadingTo]
}

type implication struct{ cause, effect fact }

func findCauses(conditions *Node) *causes {
	c := &causes{gives: map[implication]bool{}, of: map[fact][]fact{}, chains: map[fact][]fact{}}
	for _, f := range conditions.Entries() {
		c.force(f.Key, true, f.Value, true)
		c.force(f.Key, false, f.Value, false)
	}
	return c
}

// force records what follows if n has a value, as it must when a condition has.
func (c *causes) force(condition string, holds bool, n *Node, value bool) {
	if other := n.Get("Condition").String(); other != "" {
		c.add(conditionIs(condition, holds), conditionIs(other, value))
		c.add(conditionIs(other, !value), conditionIs(condition, !holds))
	}
	name, argument := n.function()
	for _, operand := range argument.Elements() {
		switch {
		case name == "Fn::Not":
			c.force(condition, holds, operand, !value)
		case name == "Fn::And" && value, name == "Fn::Or" && !value:
			c.force(condition, holds, operand, value)
		}
	}
}

func (c *causes) add(cause, effect fact) {
	if !c.gives[implication{cause, effect}] {
		c.gives[implication{cause, effect}] = true
		c.of[effect] = append(c.of[effect], cause)
	}
}

// leadingTo returns the goal, its causes, theirs and so on, up to [MaxChoices] of
// them. It returns nothing for a goal that has no cause.
func (c *causes) leadingTo(goal fact) []fact {
	if chain := c.chains[goal]; chain != nil || len(c.of[goal]) == 0 {
		return chain
	}
	chain := []fact{goal}
	for i := 0; i < len(chain) && len(chain) < MaxChoices; i++ {
		for _, cause := range c.of[chain[i]] {
			if len(chain) == MaxChoices {
				break
			}
			if !slices.Contains(chain, cause) {
				chain = append(chain, cause)
			}
		}
	}
	c.chains[goal] = chain
	return chain
}
