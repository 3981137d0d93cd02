package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/role"
)

func listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [TEXT]",
		Short: "List the catalogue of services and their roles",
		Example: `  slr list
  slr list elb
  slr list scaling --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			text := strings.Join(args, "")
			entries := role.Search(text)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string][]role.Entry{"roles": entries})
			}
			if len(entries) == 0 {
				printLine(cmd.ErrOrStderr(), "Nothing in the catalogue matches %q. A principal that it lacks can still be ensured.", text)
				return nil
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "SERVICE\tROLE\tSUFFIX\tEVIDENCE")
			for _, e := range entries {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.Service, e.Name, e.Suffix, e.Evidence)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
