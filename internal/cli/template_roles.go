package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// templateFlags let ensure and policy take their roles from templates.
type templateFlags struct {
	inputFlags
	paths []string
}

func (f *templateFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.paths, "template", nil, "also the roles that the template, folder or Terraform plan at `PATH` needs (repeatable)")
	f.inputFlags.register(cmd)
}

// roles returns the roles that the templates need. It warns of those that it
// cannot be sure of.
func (f *templateFlags) roles(cmd *cobra.Command) ([]role.Spec, error) {
	if len(f.paths) == 0 && (f.includeAutomatic || len(f.provided)+len(f.exclude) > 0) {
		return nil, errors.New("--include-automatic, --provided and --exclude apply only to templates: give --template too")
	}
	in, err := f.load(cmd, f.paths)
	if err != nil {
		return nil, err
	}
	if len(in.Broken) > 0 {
		return nil, in.Broken[0]
	}

	specs, doubts := plan.Roles(in.Stacks...)
	warnings := newPrinter(cmd.ErrOrStderr())
	for _, doubt := range doubts {
		warnings.note(doubt.Stack, doubt.Note)
	}
	warnings.passed(in.Passed, false)
	return specs, nil
}
