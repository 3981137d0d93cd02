package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// shouldAsk is true where the user has not chosen the roles one by one.
func (o *ensureOptions) shouldAsk(cmd *cobra.Command) bool {
	return (o.all || o.like != "") && !o.yes && !o.dryRun && attended(cmd)
}

// attended reports whether a person can see a question and answer it. Some CI
// systems give their jobs a terminal.
func attended(cmd *cobra.Command) bool {
	return isTerminal(cmd.InOrStdin()) && isTerminal(cmd.ErrOrStderr()) && os.Getenv("CI") == ""
}

// confirmRoles asks before the roles are created.
func confirmRoles(cmd *cobra.Command, roles int, account string) bool {
	fmt.Fprintf(cmd.ErrOrStderr(), `This creates up to %s in account %s, and slr cannot undo it.
Afterwards, a stack that creates one of them with %s fails, because the role exists.
To see which are missing, run it with --dry-run.
Create them? [y/N] `, count(roles, "service-linked role"), account, role.TypeNative)
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // No answer is no.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
