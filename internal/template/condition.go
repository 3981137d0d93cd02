package template

import (
	"maps"
	"strconv"
	"strings"
)

const conditionPrefix = "condition "

// Assumptions are the values of conditions and parameters that lead to a Choice.
// They are shared, and never changed.
type Assumptions map[string]string

// fact is one assumption.
type fact struct{ name, value string }

func conditionIs(name string, holds bool) fact {
	return fact{conditionPrefix + name, strconv.FormatBool(holds)}
}

// assume returns the set of one assumption, which many choices share.
func (t *Template) assume(name, value string) Assumptions {
	f := fact{name, value}
	if t.assumed[f] == nil {
		t.assumed[f] = Assumptions{name: value}
	}
	return t.assumed[f]
}

func (t *Template) assumeCondition(name string, holds bool) Assumptions {
	f := conditionIs(name, holds)
	return t.assume(f.name, f.value)
}

// And returns both sets together, or false if they contradict each other.
func (a Assumptions) And(b Assumptions) (Assumptions, bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	shared, ok := a.compare(b)
	if !ok || shared == len(b) {
		return a, ok
	}
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both, true
}

// Allows reports whether two sets do not contradict each other.
func (a Assumptions) Allows(b Assumptions) bool {
	_, ok := a.compare(b)
	return ok
}

// Coincide reports whether one set includes the other. Only then do they surely
// hold together: conditions with different names may exclude each other.
func (a Assumptions) Coincide(b Assumptions) bool {
	shared, ok := a.compare(b)
	return ok && shared == min(len(a), len(b))
}

// compare counts the assumptions that both make, unless they contradict each other.
func (a Assumptions) compare(b Assumptions) (shared int, ok bool) {
	for name, value := range b {
		if other, made := a[name]; made && other != value {
			return 0, false
		} else if made {
			shared++
		}
	}
	return shared, true
}

// Conditions returns the assumptions about conditions, without those about parameters.
func (a Assumptions) Conditions() Assumptions {
	conditions := maps.Clone(a)
	maps.DeleteFunc(conditions, func(name, _ string) bool { return !strings.HasPrefix(name, conditionPrefix) })
	return conditions
}

// Implies reports whether b surely holds whenever a does.
func (t *Template) Implies(a, b Assumptions) bool {
	for name, value := range b {
		if !t.proves(a, fact{name, value}) {
			return false
		}
	}
	return true
}

// proves follows the Conditions section from what is assumed to a goal.
func (t *Template) proves(assumed Assumptions, goal fact) bool {
	if value, ok := assumed[goal.name]; ok || len(assumed) == 0 {
		return ok && value == goal.value
	}
	seen := map[fact]bool{goal: true}
	for queue := []fact{goal}; len(queue) > 0; queue = queue[1:] {
		for _, cause := range t.causes[queue[0]] {
			if assumed[cause.name] == cause.value {
				return true
			}
			if len(seen) == MaxChoices {
				return false
			}
			if !seen[cause] {
				seen[cause], queue = true, append(queue, cause)
			}
		}
	}
	return false
}

// findCauses returns, for the value of each condition, the values of other
// conditions that alone give it.
func findCauses(conditions *Node) map[fact][]fact {
	causes := map[fact][]fact{}
	// force records what follows if n has a value, as it must when a condition has.
	var force func(condition string, holds bool, n *Node, value bool)
	force = func(condition string, holds bool, n *Node, value bool) {
		if other := n.Get("Condition").String(); other != "" {
			causes[conditionIs(other, value)] = append(causes[conditionIs(other, value)], conditionIs(condition, holds))
			causes[conditionIs(condition, !holds)] = append(causes[conditionIs(condition, !holds)], conditionIs(other, !value))
		}
		name, argument := n.function()
		for _, operand := range argument.Elements() {
			switch {
			case name == "Fn::Not":
				force(condition, holds, operand, !value)
			case name == "Fn::And" && value, name == "Fn::Or" && !value:
				force(condition, holds, operand, value)
			}
		}
	}
	for _, f := range conditions.Entries() {
		force(f.Key, true, f.Value, true)
		force(f.Key, false, f.Value, false)
	}
	return causes
}
