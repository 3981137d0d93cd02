// Package explain goes from the text of an error from AWS to a role and a remedy.
package explain

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// Diagnosis is an error that was recognised in a text.
type Diagnosis struct {
	Cause Cause
	Said  string      // the fragment of AWS's message, or "" if the cause is Unclear
	Roles []role.Spec // none if the text does not say which
	OneOf bool        // the error is about one of Roles, and the text does not say which
}

// Diagnose finds the errors about service-linked roles in a message or a whole
// log. It returns each once, in the order of the text.
func Diagnose(text string) []Diagnosis {
	log, senders := newTranscript(text), senders{}
	found := map[int]Diagnosis{} // by place in the text
	for _, s := range bySpecificity(symptoms()) {
		for m := range log.unread(s.text) {
			log.markRead(m)
			found[m.start] = s.diagnose(m, senders)
		}
	}
	// An error that the table lacks may still name a role, or speak of one.
	recognised := len(found) > 0
	for _, mention := range []string{role.NamePrefix, role.PathPrefix, "service linked role", "ServiceLinkedRole"} {
		for m := range log.unread(mention) {
			log.markRead(m)
			named := len(namedRoles(m.text)) > 0
			if named && log.isOneLine() || m.fails() && (named || !recognised && !m.byLinkedRole()) {
				found[m.start] = symptom{cause: Unclear}.diagnose(m, senders)
			}
		}
	}

	var all []Diagnosis
	for _, start := range slices.Sorted(maps.Keys(found)) {
		if d := found[start]; !slices.ContainsFunc(all, d.repeats) {
			all = append(all, d)
		}
	}
	return all
}

// bySpecificity puts first the symptoms that say most, since one message may hold several.
func bySpecificity(all []symptom) []symptom {
	breadth := func(s symptom) int { return cmp.Or(len(s.services), math.MaxInt) }
	return slices.SortedStableFunc(slices.Values(all), func(a, b symptom) int {
		return cmp.Or(cmp.Compare(breadth(a), breadth(b)), cmp.Compare(len(b.text), len(a.text)))
	})
}

// diagnose finds the role that a message is about. What the message itself names comes before the table.
func (s symptom) diagnose(m message, senders senders) Diagnosis {
	d := Diagnosis{Cause: s.cause, Said: s.text, Roles: namedRoles(m.text)}
	switch {
	case s.cause == UnknownService:
		d.Roles = refusedPrincipal(m.text + m.next)
	case len(d.Roles) == 0 && len(s.services) == 0:
		d.Roles = namedRoles(m.next)
	}
	if len(d.Roles) > 0 || !s.cause.Lacking() {
		return d
	}

	services := slices.DeleteFunc(senders.of(m.text), func(sender string) bool {
		return len(s.services) > 0 && !slices.Contains(s.services, sender)
	})
	if len(services) == 0 {
		services = s.services
	}
	for _, service := range services {
		d.Roles = append(d.Roles, role.Spec{Service: service})
	}
	d.OneOf = len(d.Roles) > 1
	return d
}

// repeats reports whether d adds nothing to an earlier diagnosis.
func (d Diagnosis) repeats(earlier Diagnosis) bool {
	return (d.Cause == earlier.Cause || d.Cause == Unclear) && slices.Equal(d.Roles, earlier.Roles)
}
