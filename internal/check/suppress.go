package check

import (
	"fmt"
	"slices"
	"strings"
)

// A resource suppresses a rule with
//
//	Metadata:
//	  ensure-slr:
//	    ignore:
//	      - rule: undeclared-role
//	        reason: the landing zone makes it
const metadataKey = "ensure-slr"

func (s *subject) suppress() {
	type target struct{ resource, rule string }
	ignored := map[target]bool{}
	for _, r := range s.Template.Resources {
		section := r.Metadata.Get(metadataKey)
		entries := section.Get("ignore").Elements()
		if len(entries) == 0 {
			entries = section.Elements() // It is malformed, and is reported as such.
		}
		for _, entry := range entries {
			rule := entry.Get("rule").String()
			if section.Get("ignore") != nil && slices.Contains(RuleNames(), rule) && strings.TrimSpace(entry.Get("reason").String()) != "" {
				ignored[target{r.ID, rule}] = true
				continue
			}
			s.note(Note{Resource: r.ID, Line: entry.Line, Message: fmt.Sprintf(
				"this suppression has no effect: under %s, give \"ignore\" a list of entries with a \"reason\" and a \"rule\" (%s)",
				metadataKey, strings.Join(RuleNames(), ", "))})
		}
	}
	s.Findings = slices.DeleteFunc(s.Findings, func(f Finding) bool { return ignored[target{f.Resource, f.Rule}] })
}
