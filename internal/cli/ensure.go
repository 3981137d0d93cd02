package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/role"
)

type ensureOptions struct {
	templates                templateFlags
	all, yes, dryRun, asJSON bool
	wait                     time.Duration
	profile, region          string
}

func ensureCommand() *cobra.Command {
	var o ensureOptions
	cmd := &cobra.Command{
		Use:   "ensure [SERVICE...]",
		Short: "Create the roles that this account lacks",
		Example: `  slr ensure ecs spot
  slr ensure --template cdk.out --profile prod
  slr ensure --all --dry-run`,
		ValidArgsFunction: completeServices,
		RunE:              o.run,
	}
	flags := cmd.Flags()
	o.templates.register(cmd)
	flags.BoolVar(&o.all, "all", false, "also every role in the catalogue that makes sense in advance")
	flags.BoolVarP(&o.yes, "yes", "y", false, "with --all, do not ask first")
	flags.DurationVar(&o.wait, "wait", contract.DefaultPropagation, "return only once every role is this old, at most 10m")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only read, and say what is missing")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.StringVar(&o.profile, "profile", "", "the AWS profile")
	flags.StringVar(&o.region, "region", "", "any region of the partition (default: the profile's, or us-east-1)")
	return cmd
}

func (o *ensureOptions) run(cmd *cobra.Command, args []string) error {
	if err := contract.ValidatePropagation("--wait", o.wait.Round(time.Second)); err != nil {
		return err
	}
	named, err := o.named(cmd, args)
	if err != nil {
		return err
	}
	specs := slices.Clone(named)
	if o.all {
		specs = withCatalogue(specs)
	}
	if o.all && !o.yes && !o.dryRun && attended(cmd) && !confirmAll(cmd, len(specs)) {
		return exitError{exitFailure, "no role was created"}
	}
	if len(specs) == 0 {
		printLine(cmd.ErrOrStderr(), "No role is required.")
		return o.print(cmd, []outcome{})
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	client, err := connect(ctx, o.profile, o.region, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	work, cancel := context.WithTimeout(ctx, contract.WorkBudget(len(specs)))
	defer cancel()
	do := client.EnsureAll
	if o.dryRun {
		do = client.FindAll
	}
	results := do(work, specs)

	outcomes := make([]outcome, len(results))
	for i, r := range results {
		outcomes[i] = outcomeOf(r, i < len(named))
	}
	failure := o.print(cmd, outcomes)
	if !o.dryRun && ctx.Err() == nil {
		if err := waitWithProgress(ctx, client, o.wait, ensure.Roles(results), cmd.ErrOrStderr()); err != nil {
			return exitError{exitFailure, err.Error()}
		}
	}
	return failure
}

// named returns the roles that the arguments and templates ask for.
func (o *ensureOptions) named(cmd *cobra.Command, args []string) ([]role.Spec, error) {
	services, err := principals(args)
	if err != nil {
		return nil, err
	}
	if len(services)+len(o.templates.paths) == 0 && !o.all {
		return nil, errors.New(`name a service, as in "slr ensure ecs", or give --template or --all`)
	}
	var specs []role.Spec
	for _, service := range services {
		specs = append(specs, role.Spec{Service: service})
	}

	needed, err := o.templates.roles(cmd)
	if err != nil {
		return nil, err
	}
	for _, spec := range needed {
		specs = appendNew(specs, spec)
	}
	if len(specs) > contract.MaxServices {
		return nil, fmt.Errorf("that is %d roles: ask for at most %d at a time", len(specs), contract.MaxServices)
	}
	return specs, nil
}

func appendNew(specs []role.Spec, spec role.Spec) []role.Spec {
	if slices.ContainsFunc(specs, spec.Is) {
		return specs
	}
	return append(specs, spec)
}
