package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/install"
)

type installOptions struct {
	regions, parameters  []string
	profile, stack, code string
	dryRun               bool
}

// installation is the install in one region, as far as it has come.
type installation struct {
	region string
	plan   *install.Plan
	result install.Result
	err    error
}

func installCommand() *cobra.Command {
	var o installOptions
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Deploy or upgrade the provider and its macro",
		Long: `Deploy or upgrade the provider and its macro, once in each region that has stacks.

An upgrade keeps every parameter that you do not give again.`,
		Example: `  slr install
  slr install --region us-east-1 --region eu-west-1 --parameter AllowedServices=ecs,spot
  slr install --profile prod --dry-run`,
		Args: cobra.NoArgs,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.regions, "region", nil, "a region to install in (repeatable; default: the profile's)")
	flags.StringVar(&o.profile, "profile", "", "the AWS profile")
	flags.StringVar(&o.stack, "stack-name", "ensure-slr", "the name of the provider's stack")
	flags.StringArrayVar(&o.parameters, "parameter", nil, "a parameter of the provider, as `Key=Value` (repeatable)")
	flags.StringVar(&o.code, "code", "", "the function's zip (default: the one that belongs to this slr)")
	flags.BoolVar(&o.dryRun, "dry-run", false, "print the account, region and parameters, and change nothing")
	return cmd
}

func (o *installOptions) run(cmd *cobra.Command, _ []string) error {
	request, err := o.request()
	if err != nil {
		return err
	}
	var code []byte
	if cmd.Flags().Changed("code") {
		if code, err = install.ReadCode(o.code); err != nil {
			return fmt.Errorf("--code: %w", err)
		}
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	all, err := o.prepare(ctx, cmd, request)
	if err != nil {
		return err
	}

	if ready := succeeding(all); len(ready) > 0 && !o.dryRun {
		if code == nil {
			if code, err = install.OwnCode(ctx, func(line string) { printLine(cmd.ErrOrStderr(), "%s", line) }); err != nil {
				return exitError{exitFailure, err.Error()}
			}
		}
		atOnce(ready, func(i *installation) { i.result, i.err = i.plan.Apply(ctx, code) })
		printInstalled(cmd.OutOrStdout(), succeeding(all))
	}
	return installFailures(cmd.ErrOrStderr(), all)
}

// prepare makes each region's plan, and prints it.
func (o *installOptions) prepare(ctx context.Context, cmd *cobra.Command, request install.Request) ([]*installation, error) {
	all, err := o.installations(cmd)
	if err != nil {
		return nil, err
	}
	cfg, err := loadConfig(ctx, o.profile, all[0].region, "", cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	all[0].region = cfg.Region

	var terminal sync.Mutex
	atOnce(all, func(i *installation) {
		regional := cfg.Copy()
		regional.Region = i.region
		i.plan, i.err = install.Prepare(ctx, regional, request, func(line string) {
			terminal.Lock()
			defer terminal.Unlock()
			printLine(cmd.ErrOrStderr(), "%s: %s", i.region, line)
		})
	})
	for _, i := range succeeding(all) {
		printInstallPlan(cmd.OutOrStdout(), i.plan)
	}
	return all, nil
}

var regionName = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)

// installations returns one for each region. A lone one without a region is the profile's.
func (o *installOptions) installations(cmd *cobra.Command) ([]*installation, error) {
	if !cmd.Flags().Changed("region") {
		return []*installation{{}}, nil
	}
	var all []*installation
	for region := range strings.SplitSeq(strings.Join(o.regions, ","), ",") {
		region = strings.TrimSpace(region)
		if !regionName.MatchString(region) {
			return nil, fmt.Errorf("--region is %q: give a region's code, such as eu-west-1", region)
		}
		if !slices.ContainsFunc(all, func(i *installation) bool { return i.region == region }) {
			all = append(all, &installation{region: region})
		}
	}
	return all, nil
}

func (o *installOptions) request() (install.Request, error) {
	r := install.Request{Stack: o.stack, Parameters: map[string]string{}}
	for _, parameter := range o.parameters {
		key, value, ok := strings.Cut(parameter, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if !ok {
			return r, fmt.Errorf("--parameter is %q: write Key=Value, as in AllowedServices=ecs,spot", parameter)
		}
		if _, twice := r.Parameters[key]; twice {
			return r, fmt.Errorf("--parameter %s is given twice: give it once, with commas in a list", key)
		}
		if key == "Services" || key == "AllowedServices" {
			services, err := principals([]string{value})
			if err != nil {
				return r, fmt.Errorf("--parameter %s: %w", key, err)
			}
			// An empty AllowedServices allows every service, so it must be meant.
			if len(services) == 0 && value != "" {
				return r, fmt.Errorf("--parameter %s names no service: to make it empty, write %[1]s=", key)
			}
			value = strings.Join(services, ",")
		}
		r.Parameters[key] = value
	}
	return r, r.Validate()
}

func atOnce(all []*installation, do func(*installation)) {
	var regions sync.WaitGroup
	for _, i := range all {
		regions.Go(func() { do(i) })
	}
	regions.Wait()
}

func succeeding(all []*installation) []*installation {
	return slices.DeleteFunc(slices.Clone(all), func(i *installation) bool { return i.err != nil })
}
