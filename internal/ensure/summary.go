package ensure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
)

var roleName = regexp.MustCompile(role.NamePrefix + `[\w+=.@-]*`)

// Summarise returns one error for all the results that failed, or nil. CloudFormation
// shows only the start of a long one, so the causes come before the principals.
func Summarise(results []Result) error {
	groups := byCause(results)
	if len(groups) == 0 {
		return nil
	}
	failed := 0
	var causes, services strings.Builder
	for i, group := range groups {
		failed += len(group)
		label := "cause"
		if len(groups) > 1 {
			label = fmt.Sprint("cause ", i+1)
		}
		fmt.Fprintf(&causes, " | %s: %v", label, group[0].Err)
		fmt.Fprintf(&services, " | %s stopped %d: %s", label, len(group), group[0].Spec.Service)
		for _, r := range group[1:] {
			services.WriteString(", " + r.Spec.Service)
		}
	}
	return fmt.Errorf("%d of %d roles failed%s%s", failed, len(results), &causes, &services)
}

// byCause groups the failures that differ only in their role, largest group first.
func byCause(results []Result) [][]Result {
	var groups [][]Result
	index := map[string]int{}
	for _, r := range results {
		if r.Err == nil {
			continue
		}
		// IAM's own words may hold an ID for each request.
		cause, _, _ := strings.Cut(r.Err.Error(), awsSaid)
		cause = roleName.ReplaceAllString(strings.ReplaceAll(cause, r.Spec.Service, ""), "")
		i, ok := index[cause]
		if !ok {
			i = len(groups)
			index[cause] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	slices.SortStableFunc(groups, func(a, b []Result) int { return len(b) - len(a) })
	return groups
}
