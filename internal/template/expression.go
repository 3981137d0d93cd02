package template

import (
	"slices"
	"strings"
)

// This file turns what was read from a template back into its own expressions.

// Expression returns what gives text at deploy time: the text itself, a Ref or an
// Fn::Sub. It returns false unless each placeholder is a parameter that may be shown.
func (t *Template) Expression(text string) (*Node, bool) {
	for _, match := range anyPlaceholder.FindAllString(text, -1) {
		if name, _ := placeholderName(match); !t.isPlainParameter(name) {
			return nil, false
		}
	}
	if name, ok := placeholderName(text); ok {
		return Call("Ref", Text(name)), true
	}
	if !Known(text) {
		return Call("Fn::Sub", Text(text)), true
	}
	return Text(text), true
}

// Testable returns those of the assumptions that a condition can test.
func (t *Template) Testable(a Assumptions) Assumptions {
	testable := a
	for name, value := range a {
		if t.test(fact{name, value}) == nil {
			testable = testable.Without(Assumptions{name: value})
		}
	}
	return testable
}

// Test returns the expression of a condition that holds if any of the sets does.
// All their assumptions must be testable, and no set may be empty.
func (t *Template) Test(sets ...Assumptions) *Node {
	var alternatives []*Node
	for _, set := range sets {
		var tests []*Node
		for _, f := range set.facts() {
			tests = append(tests, t.test(f))
		}
		alternatives = append(alternatives, combine("Fn::And", tests))
	}
	return combine("Fn::Or", alternatives)
}

// test returns nil if the fact cannot be tested.
func (t *Template) test(f fact) *Node {
	if condition, holds, ok := f.condition(); ok {
		if t.FromLoop("Conditions", condition) || !Known(condition) {
			return nil
		}
		test := MappingOf(Field{Key: "Condition", Value: Text(condition)})
		if !holds {
			test = Call("Fn::Not", ListOf(test))
		}
		return test
	}
	if text, values, ok := f.noneOf(); ok {
		var tests []*Node
		for _, value := range values {
			tests = append(tests, t.test(fact{text, value}))
		}
		if slices.Contains(tests, nil) {
			return nil
		}
		return Call("Fn::Not", ListOf(combine("Fn::Or", tests)))
	}
	left, right := t.operand(f.name), t.operand(f.value)
	if Known(f.name) || left == nil || right == nil {
		return nil
	}
	return Call("Fn::Equals", ListOf(left, right))
}

// operand returns what gives text in a condition, or nil if nothing does.
func (t *Template) operand(text string) *Node {
	if Known(text) {
		return Text(text)
	}
	name, isOneName := placeholderName(text)
	switch p := t.parameter(name); {
	case !isOneName: // A condition cannot use Fn::Sub.
		return nil
	case p.isList && !p.secret:
		return Call("Fn::Join", ListOf(Text(","), Call("Ref", Text(name))))
	case t.isPlainParameter(name):
		return Call("Ref", Text(name))
	}
	return nil
}

// combine applies Fn::And or Fn::Or, which take from two to ten operands.
func combine(function string, operands []*Node) *Node {
	const most = 10
	if len(operands) == 1 {
		return operands[0]
	}
	if len(operands) <= most {
		return Call(function, ListOf(operands...))
	}
	var groups []*Node
	for group := range slices.Chunk(operands, most) {
		groups = append(groups, combine(function, group))
	}
	return combine(function, groups)
}

// Words describes assumptions, as in "Prod and not Small and Kind is SPOT".
func (a Assumptions) Words() string {
	var parts []string
	for _, f := range a.facts() {
		condition, holds, ok := f.condition()
		text, _, isOther := f.noneOf()
		switch {
		case isOther:
			parts = append(parts, unwrap(text)+" is another")
		case ok && holds:
			parts = append(parts, condition)
		case ok:
			parts = append(parts, "not "+condition)
		case f.value == "":
			parts = append(parts, unwrap(f.name)+" is empty")
		default:
			parts = append(parts, unwrap(f.name)+" is "+unwrap(f.value))
		}
	}
	return strings.Join(parts, " and ")
}

func unwrap(text string) string {
	if name, ok := placeholderName(text); ok {
		return strings.TrimPrefix(name, "AWS::")
	}
	return text
}
