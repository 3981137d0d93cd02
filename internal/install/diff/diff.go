// Package diff finds what was edited in a CloudFormation template.
package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Edit is one difference. Old is nil for an addition, and New for a removal.
type Edit struct {
	// Path is like "Resources.Role.Properties.Policies[0]".
	Path     string
	Old, New any
}

func (e Edit) String() string {
	switch {
	case e.Old == nil:
		return fmt.Sprintf("%s was added: %s", e.Path, show(e.New))
	case e.New == nil:
		return fmt.Sprintf("%s was removed: %s", e.Path, show(e.Old))
	}
	return fmt.Sprintf("%s was changed to %s", e.Path, show(e.New))
}

func show(value any) string {
	data, _ := json.Marshal(value) // A Document holds only JSON's values.
	return string(data)
}

// Compare returns the edits that make edited out of original.
func Compare(original, edited Document) []Edit {
	return compareFields("", original, edited)
}

func compare(path string, before, after any) []Edit {
	switch {
	case reflect.DeepEqual(before, after):
		return nil
	case object(before) != nil && object(after) != nil && functionName(before) == functionName(after):
		return compareFields(path+".", object(before), object(after))
	case list(before) != nil && list(after) != nil:
		return compareItems(path, list(before), list(after))
	}
	return []Edit{{path, before, after}}
}

// functionName returns the name of the function that a value calls, if it calls one.
func functionName(value any) string {
	for key := range object(value) {
		if key == "Ref" || strings.HasPrefix(key, "Fn::") {
			return key
		}
	}
	return ""
}

func compareFields(prefix string, before, after map[string]any) []Edit {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	var edits []Edit
	for _, key := range slices.Compact(keys) {
		edits = append(edits, compare(prefix+key, before[key], after[key])...)
	}
	return edits
}

// compareItems compares lists of one length item by item. Otherwise it names the items
// that only one list has, so that an inserted statement does not make the later ones differ.
func compareItems(path string, before, after []any) []Edit {
	at := func(i int) string { return fmt.Sprintf("%s[%d]", path, i) }
	var edits []Edit
	if len(before) == len(after) {
		for i := range before {
			edits = append(edits, compare(at(i), before[i], after[i])...)
		}
		return edits
	}

	for i, item := range before {
		if !contains(after, item) {
			edits = append(edits, Edit{Path: at(i), Old: item})
		}
	}
	for i, item := range after {
		if !contains(before, item) {
			edits = append(edits, Edit{Path: at(i), New: item})
		}
	}
	if len(edits) == 0 { // An item was repeated.
		return []Edit{{path, before, after}}
	}
	return edits
}

func contains(items []any, item any) bool {
	return slices.ContainsFunc(items, func(other any) bool { return reflect.DeepEqual(item, other) })
}
