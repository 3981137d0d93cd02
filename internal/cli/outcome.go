package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/ensure"
)

// outcome is what "slr ensure" says of one role.
type outcome struct {
	Service  string `json:"service"`
	Suffix   string `json:"suffix,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	Status   string `json:"status"`
	Name     string `json:"name,omitempty"`
	ARN      string `json:"arn,omitempty"`
	Cause    string `json:"cause,omitempty"`

	failed  bool // an error stopped the work on the role, whatever its status
	missing bool
}

func outcomeOf(r ensure.Result, s strictness) outcome {
	o := outcome{Service: r.Spec.Service, Suffix: r.Spec.Suffix, Optional: s == optional, Name: r.Role.Name, ARN: r.Role.ARN}
	name, nameKnown := r.Spec.Name()
	switch {
	// With an error too, IAM has said that the role exists, but there was no time to read it.
	case r.Role.Created:
		o.Status = "created"
		o.setError(r.Err)
	case r.Role.Name != "":
		o.Status = "existed"
		o.setError(r.Err)
	case errors.Is(r.Err, ensure.ErrNotFound) && nameKnown:
		o.Status = "missing"
		o.Name = name
		o.missing = true
	case errors.Is(r.Err, ensure.ErrNotFound):
		o.Status = "unknown"
		o.Cause = "the catalogue has no name to read"
	case errors.Is(r.Err, ensure.ErrUnknownService) && s != strict:
		o.Status = "skipped"
		o.Cause = "AWS does not let a user create this role, or this partition does not offer it"
	case errors.Is(r.Err, context.Canceled):
		o.Status = "unknown"
		o.setError(r.Err)
	default:
		o.Status = "failed"
		o.setError(r.Err)
	}
	return o
}

func (o *outcome) setError(err error) {
	if err != nil {
		o.Cause = err.Error()
		o.failed = true
	}
}

func (o *ensureOptions) print(cmd *cobra.Command, account string, outcomes []outcome) error {
	if o.asJSON {
		return printJSON(cmd.OutOrStdout(), struct {
			Account string    `json:"account,omitempty"`
			Roles   []outcome `json:"roles"`
		}{account, outcomes})
	}
	width := 0
	for _, r := range outcomes {
		width = max(width, len(r.Service))
	}
	optionalFailures := 0
	for _, r := range outcomes {
		detail := cmp.Or(r.Cause, r.Name)
		if r.Optional && r.failed {
			detail = "(optional) " + detail
			optionalFailures++
		}
		printLine(cmd.OutOrStdout(), "%-7s  %-*s  %s", r.Status, width, r.Service, detail)
	}
	if optionalFailures > 0 {
		printLine(cmd.ErrOrStderr(), "Warning: %s failed.", count(optionalFailures, "optional role"))
	}
	return nil
}

// verdict returns the error that gives the exit status, or nil for 0.
func (o *ensureOptions) verdict(outcomes []outcome) error {
	for _, r := range outcomes {
		if r.failed && !r.Optional {
			return exitError{status: exitFailure}
		}
		// A role that could not be read may be missing too.
		if o.exitCode && (r.missing || r.failed) {
			return exitError{status: exitFailure}
		}
	}
	return nil
}
