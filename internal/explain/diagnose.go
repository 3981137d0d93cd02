// Package explain goes from the text of an error to a role and a remedy.
//
// What it knows is data: errors.tsv has the messages, operations.tsv the role
// behind an operation, and remedies.txt what to do. The Lambda function links
// this package, so every table and pattern is read on first use.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// Diagnosis is an error that was found in a text.
type Diagnosis struct {
	known knownError  // has only the cause "unknown" if errors.tsv lacks the message
	roles []role.Spec // none if the text does not say which
	oneOf bool        // the error is about one of the roles, and the text does not say which
	start int         // where the message is, for sorting
}

// Diagnose finds the errors about service-linked roles in a message or a whole
// log. It returns each once, in the order of the text.
func Diagnose(text string) []Diagnosis {
	s := search{log: newTranscript(text), services: serviceCache{}}
	found := s.knownErrors()
	found = append(found, s.unknownErrors(len(found) > 0)...)
	slices.SortStableFunc(found, func(a, b Diagnosis) int { return a.start - b.start })
	return withoutRepeats(withoutNeedlessGuesses(found))
}

// search is the state of one call of Diagnose.
type search struct {
	log      *transcript
	services serviceCache
}

// knownErrors finds the messages of errors.tsv. The first row that fits a message explains it.
func (s search) knownErrors() []Diagnosis {
	var found []Diagnosis
	for _, known := range knownErrors() {
		for m := range s.log.unread(known.fragment) {
			if known.cause.curedByEnsuring() && isAboutOrdinaryRole(m.text) {
				continue
			}
			s.log.markRead(m)
			found = append(found, s.diagnose(known, m))
		}
	}
	return found
}

// unknownErrors finds the other errors that speak of a service-linked role. One
// that names no role is left out if the log has a known error, whose details it may be.
func (s search) unknownErrors(hasKnownError bool) []Diagnosis {
	// Someone who gives a single line is asking about that line, however it is worded.
	isOneLine := strings.Count(s.log.text, "\n") == 1

	var found []Diagnosis
	for _, mention := range linkedRoleMentions {
		for m := range s.log.unread(mention) {
			s.log.markRead(m)
			namesRole := len(namedRoles(m.text)) > 0
			isAsked := namesRole && isOneLine
			isNewError := readsAsError(m.text) && (namesRole || !hasKnownError)
			if isAsked || isNewError {
				found = append(found, s.diagnose(knownError{cause: causeUnknown, anyService: true}, m))
			}
		}
	}
	return found
}

func readsAsError(text string) bool {
	text = strings.ToLower(text)
	words := []string{"error", "exception", "fail", "denied", "unable", "cannot", "not ", "n't ", "missing", "must "}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// diagnose finds the roles that a message is about.
func (s search) diagnose(known knownError, m message) Diagnosis {
	d := Diagnosis{known: known, start: m.start}
	switch known.cause {
	case causeUnknownService:
		d.roles = refusedPrincipal(m.text)
	case causeRoleDenied:
		d.roles = callingRole(m.text)
	default:
		d.roles = namedRoles(m.text)
	}
	if len(d.roles) > 0 {
		return d
	}
	for _, service := range s.likelyServices(known, m.text) {
		d.roles = append(d.roles, role.Spec{Service: service})
	}
	d.oneOf = len(d.roles) > 1
	return d
}

// likelyServices returns the principals that a message may be about, when it
// names no role. The operation is better evidence than the service's name.
func (s search) likelyServices(known knownError, text string) []string {
	if len(known.services) == 0 && !known.anyService {
		return nil
	}
	for _, named := range [][]string{operationServices(text), s.services.namedIn(text)} {
		expected := slices.DeleteFunc(slices.Clone(named), func(service string) bool {
			return !slices.Contains(known.services, service)
		})
		if len(expected) > 0 {
			return expected
		}
		if known.anyService && len(named) > 0 {
			return named
		}
	}
	return known.services
}

// withoutNeedlessGuesses drops each guess whose roles all have a better diagnosis.
func withoutNeedlessGuesses(found []Diagnosis) []Diagnosis {
	explained := map[role.Spec]bool{}
	for _, d := range found {
		if d.known.cause.isGuess() {
			continue
		}
		for _, spec := range d.roles {
			explained[spec] = true
		}
	}
	return slices.DeleteFunc(found, func(d Diagnosis) bool {
		if !d.known.cause.isGuess() || len(d.roles) == 0 {
			return false
		}
		return !slices.ContainsFunc(d.roles, func(spec role.Spec) bool { return !explained[spec] })
	})
}

// withoutRepeats keeps the first diagnosis of each cause and list of roles.
func withoutRepeats(found []Diagnosis) []Diagnosis {
	var distinct []Diagnosis
	seen := map[string]bool{}
	for _, d := range found {
		key := fmt.Sprint(d.known.cause, d.roles)
		if !seen[key] {
			seen[key] = true
			distinct = append(distinct, d)
		}
	}
	return distinct
}
