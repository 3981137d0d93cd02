package template

import (
	"slices"
	"strings"
)

// Dependencies returns the resources that r may directly wait for.
func (t *Template) Dependencies(r *Resource) []*Resource {
	return t.dependencies(r, references{template: t})
}

// SureDependencies returns the resources that r directly waits for whenever some
// assumptions hold. A reference in a branch of Fn::If counts only if it is taken.
func (t *Template) SureDependencies(r *Resource, when Assumptions) []*Resource {
	return t.dependencies(r, references{template: t, sure: true, when: when})
}

// References returns the resources that a value may refer to.
func (t *Template) References(n *Node) []*Resource {
	return references{template: t}.in(n, nil)
}

// UnknownNames returns what r refers to that is neither a resource nor a parameter.
func (t *Template) UnknownNames(r *Resource) (names []string) {
	refs := references{template: t, unknown: func(name string) {
		if t.Section("Parameters").Get(name) == nil && !strings.HasPrefix(name, "AWS::") {
			names = append(names, name)
		}
	}}
	t.dependencies(r, refs)
	return names
}

func (t *Template) dependencies(r *Resource, refs references) []*Resource {
	found := refs.in(r.Metadata, refs.in(r.Properties, nil))
	for _, id := range t.dependsOn(r) {
		if other := t.byID[id]; other != nil {
			found = append(found, other)
		} else if refs.unknown != nil {
			refs.unknown(id)
		}
	}
	return found
}

// dependsOn returns the logical IDs in r's DependsOn. Only with
// AWS::LanguageExtensions can one of them be a function.
func (t *Template) dependsOn(r *Resource) []string {
	var ids []string
	for _, item := range r.dependsOn.Elements() {
		if item.Kind == Scalar {
			ids = append(ids, item.Text)
			continue
		}
		for _, c := range t.Find(item) {
			if c.Text != "" {
				ids = append(ids, c.Text)
			}
		}
	}
	return ids
}

// references finds what every Ref, Fn::GetAtt and Fn::Sub names.
type references struct {
	template *Template
	sure     bool // only what is named whenever the assumptions hold
	when     Assumptions
	unknown  func(name string) // is told of each name that is no resource
}

// in appends the resources that n names.
func (refs references) in(n *Node, found []*Resource) []*Resource {
	if n == nil {
		return found
	}
	add := func(name string) {
		if r, _ := refs.template.named(name); r != nil {
			found = append(found, r)
		} else if refs.unknown != nil {
			refs.unknown(name)
		}
	}
	switch name, argument := n.function(); {
	case argument == nil || argument.Kind == Null || argument.Kind == List && len(argument.Items) == 0:
	case name == "Fn::If" && refs.sure && len(argument.Items) == 3:
		return refs.inBranches(argument.Items, found)
	case name == "Ref" || name == "Fn::GetAtt":
		add(argument.Elements()[0].Text)
	case name == "Fn::Sub":
		args := argument.Elements()
		for _, m := range subVariable.FindAllStringSubmatch(args[0].Text, -1) {
			if args[len(args)-1].Get(m[1]) == nil {
				add(m[1])
			}
		}
	}
	for _, item := range n.Items {
		found = refs.in(item, found)
	}
	for _, f := range n.Fields {
		found = refs.in(f.Value, found)
	}
	return found
}

// inBranches appends what the branch that is taken names or, if either may be
// taken, what both name.
func (refs references) inBranches(args []*Node, found []*Resource) []*Resource {
	for i, holds := range []bool{true, false} {
		if refs.template.proves(refs.when, conditionIs(args[0].Text, holds)) {
			return refs.in(args[1+i], found)
		}
	}
	first := map[*Resource]bool{}
	for _, r := range refs.in(args[1], nil) {
		first[r] = true
	}
	return append(found, slices.DeleteFunc(refs.in(args[2], nil), func(r *Resource) bool { return !first[r] })...)
}

// Mentions reports whether any key or text under n holds a word.
func (n *Node) Mentions(word string) bool {
	if n == nil {
		return false
	}
	return strings.Contains(n.Text, word) ||
		slices.ContainsFunc(n.Items, func(item *Node) bool { return item.Mentions(word) }) ||
		slices.ContainsFunc(n.Fields, func(f Field) bool { return f.Key == word || f.Value.Mentions(word) })
}
