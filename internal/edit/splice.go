package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// MissingError says that the place for an edit does not exist in the text. An
// Fn::ForEach makes the resource, or the value at Path is not a plain mapping.
type MissingError struct {
	Path []string // the edit's path, as far as the key at fault
}

func (e *MissingError) Error() string {
	if isResource(e.Path) {
		return e.Path[1] + " comes from an Fn::ForEach"
	}
	return strings.Join(e.Path, ".") + " is not written as a plain mapping"
}

// Splice returns text with every edit that it can make, and the reason for the
// first that it cannot. For JSON, that reason is always a [*MissingError]. root
// is the text's tree, as [template.Parse] gives it.
func Splice(text []byte, root *template.Node, edits []template.Edit) ([]byte, error) {
	if len(edits) == 0 {
		return text, nil
	}
	e := editor{source: source(text)}
	e.style = e.styleOf(root)
	refusal := e.editMapping(nil, template.Field{Value: root}, edits)

	slices.SortStableFunc(e.changes, func(a, b change) int { return a.start - b.start })
	out := make([]byte, 0, len(text)+len(text)/8)
	done := 0
	for _, c := range e.changes {
		out = append(out, text[done:max(done, c.start)]...)
		out = append(out, c.text...)
		done = max(done, c.end)
	}
	return append(out, text[done:]...), refusal
}

// editor collects changes to a text.
type editor struct {
	source
	style
	changes []change
}

// change replaces a range of the text. The range is nearly always empty.
type change struct {
	start, end int
	text       string
}

func (e *editor) insert(at int, text string) {
	e.changes = append(e.changes, change{at, at, text})
}

// editMapping makes the edits that lead through a field, which is at path.
func (e *editor) editMapping(path []string, parent template.Field, edits []template.Edit) error {
	var refusal error
	var added []template.Field
	for _, group := range groupByKey(edits, len(path)) {
		below := group[0].Path[:len(path)+1]
		key := below[len(path)]
		field, found := parent.Value.Field(key)
		switch {
		case found:
			refusal = cmp.Or(refusal, e.editField(below, parent.Value, field, group))
		case isResource(below) && group[0].Value == nil:
			refusal = cmp.Or(refusal, error(&MissingError{below}))
		default:
			added = append(added, template.Field{Key: key, Value: newValue(group, len(below))})
		}
	}
	if len(added) > 0 {
		e.addFields(path, parent, added)
	}
	return refusal
}

// editField makes the edits that end at, or lead through, a field of a mapping.
func (e *editor) editField(path []string, mapping *template.Node, f template.Field, edits []template.Edit) error {
	value := f.Value
	switch {
	case !written(mapping, f) || e.anchored(value.Offset):
		name := path[min(len(path)-1, 1)]
		return fmt.Errorf("%s uses a YAML anchor or alias, so an edit could change other resources too", name)
	case len(edits[0].Path) == len(path):
		e.extend(mapping, f, newValue(edits, len(path)).Elements())
	case value.Kind == template.Null || value.Kind == template.Mapping && len(value.Fields) == 0:
		e.replaceEmpty(mapping, f, newValue(edits, len(path)))
	case value.Kind != template.Mapping || value.Get("Fn::If") != nil || value.Get("Ref") != nil && len(path) > 2:
		return &MissingError{path}
	default:
		return e.editMapping(path, f, edits)
	}
	return nil
}

// groupByKey groups edits by the key at an index of their paths, in the order of
// each key's first edit.
func groupByKey(edits []template.Edit, index int) [][]template.Edit {
	var groups [][]template.Edit
	groupOf := map[string]int{}
	for _, edit := range edits {
		key := edit.Path[index]
		if _, seen := groupOf[key]; !seen {
			groupOf[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], edit)
	}
	return groups
}

// newValue returns the value that edits make where there is none, depth keys down
// their paths.
func newValue(edits []template.Edit, depth int) *template.Node {
	if len(edits[0].Path) > depth {
		var fields []template.Field
		for _, group := range groupByKey(edits, depth) {
			fields = append(fields, template.Field{Key: group[0].Path[depth], Value: newValue(group, depth+1)})
		}
		return template.MappingOf(fields...)
	}
	var items []*template.Node
	for _, edit := range edits {
		items = append(items, edit.Items...)
	}
	return cmp.Or(edits[0].Value, template.ListOf(items...))
}

func isResource(path []string) bool { return len(path) == 2 && path[0] == "Resources" }

// written reports whether a field stands in the mapping's own text. One that is
// merged in with "<<" stands at its anchor, which comes earlier.
func written(mapping *template.Node, f template.Field) bool { return f.Offset >= mapping.Offset }
