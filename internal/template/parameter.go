package template

import (
	"slices"
	"strings"
)

// WithValues returns the template as it is when its parameters have these
// values, a list's being its items. The two share their resources.
func (t *Template) WithValues(values map[string][]string) *Template {
	pinned := *t
	pinned.values = values
	return &pinned
}

// Parameter returns the name of the parameter that a choice wholly depends on,
// if that parameter may have any value.
func (t *Template) Parameter(c Choice) string {
	if name, ok := placeholderName(c.Text); ok && t.root.Get("Parameters", name) != nil {
		return name
	}
	return c.DefaultOf
}

// lookUp resolves a name in a Ref or an Fn::Sub.
func (t *Template) lookUp(name string, line int) []Choice {
	if name == "AWS::NoValue" {
		return only(&Node{Line: line})
	}
	parameter := t.root.Get("Parameters", name)
	kind := parameter.Get("Type").String()
	allowed, fallback := parameter.Get("AllowedValues").Elements(), parameter.Get("Default").Elements()
	// What an SSM parameter is given is a name to look up, not the value.
	stored := strings.HasPrefix(kind, "AWS::SSM::Parameter::Value")
	// A secret must not find its way into a role's name.
	secret := strings.EqualFold(parameter.Get("NoEcho").String(), "true")

	if present, ok := t.values[name]; ok && parameter != nil && !stored && !secret {
		return only(t.parameterValue(kind, strings.Join(present, ","), line))
	}
	if n := len(allowed) + len(fallback); n == 0 || n > MaxChoices || stored {
		return only(scalar(Placeholder(name), line))
	}
	if len(allowed) == 0 {
		return []Choice{{Node: t.parameterValue(kind, fallback[0].Text, line), DefaultOf: name}}
	}

	var values []string
	for _, value := range slices.Concat(fallback, allowed) {
		if !slices.Contains(values, value.Text) {
			values = append(values, value.Text)
		}
	}
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i].Node = t.parameterValue(kind, value, line)
		if len(values) > 1 {
			choices[i].When = t.assume(Placeholder(name), value)
		}
	}
	return choices
}

func (t *Template) parameterValue(kind, value string, line int) *Node {
	if t.work.spend(1); kind != "CommaDelimitedList" && !strings.HasPrefix(kind, "List<") {
		return scalar(value, line)
	}
	list := t.splitText(value, ",", line)
	for _, item := range list.Items {
		item.Text = strings.TrimSpace(item.Text)
	}
	return list
}
