package edit

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// style is how a file's author writes, so that new text can look the same.
type style struct {
	newline string
	indent  string // one level
	dash    string // from a key to the dashes of its block list

	colon, comma, pad          string // in brackets; pad is just inside them
	keyQuote, typeQuote, quote string

	shortTags       bool // !Ref, not Ref:
	inlineLists     bool // a list of scalars is on one line
	spreadResources bool // a resource has a line for each key
}

// vote finds the commonest of an author's choices.
type vote[T comparable] struct {
	winner T // until a vote is cast, the default
	counts map[T]int
}

func (v *vote[T]) cast(choice T, weight int) {
	if v.counts == nil {
		v.counts = map[T]int{}
	}
	if v.counts[choice] += weight; v.counts[choice] > v.counts[v.winner] {
		v.winner = choice
	}
}

// habits are the parts of a style that vary within a file.
type habits struct {
	source
	isJSON                 bool // then there is no choice of quotes or tags
	dash, pad, quote       vote[string]
	shortTags, inlineLists vote[bool]
}

// survey finds the style of a template, taking its first resource as the model.
func (s source) survey(root *template.Node) style {
	found := style{newline: "\n", indent: "  ", colon: ": ", comma: ", ", spreadResources: true}
	if s.at(s.lineEnd(0)) == '\r' {
		found.newline = "\r\n"
	}
	for _, resource := range root.Get("Resources").Entries() {
		kind, ok := resource.Value.Field("Type")
		if !ok || kind.Offset < resource.Offset {
			continue
		}
		found.keyQuote, found.typeQuote = s.quoteAt(kind.Offset), s.quoteAt(kind.Value.Offset)
		if found.spreadResources = s.startsLine(kind.Offset); found.spreadResources && s.startsLine(resource.Offset) {
			found.indent = strings.TrimPrefix(s.indentAt(kind.Offset), s.indentAt(resource.Offset))
		}
		colon := strings.TrimLeft(string(s[kind.Offset:max(kind.Offset, kind.Value.Offset)]), `"'Type`)
		if colon == " : " || colon == ":" && found.keyQuote != "" {
			found.colon, found.comma = colon, strings.Replace(strings.TrimLeft(colon, " "), ":", ",", 1)
		}
		break
	}

	h := habits{source: s, isJSON: s.isJSON()}
	h.dash.winner, h.shortTags.winner, h.inlineLists.winner = found.indent, true, !h.isJSON
	h.observe(template.Field{Value: root})
	found.dash, found.pad, found.quote = h.dash.winner, h.pad.winner, h.quote.winner
	found.shortTags, found.inlineLists = h.shortTags.winner && !h.isJSON, h.inlineLists.winner
	if h.isJSON {
		found.keyQuote, found.typeQuote, found.quote = `"`, `"`, `"`
	}
	return found
}

func (h *habits) observe(f template.Field) {
	n := f.Value
	switch {
	case n.Kind == template.List && len(n.Items) > 0 && f.Key != "" && !isFunction(f.Key):
		h.observeList(f)
	case h.isJSON:
	case isWord(n.Text) && f.Key != "Type" && h.at(n.Offset) != '!':
		h.quote.cast(h.quoteAt(n.Offset), 1)
	case len(n.Fields) == 1 && isFunction(n.Fields[0].Key):
		h.shortTags.cast(h.at(n.Offset) == '!', 1)
	}
	for _, item := range n.Items {
		h.observe(template.Field{Value: item})
	}
	for _, field := range n.Fields {
		h.observe(field)
	}
}

func (h *habits) observeList(f template.Field) {
	list := f.Value
	if h.at(list.Offset) == '-' && h.startsLine(f.Offset) {
		h.dash.cast(strings.TrimPrefix(h.indentAt(list.Offset), h.indentAt(f.Offset)), 1)
	}
	if !onlyScalars(list) {
		return
	}
	weight := 1
	if f.Key == "DependsOn" {
		weight = 1000 // It is the best guide to the lists that are added.
	}
	inline := h.isFlow(list.Offset) && !h.startsLine(list.Items[0].Offset)
	h.inlineLists.cast(inline, weight)
	if inline {
		h.pad.cast(h.gap(h.skipSpace(list.Offset+1)), weight)
	}
}

func isFunction(key string) bool { return key == "Ref" || strings.HasPrefix(key, "Fn::") }

func onlyScalars(list *template.Node) bool {
	return !slices.ContainsFunc(list.Items, func(n *template.Node) bool { return n.Kind != template.Scalar })
}
