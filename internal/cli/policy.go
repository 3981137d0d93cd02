package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/role"
)

func policyCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "policy SERVICE...",
		Short:             "Print the least IAM policy that ensures these roles",
		Example:           "  slr policy ecs spot > policy.json",
		ValidArgsFunction: completeServices,
		RunE: func(cmd *cobra.Command, args []string) error {
			services, err := principals(args)
			if err != nil {
				return err
			}
			if len(services) == 0 {
				return errors.New(`name a service, as in "slr policy ecs"`)
			}
			for _, service := range services {
				if right, ok := role.NearMiss(service); ok {
					printLine(cmd.ErrOrStderr(), "slr: the catalogue lacks %s: did you mean %s?", service, right)
				}
			}
			// IAM's calls act only on the caller's account, so the wildcards widen nothing.
			anywhere := role.Account{Partition: "*", ID: "*"}
			return printJSON(cmd.OutOrStdout(), role.NewPolicy(anywhere.AllowEnsure(services)...))
		},
	}
}
