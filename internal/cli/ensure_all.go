package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// withCatalogue adds the roles that --all stands for.
func withCatalogue(specs []role.Spec) []role.Spec {
	for _, entry := range role.Catalogue() {
		if entry.InAdvance {
			specs = appendNew(specs, role.Spec{Service: entry.Service})
		}
	}
	return specs
}

// attended reports whether a person can see a question and answer it. Some CI
// systems give their jobs a terminal.
func attended(cmd *cobra.Command) bool {
	return isTerminal(cmd.InOrStdin()) && isTerminal(cmd.ErrOrStderr()) && os.Getenv("CI") == ""
}

// confirmAll asks before so many roles are created.
func confirmAll(cmd *cobra.Command, roles int) bool {
	fmt.Fprintf(cmd.ErrOrStderr(), `This creates up to %d service-linked roles in the account, and slr cannot undo it.
Afterwards, a stack that creates one of them with %s fails, because the role exists.
To see which are missing, run it with --dry-run.
Create them? [y/N] `, roles, role.TypeNative)
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // No answer is no.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
