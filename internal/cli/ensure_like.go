package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// rolesOfOtherAccount returns the roles that --like stands for, and shows them.
// It only reads that account.
func (o *ensureOptions) rolesOfOtherAccount(cmd *cobra.Command, target connection) ([]role.Spec, error) {
	stderr := cmd.ErrOrStderr()
	other, err := connect(cmd.Context(), o.like, "", target.region, stderr)
	if err != nil {
		return nil, fmt.Errorf("--like %s: %w", o.like, err)
	}
	if other.account == target.account {
		return nil, fmt.Errorf("--like %s is account %s itself: give --profile for the account that should get the roles", o.like, target.account)
	}
	roles, err := listServiceLinkedRoles(cmd.Context(), other.iam)
	if err != nil {
		return nil, exitError{exitFailure, fmt.Sprintf(
			"--like %s: the roles of account %s could not be listed: check that the profile may call iam:ListRoles (%v)", o.like, other.account, err)}
	}

	var services, suffixed []string
	for _, r := range roles {
		name := aws.ToString(r.RoleName)
		service, _, _ := strings.Cut(strings.TrimPrefix(aws.ToString(r.Path), role.PathPrefix), "/")
		if isSuffixedRole(service, name) {
			suffixed = append(suffixed, name)
		} else {
			services = append(services, service)
		}
	}
	slices.Sort(services)
	services = slices.Compact(services)

	printLine(stderr, "Account %s (profile %s) has the roles of %s:", other.account, o.like, count(len(services), "service"))
	var specs []role.Spec
	for _, service := range services {
		printLine(stderr, "  %s", service)
		specs = append(specs, role.Spec{Service: service})
	}
	if len(suffixed) > 0 {
		printLine(stderr, "Left out, because of a suffix: %s", strings.Join(suffixed, ", "))
	}
	return specs, nil
}

func listServiceLinkedRoles(ctx context.Context, client *iam.Client) ([]types.Role, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	var roles []types.Role
	pages := iam.NewListRolesPaginator(client, &iam.ListRolesInput{PathPrefix: new(role.PathPrefix)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		roles = append(roles, page.Roles...)
	}
	return roles, nil
}

// isSuffixedRole reports whether a service's role of this name has a suffix. Many
// plain names hold an underscore too, so only the catalogue can tell. A service
// that it lacks is taken to have no suffix, as most have none.
func isSuffixedRole(service, name string) bool {
	entry, known := role.Lookup(service)
	return known && strings.Count(name, "_") > strings.Count(entry.Name, "_")
}
