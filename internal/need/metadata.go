package need

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// A resource, or a whole template, suppresses a rule of "slr check" with
//
//	Metadata:
//	  ensure-slr:
//	    ignore:
//	      - rule: undeclared-role
//	        reason: the landing zone makes it
const metadataKey = "ensure-slr"

// To suppress one of these two rules also changes what is ensured.
const (
	RuleUndeclared = "undeclared-role"
	RuleUnordered  = "unordered-role"
)

// Metadata is what a template and its resources say under our key.
type Metadata struct {
	Suppressions []Suppression
	// Malformed holds a note for each part that could not be read.
	Malformed []stack.Note

	ignored map[[2]string]bool // by logical ID and rule
}

// Suppression is an entry of "ignore". It has no effect without a reason.
type Suppression struct {
	Resource     string // empty if it is for the whole template
	Line         int
	Rule, Reason string
}

// Ignores reports whether a rule is turned off for a resource.
func (m Metadata) Ignores(id, rule string) bool {
	return m.ignored[[2]string{id, rule}] || m.ignored[[2]string{"", rule}]
}

func readMetadata(t *template.Template) Metadata {
	m := Metadata{ignored: map[[2]string]bool{}}
	m.read("", t.Section("Metadata").Get(metadataKey))
	for _, r := range t.Resources {
		m.read(r.ID, r.Metadata.Get(metadataKey))
	}
	return m
}

func (m *Metadata) read(id string, section *template.Node) {
	ignore := section.Get("ignore")
	if section != nil && ignore == nil {
		m.Malformed = append(m.Malformed, stack.Note{Resource: id, Line: section.Line, Message: fmt.Sprintf(
			`This suppression has no effect. Under %s, give "ignore" a list of entries that each have a "rule" and a "reason".`, metadataKey)})
	}
	for _, entry := range ignore.Elements() {
		s := Suppression{
			Resource: id,
			Line:     entry.Line,
			Rule:     cmp.Or(entry.Get("rule").String(), entry.Text),
			Reason:   strings.TrimSpace(entry.Get("reason").String()),
		}
		m.Suppressions = append(m.Suppressions, s)
		if s.Reason != "" {
			m.ignored[[2]string{id, s.Rule}] = true
		}
	}
}
