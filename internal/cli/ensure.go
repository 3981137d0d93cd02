package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

type ensureOptions struct {
	templates                          templateFlags
	like                               string
	all, yes, dryRun, exitCode, asJSON bool
	wait                               time.Duration
	profile, region                    string
}

func ensureCommand() *cobra.Command {
	var o ensureOptions
	cmd := &cobra.Command{
		Use:   "ensure [SERVICE...]",
		Short: "Create the roles that this account lacks",
		Example: `  slr ensure ecs spot
  slr ensure --template cdk.out --profile prod
  slr ensure --like staging --profile prod
  slr ensure ecs spot --dry-run --exit-code`,
		ValidArgsFunction: completeServices,
		RunE:              o.run,
	}
	flags := cmd.Flags()
	o.templates.register(cmd)
	flags.StringVar(&o.like, "like", "", "also the roles that the account of `PROFILE` has, other than those with a suffix")
	flags.BoolVar(&o.all, "all", false, "also every role in the catalogue that makes sense in advance")
	flags.BoolVarP(&o.yes, "yes", "y", false, "with --like or --all, do not ask first")
	flags.DurationVar(&o.wait, "wait", contract.DefaultPropagation, "return only once every role is this old, at most 10m")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only read, and say what is missing")
	flags.BoolVar(&o.exitCode, "exit-code", false, "with --dry-run, exit with status 1 if a role is missing")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.StringVar(&o.profile, "profile", "", "the AWS profile")
	flags.StringVar(&o.region, "region", "", "any region of the partition (default: the profile's, or us-east-1)")
	return cmd
}

func (o *ensureOptions) run(cmd *cobra.Command, args []string) error {
	services, err := principals(args)
	if err != nil {
		return err
	}
	if err := o.validate(cmd, services); err != nil {
		return err
	}

	in, err := o.templates.read(cmd)
	if err != nil {
		return err
	}
	// With nothing to ensure in any account, there is no need for credentials.
	if anywhere := plan.PermissionsFor(in.Stacks...); len(anywhere.Create)+len(services) == 0 && o.like == "" && !o.all {
		printNotes(cmd, anywhere.Notes)
		printLine(cmd.ErrOrStderr(), "No role is required.")
		return o.print(cmd, "", []outcome{})
	}

	// IAM is global: a region only chooses the partition.
	target, err := connect(cmd.Context(), o.profile, o.region, "us-east-1", cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	printLine(cmd.ErrOrStderr(), "Account: %s", target.account)

	ahead := plan.ForAccount(target.account, in.Stacks, in.Context)
	printNotes(cmd, ahead.Notes)
	if !cmd.Flags().Changed("wait") {
		o.wait = max(o.wait, ahead.Propagation)
	}
	wanted, err := o.wanted(cmd, services, ahead.Roles, target)
	if err != nil {
		return err
	}
	if len(wanted) == 0 {
		printLine(cmd.ErrOrStderr(), "There is no role to ensure in this account.")
	} else if o.shouldAsk(cmd) && !confirmRoles(cmd, len(wanted), target.account) {
		return exitError{exitFailure, "no role was created"}
	}
	return o.ensure(cmd, target, wanted)
}

// validate refuses what it can before any sign-in.
func (o *ensureOptions) validate(cmd *cobra.Command, services []string) error {
	if err := contract.ValidatePropagation("--wait", o.wait.Round(time.Second)); err != nil {
		return err
	}
	switch {
	case o.exitCode && !o.dryRun:
		return errors.New("--exit-code applies only to a dry run: give --dry-run too")
	case o.like == "" && cmd.Flags().Changed("like"):
		return errors.New("--like is empty: give the profile of the account to copy")
	case len(services) == 0 && len(o.templates.paths) == 0 && o.like == "" && !o.all:
		return errors.New(`name a service, as in "slr ensure ecs", or give --template, --like or --all`)
	}
	return checkRoleCount(len(services))
}

// ensure works on the roles, prints their states, and waits for the new ones.
func (o *ensureOptions) ensure(cmd *cobra.Command, target connection, wanted wantedRoles) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	stderr := cmd.ErrOrStderr()
	client := &ensure.Client{
		IAM:     target.iam,
		Log:     slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelError})),
		OnRetry: retryProgress(stderr),
	}

	// The strict roles come first, so that an optional one takes none of their time.
	var roles []ensure.Role
	outcomes := []outcome{}
	for _, s := range []strictness{strict, ifOffered, optional} {
		results := o.work(ctx, client, wanted.specs(s))
		roles = append(roles, ensure.Roles(results)...)
		for _, r := range results {
			outcomes = append(outcomes, outcomeOf(r, s))
		}
	}
	if err := o.print(cmd, target.account, outcomes); err != nil {
		return err
	}

	if ctx.Err() != nil {
		return exitError{status: exitFailure}
	}
	if !o.dryRun {
		if err := waitWithProgress(ctx, client, o.wait, roles, stderr); err != nil {
			return exitError{exitFailure, err.Error()}
		}
	}
	return o.verdict(outcomes)
}

func (o *ensureOptions) work(ctx context.Context, client *ensure.Client, specs []role.Spec) []ensure.Result {
	ctx, cancel := context.WithTimeout(ctx, contract.WorkBudget(len(specs)))
	defer cancel()
	if o.dryRun {
		return client.FindAll(ctx, specs)
	}
	return client.EnsureAll(ctx, specs)
}
