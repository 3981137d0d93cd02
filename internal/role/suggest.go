package role

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hbollon/go-edlib"
)

const (
	domain = "amazonaws.com"

	// Application Auto Scaling has no role of its own, but one for each service that it scales.
	scaling        = "application-autoscaling"
	scalingInstead = "ecs." + scaling + "." + domain + ` or another principal from "slr list ` + scaling + `"`
)

// versionMark is compiled on first use, so that the function's cold start does not pay for it.
var versionMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-?v?\d+$`) })

// NearMiss reports whether an unknown principal is surely a mistake, and
// suggests what was meant. The suggestion is for people: it may offer several
// principals. AWS adds services all the time, so mere likeness is not enough.
func NearMiss(service string) (suggestion string, ok bool) {
	if Seen(service) || Seen(strings.TrimSuffix(service, ".cn")) {
		return "", false
	}
	if right, ok := Expand(service); ok {
		return right, true
	}
	short := stem(service)
	if short == scaling {
		return scalingInstead, true
	}
	return nearestServices(short, func(right string, edits int) bool { return isTypo(short, right, edits) })
}

// isTypo reports whether one stem is a misspelling of another, which is so many edits away.
func isTypo(short, right string, edits int) bool {
	// Two versions of a service (lex, lexv2) are both right.
	if versionMark().ReplaceAllString(short, "") == versionMark().ReplaceAllString(right, "") {
		return false
	}
	// Short names (dms, drs, rds) differ by little, so a short name is a mistake
	// only if two of its letters are swapped.
	const lettersPerTypo, maxTypos = 6, 2
	allowed := min(len(differing(short, right))/lettersPerTypo, maxTypos)
	return edits <= allowed || swapped(short, right)
}

// Hint says what to try in place of a principal that is known to be wrong.
func Hint(service string) string {
	if Seen(service) {
		return "this partition may not offer the service"
	}
	right, ok := NearMiss(service)
	if !ok {
		const lettersPerTypo = 3
		right, ok = nearestServices(stem(service), func(right string, edits int) bool {
			return edits <= max(len(right)/lettersPerTypo, 1)
		})
	}
	if !ok {
		return `look up its principal with "slr list"`
	}
	return fmt.Sprintf("did you mean %s?", right)
}

// Nearest returns the candidate that the fewest edits turn word into, ignoring
// case, and the number of edits.
func Nearest(word string, candidates []string) (nearest string, edits int) {
	for i, candidate := range candidates {
		if d := distance(word, candidate); i == 0 || d < edits {
			nearest = candidate
			edits = d
		}
	}
	return nearest, edits
}

// nearestServices returns the principals whose stems are nearest to short, of
// those that are near enough, as "a or b".
func nearestServices(short string, nearEnough func(stem string, edits int) bool) (string, bool) {
	var nearest []string
	fewest := maxServiceLength
	for _, e := range rows() {
		right, ok := strings.CutSuffix(e.Service, "."+domain)
		edits := distance(short, right)
		if !ok || edits > fewest || !nearEnough(right, edits) {
			continue
		}
		if edits < fewest {
			nearest = nil
			fewest = edits
		}
		nearest = append(nearest, e.Service)
	}
	const shown = 3
	return strings.Join(nearest[:min(len(nearest), shown)], " or "), len(nearest) > 0
}

// distance counts edits, and two swapped letters are one edit.
func distance(word, other string) int {
	word = word[:min(len(word), maxServiceLength)]
	return edlib.OSADamerauLevenshteinDistance(strings.ToLower(word), strings.ToLower(other))
}

// differing returns a stem without the labels that another also has, so that
// ec2.application-autoscaling is as short as ec2 beside its neighbours.
func differing(stem, other string) string {
	shared := strings.Split(other, ".")
	return strings.Join(slices.DeleteFunc(strings.Split(stem, "."), func(label string) bool {
		return slices.Contains(shared, label)
	}), ".")
}

// swapped reports whether two words differ only in the order of two neighbouring letters.
func swapped(a, b string) bool {
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	return distance(a, b) == 1 && slices.Equal(letters(a), letters(b))
}

// stem lowers a principal's case and drops its domain, even a misspelt one.
func stem(service string) string {
	const maxTypos = 4 // "amazonaws" without ".com"
	service = strings.ToLower(service)
	if i := strings.LastIndex(service, ".am"); i >= 0 && distance(service[i+1:], domain) <= maxTypos {
		return service[:i]
	}
	return service
}
