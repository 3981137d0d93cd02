package cli

import (
	"bufio"
	"fmt"
	"io"

	"github.com/ensureslr/ensure-slr/internal/check"
)

func writeText(out io.Writer, c checked) error {
	w := bufio.NewWriter(out)
	for i, report := range c.reports {
		file := c.stacks[i].Name
		printNeeds(w, file, report.Needs)
		for _, f := range report.Findings {
			printLine(w, "%s:%d: %s: %s: %s", file, f.Line, f.Rule, label(c.stacks[i], f.Resource), f.Message())
		}
		for _, note := range report.Notes {
			printNote(w, file, note)
		}
		fmt.Fprintln(w)
	}
	printLine(w, "%s in %s", count(c.findings(), "finding"), count(len(c.stacks), "template"))
	return w.Flush()
}

func printNeeds(w io.Writer, file string, needs []check.Need) {
	printLine(w, "%s needs %s", file, count(len(needs), "service-linked role"))
	for _, need := range needs {
		state := "not declared"
		if need.Declared() {
			state = "declared"
		}
		printLine(w, "  %s (%s, %s)", need.Spec, need.Level, state)
		for _, use := range need.Uses {
			printLine(w, "    %s: %s", use.Resource.ID, use.Why)
		}
	}
}

func printNote(w io.Writer, file string, note check.Note) {
	if note.Resource != "" {
		note.Message = note.Resource + ": " + note.Message
	}
	printLine(w, "%s:%d: note: %s", file, note.Line, note.Message)
}

// label names a resource, by its construct path too if CDK made it.
func label(stack *check.Stack, id string) string {
	if id == "" {
		return "Transform"
	}
	if path := stack.Template.Resource(id).Metadata.Get("aws:cdk:path").String(); path != "" {
		return fmt.Sprintf("%s (%s)", id, path)
	}
	return id
}
