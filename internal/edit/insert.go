package edit

import (
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// addField adds a key to the mapping that is parent's value. A resource's new
// key follows its Type. A new resource comes first, where it is easily seen and
// can disturb no block scalar or comment.
func (e *editor) addField(parent, f template.Field) {
	mapping := parent.Value
	kind, hasType := mapping.Field("Type")
	hasType = hasType && kind.Value.Kind == template.Scalar && written(mapping, kind)
	neighbour := mapping.Offset
	if n := len(mapping.Fields); n > 0 {
		neighbour = max(neighbour, mapping.Fields[n-1].Offset)
	}

	if e.isFlow(mapping.Offset) {
		separator, indent, ownLine := e.separator(neighbour)
		entry := e.key(f.Key) + e.colon + e.flow(f.Value, indent, ownLine && (hasType || e.spreadResources))
		if hasType {
			e.insertAfter(e.flowEnd(kind.Offset, true), separator, entry)
		} else {
			e.insert(e.skipSpace(mapping.Offset+1), entry+","+separator)
		}
		return
	}

	indent := e.indentAt(mapping.Offset)
	entry := indent + e.key(f.Key) + ":" + e.block(f.Value, indent)
	if hasType {
		e.insert(e.blockEnd(kind.Offset, false), e.newline+entry)
		return
	}
	if len(mapping.Fields) == 1 {
		neighbour = parent.Offset
	}
	if f.Value.Kind == template.Mapping && e.blankLineAbove(neighbour) {
		entry += e.newline
	}
	e.insert(e.lineStart(e.skipSpace(e.lineEnd(parent.Offset))), entry+e.newline)
}

// extend appends items to the value of a field, whatever form it has.
func (e *editor) extend(mapping *template.Node, f template.Field, items []*template.Node) {
	value, inFlow := f.Value, e.isFlow(mapping.Offset)
	s := e.style
	if old := value.Elements(); len(old) > 0 && isWord(old[len(old)-1].Text) {
		s.quote = e.quoteAt(old[len(old)-1].Offset)
	}

	switch {
	case len(value.Elements()) == 0:
		e.replaceEmpty(value, inFlow, items)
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

// replaceEmpty puts a list in the place of [], null or nothing at all.
func (e *editor) replaceEmpty(value *template.Node, inFlow bool, items []*template.Node) {
	if value.Kind == template.List {
		e.insert(value.Offset+1, e.flowItems(items, e.comma, "", false))
		return
	}
	list := e.inline(template.ListOf(items...))
	end := e.valueEnd(value.Offset, inFlow)
	if end == value.Offset && e.gap(end) == "" {
		list = " " + list
	}
	e.changes = append(e.changes, change{value.Offset, end, list})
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
