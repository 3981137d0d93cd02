package fakecfn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const maxResources = 500

// order returns the worst order that the dependencies allow: roles are ensured
// as late as possible, and policies and native roles come later still. A missing
// dependency or a race then always shows, on the way up or down.
func (t *template) order() ([]string, error) {
	rank := func(id string) int {
		kind := t.Resources[id].Type
		switch {
		case kind == typePolicy, kind == typeNative:
			return 2
		case strings.Contains(kind, "ServiceLinkedRole"):
			return 1
		}
		return 0
	}
	if len(t.Resources) > maxResources {
		return nil, fmt.Errorf("template format error: Number of resources, %d, is greater than maximum allowed, %d", len(t.Resources), maxResources)
	}
	waiting := map[string][]string{}
	for id, definition := range t.Resources {
		if t.holds(definition.Condition) {
			waiting[id] = t.dependencies(definition)
		}
	}
	for _, dependencies := range waiting {
		for _, id := range dependencies {
			if _, exists := waiting[id]; !exists {
				return nil, fmt.Errorf("template format error: Unresolved resource dependencies [%s] in the Resources block of the template", id)
			}
		}
	}

	var order []string
	for len(waiting) > 0 {
		var ready []string
		for id, dependencies := range waiting {
			if !slices.ContainsFunc(dependencies, func(d string) bool { _, waits := waiting[d]; return waits }) {
				ready = append(ready, id)
			}
		}
		if len(ready) == 0 {
			return nil, fmt.Errorf("circular dependency between resources: %v", slices.Sorted(maps.Keys(waiting)))
		}
		next := slices.MinFunc(ready, func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
		order = append(order, next)
		delete(waiting, next)
	}
	return order, nil
}

// dependencies returns the resources that d waits for or refers to.
func (t *template) dependencies(d definition) []string {
	referred := slices.DeleteFunc(t.references([]any{d.Properties, d.Metadata}), func(name string) bool { return t.Resources[name].Type == "" })
	return append(texts(list(d.DependsOn)), referred...)
}

// references returns the names that a value uses, in the branches that are taken.
func (t *template) references(value any) []string {
	var names []string
	add := func(name string) {
		id, _, _ := strings.Cut(name, ".")
		names = append(names, id)
	}
	items, _ := value.([]any)
	for _, item := range items {
		names = append(names, t.references(item)...)
	}
	for key, field := range object(value) {
		switch key {
		case "Fn::If":
			field = t.branch(list(field))
		case "Ref", "Fn::GetAtt":
			add(text(list(field)[0]))
		case "Fn::Sub":
			for _, match := range variable.FindAllString(text(list(field)[0]), -1) {
				add(match[2 : len(match)-1])
			}
		}
		names = append(names, t.references(field)...)
	}
	return names
}
