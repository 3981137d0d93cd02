package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// Splice returns text with every edit that it can make, and the reason for the
// first that it cannot. root is the text's tree, as [template.Parse] gives it.
func Splice(text []byte, root *template.Node, edits []template.Edit) ([]byte, error) {
	if len(edits) == 0 {
		return text, nil
	}
	e := editor{source: source(text)}
	e.style = e.survey(root)
	var refusal error
	for _, edit := range merged(edits) {
		refusal = cmp.Or(refusal, e.make(root, edit))
	}

	slices.SortStableFunc(e.changes, func(a, b change) int { return a.start - b.start })
	out, done := make([]byte, 0, len(text)+len(text)/8), 0
	for _, c := range e.changes {
		out = append(append(out, text[done:max(done, c.start)]...), c.text...)
		done = max(done, c.end)
	}
	return append(out, text[done:]...), refusal
}

// merged joins the edits that extend one list.
func merged(edits []template.Edit) []template.Edit {
	var all []template.Edit
	index := map[string]int{}
	for _, edit := range edits {
		path := strings.Join(edit.Path, "\x00")
		if i, ok := index[path]; ok {
			all[i].Items = slices.Concat(all[i].Items, edit.Items)
		} else {
			index[path], all = len(all), append(all, edit)
		}
	}
	return all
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

func (e *editor) make(root *template.Node, edit template.Edit) error {
	parent := template.Field{Value: root}
	for depth, key := range edit.Path {
		field, found := parent.Value.Field(key)
		last := depth == len(edit.Path)-1
		switch {
		case !found && last:
			e.addField(parent, template.Field{Key: key, Value: cmp.Or(edit.Value, template.ListOf(edit.Items...))})
		case !found:
			return fmt.Errorf("%s comes from an Fn::ForEach", key)
		case !written(parent.Value, field) || e.anchored(field.Value.Offset):
			return fmt.Errorf("%s uses a YAML anchor or alias, so an edit could change other resources too", edit.Path[min(depth, 1)])
		case last:
			e.extend(parent.Value, field, edit.Items)
		}
		parent = field
	}
	return nil
}

// written reports whether a field stands in the mapping's own text. One that is
// merged in with "<<" stands at its anchor, which comes earlier.
func written(mapping *template.Node, f template.Field) bool { return f.Offset >= mapping.Offset }
