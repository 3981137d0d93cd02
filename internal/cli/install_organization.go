package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/install"
)

func (o *installOptions) installInOrganization(ctx context.Context, cmd *cobra.Command, installer *install.Installer, request install.Request, source codeSource) error {
	plan, err := installer.PlanStackSet(ctx, request)
	if err != nil {
		return printInstallError(cmd.ErrOrStderr(), "", err)
	}
	printStackSetPlan(cmd.OutOrStdout(), plan)
	if o.dryRun {
		return nil
	}
	code, err := source(ctx)
	if err != nil {
		return err
	}
	result, err := plan.Apply(ctx, code)
	if err != nil {
		return printInstallError(cmd.ErrOrStderr(), "", err)
	}
	printStackSetResult(cmd.OutOrStdout(), plan, result)
	if len(result.Failures) == 0 {
		return nil
	}
	printAccountFailures(cmd.ErrOrStderr(), result.Failures)
	return exitError{exitFailure, count(len(result.Failures), "stack") + " failed. Correct the causes and run the same command again"}
}

func printStackSetPlan(w io.Writer, p *install.StackSetPlan) {
	printLine(w, "Organisation %s, from the account %s: %s the stack set %s in %s.", p.Organization, p.Account, installVerb(p.Change), p.Name, p.Region)
	printChange(w, p.Change)
	printLine(w, "The code goes into the stack %s in %s. Only the organisation can read it.", p.CodeStack, strings.Join(p.CodeRegions, ", "))
	for _, ou := range p.OUs {
		printLine(w, "%s has %s: %s to create in %s.", ou.ID, count(len(ou.Accounts), "account"), count(ou.Missing, "stack"), strings.Join(p.Regions, ", "))
	}
	if len(p.OwnValues) > 0 {
		printLine(w, "The stack set keeps its %s. The values above apply to them too, except for these:", count(p.Instances, "stack"))
		printOwnValues(w, p.OwnValues)
	} else if p.Instances > 0 {
		printLine(w, "The stack set keeps its %s, and any change above applies to them too.", count(p.Instances, "stack"))
	}
	if len(p.OtherOUs) > 0 {
		printLine(w, "It also stays in %s.", strings.Join(p.OtherOUs, ", "))
	}
	if p.Retries > 0 {
		printLine(w, "It tries again for %s that failed before.", count(p.Retries, "stack"))
	}
	if p.HeldBack > 0 {
		printLine(w, "It holds back %s for as long as the account may have its own provider.", count(p.HeldBack, "stack"))
	}
	if p.Busy {
		printLine(w, "An operation is under way on the stack set. The install waits for it first.")
	}
	if p.AutoDeploymentOff {
		printLine(w, "Automatic deployment is off for this stack set, so run this again when an account joins.")
	} else {
		printLine(w, "An account that joins later gets the provider too.")
	}
	printLimitOfTheHold(w, p)
	fmt.Fprintln(w)
}

func printOwnValues(w io.Writer, stacks []install.OwnValues) {
	for _, stack := range stacks {
		for _, s := range stack.Settings {
			value := oldAndNew(install.Word(s.Key, s.Old), install.Word(s.Key, s.Value))
			printLine(w, "  %s %s: %s %s", stack.Account, stack.Region, s.Key, value)
		}
	}
}

// printLimitOfTheHold says which of the accounts' own providers an install can protect.
func printLimitOfTheHold(w io.Writer, p *install.StackSetPlan) {
	if p.HasMacro() {
		printLine(w, "An account with its own provider in one of these regions is held back.")
		printLine(w, "Limit: slr cannot see an own provider in another region, under another ExportName, or in an account that joins later.")
	} else {
		printLine(w, "Limit: slr cannot see an account's own provider, unless it has the same region and the same ExportName.")
	}
	printLine(w, "Such an account gets the values above, even if its own limits are stricter.")
}

func printStackSetResult(w io.Writer, p *install.StackSetPlan, result install.StackSetResult) {
	summary := "The provider is up to date in " + count(result.Current, "stack")
	if !result.Changed {
		summary += ", and nothing was changed"
	}
	printLine(w, "%s.", summary)
	if result.Suspended > 0 {
		printLine(w, "  It skipped %s of suspended accounts.", count(result.Suspended, "stack"))
	}
	switch {
	case result.Current == 0:
	case p.HasMacro():
		printMacroUsage(w)
	default:
		printNoMacro(w)
	}
}

// printAccountFailures lists every failure, and then each remedy once, with its accounts.
func printAccountFailures(w io.Writer, failures []install.Failure) {
	var remedies []string
	accounts := map[string][]string{}
	for _, f := range failures {
		printLine(w, "slr: account %s, region %s: %s", f.Account, f.Region, f.Reason)
		if f.Remedy == "" {
			continue
		}
		if accounts[f.Remedy] == nil {
			remedies = append(remedies, f.Remedy)
		}
		accounts[f.Remedy] = append(accounts[f.Remedy], f.Account)
	}
	for _, remedy := range remedies {
		printLine(w, "slr: %s: %s", strings.Join(slices.Compact(accounts[remedy]), ", "), remedy)
	}
}
