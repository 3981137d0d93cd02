package role

import (
	"fmt"
	"strings"
)

// PrincipalOf returns the principal that a user means by a name: a whole
// principal, or a short name that [Expand] knows.
func PrincipalOf(name string) (string, error) {
	if err := ValidateService(name); err != nil {
		return "", err
	}
	lower := strings.ToLower(name)
	if Seen(lower) {
		return lower, nil
	}
	// A whole principal is for IAM to judge, since the catalogue may lack it.
	if strings.Contains(lower, ".amazon") || strings.Contains(lower, ".aws") {
		return name, nil
	}
	if service, ok := Expand(name); ok {
		return service, nil
	}

	var candidates []string
	for _, entry := range Search(name) {
		candidates = append(candidates, entry.Service)
	}
	const shown = 20
	if len(candidates) == 0 || len(candidates) > shown {
		return "", fmt.Errorf("%q is not the short name of a service: %s", name, Hint(name))
	}
	return "", fmt.Errorf("%q is not the short name of one service: give one of %s", name, strings.Join(candidates, ", "))
}
