package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/install"
)

func printInstallPlan(w io.Writer, p *install.Plan) {
	action := "create"
	if p.Upgrade {
		action = "upgrade"
	}
	printLine(w, "Account %s, region %s: %s the stack %s, with its code in the stack %s.", p.Account, p.Region, action, p.Stack, p.CodeStack)
	for _, s := range p.Settings {
		empty := "none"
		if s.Key == "AllowedServices" {
			empty = "any service"
		}
		printLine(w, "  %-20s %s (%s)", s.Key, cmp.Or(s.Value, empty), s.Origin)
	}
	fmt.Fprintln(w)
}

func printInstalled(w io.Writer, done []*installation) {
	macro := false
	for _, i := range done {
		outcome := "installed"
		if !i.result.Changed {
			outcome = "already up to date, and nothing was changed"
		} else if i.plan.Upgrade {
			outcome = "upgraded"
		}
		printLine(w, "%s: The provider is %s.", i.region, outcome)
		printLine(w, "  Its service token is %s", i.result.Token)
		if !i.result.Macro {
			printLine(w, "  It has no macro, because ExportName is not %s.", contract.TokenExport)
		}
		macro = macro || i.result.Macro
	}
	if macro {
		fmt.Fprintf(w, "\nAdd this line to a template. If it has other transforms, list this one last.\n\n  Transform: %s\n", contract.MacroName)
	}
}

// installFailures prints why each region failed, and returns the command's error.
func installFailures(w io.Writer, all []*installation) (err error) {
	for _, i := range all {
		if i.err == nil {
			continue
		}
		reason := i.err.Error()
		if errors.Is(i.err, context.Canceled) {
			reason = `interrupted. CloudFormation finishes what it has started: run "slr install" again to go on`
		}
		printLine(w, "slr: %s: %s", i.region, reason)
		err = exitError{status: exitFailure}
	}
	return err
}
