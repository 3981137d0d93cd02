package edit

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// addFields adds keys to the mapping that is parent's value, which is at path. A
// new section goes before Resources. A new resource or condition comes first,
// where it is easily seen and can disturb no block scalar or comment. A
// resource's new key follows its Type, and a new property comes last.
func (e *editor) addFields(path []string, parent template.Field, fields []template.Field) {
	mapping := parent.Value
	var previous template.Field
	switch {
	case len(path) == 0:
		e.addSections(mapping, fields)
		return
	case isResource(path):
		previous, _ = mapping.Field("Type")
	case len(path) > 2:
		previous = slices.MaxFunc(mapping.Fields, byOffset)
	}
	if previous.Value != nil && written(mapping, previous) {
		e.addAfter(mapping, previous, fields)
	} else {
		e.addFirst(parent, fields)
	}
}

func byOffset(a, b template.Field) int { return a.Offset - b.Offset }

func (e *editor) addSections(root *template.Node, fields []template.Field) {
	resources, _ := root.Field("Resources")
	if e.isFlow(root.Offset) {
		separator, indent, ownLine := e.separator(resources.Offset)
		e.insert(resources.Offset, e.flowFields(fields, ","+separator, indent, ownLine)+","+separator)
		return
	}
	at := e.lineStart(resources.Offset)
	if resources.Offset > root.Offset { // A comment above the first key is about the whole file.
		at = e.commentStart(resources.Offset)
	}
	e.insert(at, e.blockEntries(fields, e.indentAt(resources.Offset), e.blankLineAbove(resources.Offset)))
}

func (e *editor) addAfter(mapping *template.Node, previous template.Field, fields []template.Field) {
	if e.isFlow(mapping.Offset) {
		separator, indent, ownLine := e.separator(slices.MaxFunc(mapping.Fields, byOffset).Offset)
		e.insertAfter(e.flowEnd(previous.Offset, true), separator, e.flowFields(fields, ","+separator, indent, ownLine))
		return
	}
	indent := e.indentAt(mapping.Offset)
	e.insert(e.blockEnd(previous.Offset, true), e.newline+indent+e.blockFields(fields, indent))
}

func (e *editor) addFirst(parent template.Field, fields []template.Field) {
	mapping := parent.Value
	// The last entry shows how the author sets entries apart.
	last := max(mapping.Offset, slices.MaxFunc(mapping.Fields, byOffset).Offset)
	if e.isFlow(mapping.Offset) {
		separator, indent, ownLine := e.separator(last)
		entries := e.flowFields(fields, ","+separator, indent, ownLine && e.spreadResources)
		e.insert(e.skipSpace(mapping.Offset+1), entries+","+separator)
		return
	}
	if len(mapping.Fields) == 1 {
		last = parent.Offset
	}
	spaced := fields[0].Value.Kind == template.Mapping && e.blankLineAbove(last)
	firstLine := e.lineStart(e.skipSpace(e.lineEnd(parent.Offset)))
	e.insert(firstLine, e.blockEntries(fields, e.indentAt(mapping.Offset), spaced))
}

// extend appends items to the value of a field, whatever form it has.
func (e *editor) extend(mapping *template.Node, f template.Field, items []*template.Node) {
	value := f.Value
	inFlow := e.isFlow(mapping.Offset)
	s := e.style
	if old := value.Elements(); len(old) > 0 && isWord(old[len(old)-1].Text) {
		s.quote = e.quoteAt(old[len(old)-1].Offset)
	}

	switch {
	case len(value.Elements()) == 0:
		e.replaceEmpty(mapping, f, template.ListOf(items...))
	case value.Kind == template.List && e.isFlow(value.Offset):
		separator, indent, ownLine := e.separator(value.Items[len(value.Items)-1].Offset)
		e.insertAfter(e.flowEnd(value.Offset+1, false), separator, s.flowItems(items, ","+separator, indent, ownLine))
	case value.Kind == template.List:
		e.insert(e.blockEnd(value.Offset, true), s.blockItems(items, e.indentAt(value.Offset)))
	case inFlow && e.startsLine(f.Offset) && !e.inlineLists:
		outer := e.indentAt(f.Offset)
		next := e.newline + outer + e.indent
		e.insert(value.Offset, "["+next)
		e.insert(e.flowEnd(value.Offset, true), ","+next+s.flowItems(items, ","+next, outer+e.indent, true)+e.newline+outer+"]")
	case inFlow || e.inlineLists && value.Kind == template.Scalar && !strings.ContainsRune("|>", rune(e.at(value.Offset))):
		e.insert(value.Offset, "["+e.pad)
		e.insert(e.valueEnd(value.Offset, inFlow), e.comma+s.flowItems(items, e.comma, "", false)+e.pad+"]")
	case e.startsLine(value.Offset):
		e.insert(value.Offset, "- ")
		e.insert(e.blockEnd(f.Offset, false), s.blockItems(items, e.indentAt(value.Offset)))
	default:
		indent := e.indentAt(f.Offset) + e.dash
		e.insert(value.Offset-len(e.gap(value.Offset)), e.newline+indent+"-")
		e.insert(e.blockEnd(f.Offset, false), s.blockItems(items, indent))
	}
}

// replaceEmpty gives a value to a field that has [], {}, null or nothing at all.
func (e *editor) replaceEmpty(mapping *template.Node, f template.Field, value *template.Node) {
	start := f.Value.Offset
	inFlow := e.isFlow(mapping.Offset)
	end := e.valueEnd(start, inFlow)
	switch {
	case f.Value.Kind == template.List:
		e.insert(start+1, e.flowItems(value.Items, e.comma, "", false))
	case f.Value.Kind == template.Mapping:
		e.insert(start+1, e.flowFields(value.Fields, e.comma, "", false))
	case value.Kind == template.Mapping && !inFlow:
		e.changes = append(e.changes, change{start - len(e.gap(start)), end, ""})
		e.insert(e.lineEnd(end), e.block(value, e.indentAt(f.Offset)))
	case end == start && e.gap(start) == "":
		e.insert(start, " "+e.inline(value))
	default:
		e.changes = append(e.changes, change{start, end, e.inline(value)})
	}
}

// separator returns the space to put after a comma in a flow collection, going
// by the member at offset, and whether members have lines of their own.
func (e *editor) separator(offset int) (separator, indent string, ownLine bool) {
	if !e.startsLine(offset) {
		return strings.TrimPrefix(e.comma, ","), "", false
	}
	return strings.TrimLeft(e.gap(offset), " \t"), e.indentAt(offset), true
}

// insertAfter adds members to a flow collection, after the one that ends at end.
// A comment on that member's line stays with it.
func (e *editor) insertAfter(end int, separator, members string) {
	next := e.skipSpace(end)
	hasComma := e.at(next) == ','
	if hasComma {
		next = e.skipSpace(next + 1)
	}
	switch {
	case e.at(next) != '#' || !strings.Contains(separator, "\n") || e.lineEnd(end) < next:
		e.insert(end, ","+separator+members)
	case hasComma:
		e.insert(e.lineEnd(next), separator+members+",")
	default:
		e.insert(end, ",")
		e.insert(e.lineEnd(next), separator+members)
	}
}
