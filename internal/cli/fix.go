package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/edit"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/source"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const standardInput = "-"

type fixOptions struct {
	inputFlags
	diff bool
}

func fixCommand() *cobra.Command {
	var o fixOptions
	cmd := &cobra.Command{
		Use:   "fix PATH...",
		Short: "Write the roles that templates need into their files",
		Long: "Write the roles that templates need into their files, for places that refuse macros. Needs no credentials.\n" +
			"A PATH is a template or a folder. With -, it reads standard input and prints the result.\n\n" +
			"A file that cannot be edited safely is left alone, and the edits to make by hand are printed.",
		Example: `  slr fix --diff template.yaml
  slr fix templates/ --provided ecs`,
		RunE: o.run,
	}
	cmd.Flags().BoolVar(&o.diff, "diff", false, "print a unified diff, and write no file")
	o.register(cmd)
	return cmd
}

func (o *fixOptions) run(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New(`name a template or a folder, as in "slr fix template.yaml", or - for standard input`)
	}
	f := fixer{diff: o.diff, out: cmd.OutOrStdout(), report: fixReport{printer: newPrinter(cmd.OutOrStdout())}}
	if o.diff || slices.Contains(paths, standardInput) {
		f.report.printer = newPrinter(cmd.ErrOrStderr())
	}
	cmd.SetIn(io.TeeReader(cmd.InOrStdin(), &f.piped))
	in, err := o.load(cmd, paths)
	if err != nil {
		return err
	}
	refuseTerraform(&in)

	for i, p := range plan.Make(plan.Fix, in.Stacks...) {
		if err := f.fix(in.Stacks[i], p); err != nil {
			return err
		}
		f.report.remaining(in.Stacks[i], p)
	}
	f.report.passed(in.Passed, false)
	f.report.summary(len(in.Stacks), o.diff)

	for _, broken := range in.Broken {
		printLine(cmd.ErrOrStderr(), "slr: %v", broken)
	}
	switch {
	case len(in.Broken) > 0:
		return exitError{status: exitUnusable}
	case len(f.report.unfinished) > 0:
		return exitError{status: exitFailure}
	}
	return nil
}

func refuseTerraform(in *source.Inputs) {
	in.Stacks = slices.DeleteFunc(in.Stacks, func(st *stack.Stack) bool {
		refusal := source.Broken{File: st.Name, Cause: `a Terraform plan cannot be edited: run "slr ensure --template" on it before you apply it`}
		if st.Dialect == stack.Terraform && !slices.Contains(in.Broken, refusal) {
			in.Broken = append(in.Broken, refusal)
		}
		return st.Dialect == stack.Terraform
	})
}

// fixer applies plans to files.
type fixer struct {
	diff   bool
	piped  bytes.Buffer // what standard input held
	out    io.Writer    // for diffs, and for the template from standard input
	report fixReport
}

// fix applies all of a plan or none of it. It fails only if it cannot print.
func (f *fixer) fix(st *stack.Stack, p plan.Plan) error {
	edits := p.Edits()
	if advice := generatorAdvice(st); advice != "" && len(edits) > 0 {
		f.report.generated(st, p, advice)
		return nil
	}
	before, after, err := f.edit(st.Name, edits)
	switch {
	case err != nil:
		f.report.leftAlone(st, err, edit.Instructions(before, edits))
		after = before
	case len(edits) > 0:
		f.report.changed(st, p, f.diff)
	}

	if f.diff {
		return printDiff(f.out, st.Name, edit.Text(before), edit.Text(after))
	}
	if st.Name == standardInput {
		_, err := f.out.Write(after)
		return err
	}
	return nil
}

// edit returns an input's content before and after the edits, and saves a file.
func (f *fixer) edit(name string, edits []template.Edit) (before, after []byte, err error) {
	if name == standardInput {
		after, err = edit.File(f.piped.Bytes(), edits)
		return f.piped.Bytes(), after, err
	}
	if len(edits) == 0 {
		return nil, nil, nil
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, nil, errors.New("it is not a regular file")
	}
	if before, err = os.ReadFile(name); err != nil {
		return nil, nil, err
	}
	if after, err = edit.File(before, edits); err == nil && !f.diff {
		err = edit.Replace(name, after)
	}
	return before, after, err
}

// generatorAdvice says where to make the change if a tool wrote the template,
// since that tool would undo an edit.
func generatorAdvice(st *stack.Stack) string {
	switch {
	case st.Dialect == stack.Assembly:
		return `CDK writes it. In the app, call stack.addTransform("` + contract.MacroName + `") or, in Go, cdk.EnsureServiceLinkedRoles(app, nil).`
	case filepath.Base(filepath.Dir(st.Name)) == ".serverless":
		return `the Serverless Framework writes it. In serverless.yml, add "Transform: ` + contract.MacroName + `" under "resources".`
	}
	return ""
}
