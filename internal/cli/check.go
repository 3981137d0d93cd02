package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/source"
)

// checked is the outcome of "slr check".
type checked struct {
	stacks  []*check.Stack
	reports []check.Report // one for each stack
	broken  []source.Broken
}

func (c checked) findings() int {
	n := 0
	for _, report := range c.reports {
		n += len(report.Findings)
	}
	return n
}

var formats = map[string]func(io.Writer, checked) error{"text": writeText, "json": writeJSON, "sarif": writeSARIF}

type checkOptions struct {
	format string
	asJSON bool
	ignore []string
}

func checkCommand() *cobra.Command {
	var o checkOptions
	var rules strings.Builder
	for _, rule := range check.Rules {
		fmt.Fprintf(&rules, "\n  %-20s %s", rule.Name, rule.Summary)
	}
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Say which roles templates need, and find their mistakes with roles",
		Long: "Say which roles templates need, and find their mistakes with roles. Needs no credentials.\n" +
			"A PATH is a template, a folder such as cdk.out, or - for standard input.\n\nRules:" + rules.String(),
		Example: `  slr check template.yaml
  slr check cdk.out --ignore undeclared-role
  slr check --format sarif templates/ > slr.sarif`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "text", "text, json or sarif")
	flags.BoolVar(&o.asJSON, "json", false, "the same as --format json")
	flags.StringSliceVar(&o.ignore, "ignore", nil, "a rule not to report (repeatable)")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	for name, values := range map[string][]string{"format": slices.Sorted(maps.Keys(formats)), "ignore": check.RuleNames()} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	return cmd
}

func (o *checkOptions) run(cmd *cobra.Command, paths []string) error {
	if o.asJSON {
		o.format = "json"
	}
	write, ok := formats[strings.ToLower(o.format)]
	if !ok {
		return fmt.Errorf("--format is %q: give text, json or sarif", o.format)
	}
	for _, rule := range o.ignore {
		if !slices.Contains(check.RuleNames(), rule) {
			return fmt.Errorf("--ignore is %q: give one of %s", rule, strings.Join(check.RuleNames(), ", "))
		}
	}
	if len(paths) == 0 {
		return errors.New(`name a template or a folder, as in "slr check cdk.out", or - for standard input`)
	}

	var c checked
	c.stacks, c.broken = source.Load(paths, cmd.InOrStdin())
	c.reports = plan.Review(c.stacks...)
	for i := range c.reports {
		c.reports[i].Findings = slices.DeleteFunc(c.reports[i].Findings, func(f check.Finding) bool {
			return slices.Contains(o.ignore, f.Rule)
		})
	}
	if err := write(cmd.OutOrStdout(), c); err != nil {
		return err
	}

	for _, broken := range c.broken {
		printLine(cmd.ErrOrStderr(), "slr: %v", broken)
	}
	switch {
	case len(c.broken) > 0:
		return exitError{status: exitUnusable}
	case c.findings() > 0:
		return exitError{status: exitFailure}
	}
	return nil
}
