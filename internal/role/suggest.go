package role

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"
)

const domain = "amazonaws.com"

var versionMark = regexp.MustCompile(`-?v?\d+$`)

// Expand returns the principal that a name stands for, in any letter case and
// with or without its domain. The service's name in its role counts too, so
// "apigateway" is ops.apigateway.amazonaws.com.
func Expand(name string) (string, bool) {
	short := stem(name)
	if Seen(short + "." + domain) {
		return short + "." + domain, true
	}
	var found []string
	for _, e := range Catalogue() {
		if product(e.Name) == product(short) {
			found = append(found, e.Service)
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// NearMiss returns the principal that an unknown one is surely a mistake for.
// AWS adds services all the time, so mere likeness is not enough.
func NearMiss(service string) (string, bool) {
	if Seen(service) || Seen(strings.TrimSuffix(service, ".cn")) {
		return "", false
	}
	if right, ok := Expand(service); ok {
		return right, true
	}
	// Short names (dms, drs, rds) and versions (lex, lexv2) differ by little.
	const lettersPerTypo, maxTypos = 6, 2
	short := stem(service)
	right, distance := Nearest(short, stems())
	if distance > min(len(short)/lettersPerTypo, maxTypos) ||
		versionMark.ReplaceAllString(short, "") == versionMark.ReplaceAllString(right, "") {
		return "", false
	}
	return right + "." + domain, true
}

// Hint says what to try in place of a principal that is known to be wrong.
func Hint(service string) string {
	if right, ok := NearMiss(service); ok {
		return fmt.Sprintf("did you mean %s?", right)
	}
	if Seen(service) {
		return "this partition may not offer the service"
	}
	const lettersPerTypo = 3
	if right, distance := Nearest(stem(service), stems()); distance <= max(len(right)/lettersPerTypo, 1) {
		return fmt.Sprintf("did you mean %s.%s?", right, domain)
	}
	return `look up its principal with "slr list"`
}

// Nearest returns the candidate that the fewest edits turn word into, ignoring
// case, and the number of edits.
func Nearest(word string, candidates []string) (nearest string, distance int) {
	word = strings.ToLower(word[:min(len(word), maxServiceLength)])
	for i, candidate := range candidates {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); i == 0 || d < distance {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}

// stem lowers a principal's case and drops its domain, even a misspelt one.
func stem(service string) string {
	const maxTypos = 4 // "amazonaws" without ".com"
	service = strings.ToLower(service)
	if i := strings.LastIndex(service, ".am"); i >= 0 && levenshtein.ComputeDistance(service[i+1:], domain) <= maxTypos {
		return service[:i]
	}
	return service
}

func stems() []string {
	var all []string
	for _, e := range rows() {
		if short, ok := strings.CutSuffix(e.Service, "."+domain); ok {
			all = append(all, short)
		}
	}
	return all
}

// product reduces a role's name or a principal's stem to what people call the
// service: AWSServiceRoleForAmazonOpenSearchService gives "opensearch".
func product(name string) string {
	name = strings.ToLower(strings.TrimPrefix(name, NamePrefix))
	name = strings.TrimPrefix(strings.TrimPrefix(name, "amazon"), "aws")
	return strings.ReplaceAll(strings.TrimSuffix(name, "service"), "-", "")
}
