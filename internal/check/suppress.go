package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// A resource, or a whole template, suppresses a rule with
//
//	Metadata:
//	  ensure-slr:
//	    ignore:
//	      - rule: undeclared-role
//	        reason: the landing zone makes it
const metadataKey = "ensure-slr"

// suppression is a rule that is turned off for a resource or, if that is empty,
// for the template.
type suppression struct{ resource, rule string }

type suppressions struct {
	valid     map[suppression]bool
	malformed []stack.Note
}

func (s suppressions) cover(resource, rule string) bool {
	return s.valid[suppression{resource, rule}] || s.valid[suppression{"", rule}]
}

func findSuppressions(t *template.Template) suppressions {
	s := suppressions{valid: map[suppression]bool{}}
	s.read("", t.Section("Metadata").Get(metadataKey))
	for _, r := range t.Resources {
		s.read(r.ID, r.Metadata.Get(metadataKey))
	}
	return s
}

func (s *suppressions) read(resource string, section *template.Node) {
	malformed := func(line int, remedy string) {
		s.malformed = append(s.malformed, stack.Note{Resource: resource, Line: line, Message: "This suppression has no effect. " + remedy})
	}
	ignore := section.Get("ignore")
	if section != nil && ignore == nil {
		malformed(section.Line, fmt.Sprintf(`Under %s, give "ignore" a list of entries that each have a "rule" and a "reason".`, metadataKey))
	}
	for _, entry := range ignore.Elements() {
		rule := cmp.Or(entry.Get("rule").String(), entry.Text)
		switch nearest, _ := role.Nearest(rule, ruleNames); {
		case rule == "":
			malformed(entry.Line, `Give it a "rule" and a "reason".`)
		case !slices.Contains(ruleNames, rule):
			malformed(entry.Line, fmt.Sprintf("There is no rule %s: did you mean %s?", role.Quote(rule), nearest))
		case strings.TrimSpace(entry.Get("reason").String()) == "":
			malformed(entry.Line, fmt.Sprintf("Give it a reason, as in {rule: %s, reason: ...}.", rule))
		default:
			s.valid[suppression{resource, rule}] = true
		}
	}
}
