package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// principals turns arguments into service principals, each once. An argument
// may also be a list, with commas or white space between its names.
func principals(args []string) ([]string, error) {
	var services []string
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for _, name := range strings.FieldsFunc(strings.Join(args, ","), isSeparator) {
		service, err := principal(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(services, service) {
			services = append(services, service)
		}
	}
	return services, nil
}

func principal(name string) (string, error) {
	if err := role.ValidateService(name); err != nil {
		return "", err
	}
	lower := strings.ToLower(name)
	if role.Seen(lower) {
		return lower, nil
	}
	// A whole principal is for IAM to judge, since the catalogue may lack it.
	if strings.Contains(lower, ".amazon") || strings.Contains(lower, ".aws") {
		return name, nil
	}
	if service, ok := role.Expand(name); ok {
		return service, nil
	}

	var candidates []string
	for _, entry := range role.Search(name) {
		candidates = append(candidates, entry.Service)
	}
	const shown = 20
	if len(candidates) == 0 || len(candidates) > shown {
		return "", fmt.Errorf("%q is not the short name of a service: %s", name, role.Hint(name))
	}
	return "", fmt.Errorf("%q is not the short name of one service: give one of %s", name, strings.Join(candidates, ", "))
}

func completeServices(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for _, entry := range role.Catalogue() {
		if strings.HasPrefix(entry.Service, typed) {
			completions = append(completions, cobra.CompletionWithDesc(entry.Service, entry.Name))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
