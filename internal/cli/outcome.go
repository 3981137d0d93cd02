package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/ensure"
)

// outcome is what "slr ensure" says of one role.
type outcome struct {
	Service string `json:"service"`
	Suffix  string `json:"suffix,omitempty"`
	Status  string `json:"status"`
	Name    string `json:"name,omitempty"`
	ARN     string `json:"arn,omitempty"`
	Cause   string `json:"cause,omitempty"`

	unfinished bool
}

// outcomeOf words a result. Only a role that nobody named may be skipped.
func outcomeOf(r ensure.Result, named bool) outcome {
	o := outcome{Service: r.Spec.Service, Suffix: r.Spec.Suffix, Name: r.Role.Name, ARN: r.Role.ARN}
	name, nameKnown := r.Spec.Name()
	switch {
	case r.Role.Name != "":
		// IAM has said that it exists, even if there was no time to read it.
		o.Status = "existed"
		if r.Role.Created {
			o.Status = "created"
		}
		o.stoppedBy(r.Err)
	case errors.Is(r.Err, ensure.ErrNotFound) && nameKnown:
		o.Status, o.Name = "missing", name
	case errors.Is(r.Err, ensure.ErrNotFound):
		o.Status, o.Cause = "unknown", "the catalogue has no name to read"
	case errors.Is(r.Err, ensure.ErrUnknownService) && !named:
		o.Status, o.Cause = "skipped", "this partition does not offer it"
	case errors.Is(r.Err, context.Canceled):
		o.Status = "unknown"
		o.stoppedBy(r.Err)
	default:
		o.Status = "failed"
		o.stoppedBy(r.Err)
	}
	return o
}

func (o *outcome) stoppedBy(err error) {
	if err != nil {
		o.Cause, o.unfinished = err.Error(), true
	}
}

// print writes the outcomes, and returns an error if any is unfinished.
func (o *ensureOptions) print(cmd *cobra.Command, outcomes []outcome) error {
	if o.asJSON {
		if err := printJSON(cmd.OutOrStdout(), map[string][]outcome{"roles": outcomes}); err != nil {
			return err
		}
	} else {
		width := 0
		for _, r := range outcomes {
			width = max(width, len(r.Service))
		}
		for _, r := range outcomes {
			printLine(cmd.OutOrStdout(), "%-7s  %-*s  %s", r.Status, width, r.Service, cmp.Or(r.Cause, r.Name))
		}
	}
	if slices.ContainsFunc(outcomes, func(r outcome) bool { return r.unfinished }) {
		return exitError{status: exitFailure}
	}
	return nil
}

func waitWithProgress(ctx context.Context, client *ensure.Client, age time.Duration, roles []ensure.Role, progress io.Writer) error {
	const every = 10 * time.Second
	for {
		left := ensure.Remaining(age, roles...)
		if left == 0 {
			return nil
		}
		printLine(progress, "Waiting for IAM to propagate: %v left", left.Round(time.Second))
		step, cancel := context.WithTimeout(ctx, every)
		err := client.Wait(step, age, roles...)
		cancel()
		if ctx.Err() != nil {
			return err
		}
	}
}
