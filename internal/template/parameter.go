package template

import (
	"slices"
	"strings"
)

// parameter is an entry of the Parameters section. The zero value is for a name
// that has none.
type parameter struct {
	exists, isList bool
	secret         bool // it has NoEcho
	// allowed holds every value that it can have, if it has a few.
	allowed []string
	// guesses holds its present value and its default, if it can have any value.
	guesses []string
}

func (t *Template) parameter(name string) parameter {
	n := t.root.Get("Parameters", name)
	if n != nil && !t.parameters[name].exists {
		t.parameters[name] = t.readParameter(name, n)
	}
	return t.parameters[name]
}

func (t *Template) readParameter(name string, n *Node) parameter {
	kind := n.Get("Type").String()
	p := parameter{
		exists: true,
		isList: strings.Contains(kind, "CommaDelimitedList") || strings.Contains(kind, "List<"),
		secret: n.Get("NoEcho") != nil && !meansFalse(n.Get("NoEcho").Text),
	}
	// What an SSM parameter is given is a name to look up, not the value.
	if p.secret || strings.HasPrefix(kind, "AWS::SSM::Parameter::Value") {
		return p
	}
	if present, ok := t.view.values[name]; ok {
		p.guesses = []string{present}
	}
	allowed := n.Get("AllowedValues").Elements()
	fallback := n.Get("Default").Elements()
	switch {
	case len(allowed) == 0:
		p.guesses = p.appendValues(p.guesses, fallback[:min(len(fallback), 1)])
	case len(allowed)+len(fallback) > MaxChoices:
	case p.isList && len(p.guesses) > 0:
		// Each item is one of the allowed values, and any number can be given together.
	default:
		p.guesses = nil
		p.allowed = p.appendValues(nil, slices.Concat(fallback, allowed))
	}
	return p
}

// appendValues appends each value as the parameter would have it, unless it is there already.
func (p parameter) appendValues(values []string, nodes []*Node) []string {
	for _, n := range nodes {
		value := n.Text
		if n.Bare && (meansTrue(value) || meansFalse(value)) {
			value = strings.ToLower(value)
		}
		if p.isList {
			items := strings.Split(value, ",")
			for i, item := range items {
				items[i] = strings.TrimSpace(item)
			}
			value = strings.Join(items, ",")
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// CloudFormation reads YAML 1.1, which has these words for a boolean.
func meansTrue(text string) bool  { return isOneOf(text, "true", "yes", "on") }
func meansFalse(text string) bool { return isOneOf(text, "false", "no", "off") }

func isOneOf(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
}

// HasSecrets reports whether any parameter has NoEcho.
func (t *Template) HasSecrets() bool {
	return slices.ContainsFunc(t.Section("Parameters").Entries(), func(f Field) bool { return t.parameter(f.Key).secret })
}

var pseudoParameters = []string{"AWS::AccountId", "AWS::Partition", "AWS::Region", "AWS::StackName", "AWS::URLSuffix"}

// isPlainParameter reports whether a name gives one value, which is no secret and
// is known before any resource is created.
func (t *Template) isPlainParameter(name string) bool {
	p := t.parameter(name)
	return p.exists && !p.isList && !p.secret || slices.Contains(pseudoParameters, name)
}

// Parameter returns the name of a parameter that a choice depends on and that may
// have any value, or "" if there is none.
func (t *Template) Parameter(c Choice) string {
	text := c.Text
	if len(c.Guessed) > 0 {
		text = c.Guessed.facts()[0].name
	}
	if name, ok := placeholderName(text); ok && t.root.Get("Parameters", name) != nil {
		return name
	}
	return ""
}

// lookUp resolves a name in a Ref or an Fn::Sub.
func (t *Template) lookUp(name string, line int) []Choice {
	if name == "AWS::NoValue" {
		return only(&Node{Line: line})
	}
	p := t.parameter(name)
	values := slices.Concat(p.allowed, p.guesses)
	if len(values) == 0 || t.view.expands != nil && !slices.ContainsFunc(values, t.view.expands) {
		return only(scalar(Placeholder(name), line))
	}
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i].Node = t.parameterValue(p, value, line)
		switch assumption := t.assume(fact{Placeholder(name), value}); {
		case len(p.guesses) > 0:
			choices[i].Guessed = assumption
		case len(values) > 1:
			choices[i].When = assumption
		}
	}
	return choices
}

func (t *Template) parameterValue(p parameter, value string, line int) *Node {
	t.work.spend(1)
	if !p.isList {
		return scalar(value, line)
	}
	return t.splitText(value, ",", line)
}
