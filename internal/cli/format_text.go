package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

func writeText(out io.Writer, c checked) error {
	buffer := bufio.NewWriter(out)
	p := newPrinter(out)
	p.Writer = buffer
	for i, st := range c.Stacks {
		report := c.reports[i]
		listed := c.verbose || c.single && (i == 0 || len(report.Needs) > 0)
		if listed {
			p.needs(report)
		}
		for _, f := range report.Findings {
			p.say(place(st, f.Line), red, f.Rule, f.text)
		}
		for _, n := range report.Notes {
			p.say(place(st, n.Line), yellow, "note", n.text)
		}
		if listed || len(report.Findings)+len(report.Notes) > 0 {
			fmt.Fprintln(p)
		}
	}
	p.passed(c.Passed, c.verbose)
	p.summary(c)
	return buffer.Flush()
}

func (p printer) needs(report report) {
	name := report.File
	if report.StackSet != "" {
		name += " (stack set " + report.StackSet + ")"
	}
	total := count(len(report.Needs), "service-linked role")
	if report.doubt {
		total += ", and maybe more: see the notes"
	}
	fmt.Fprintln(p, p.paint(bold, name), "needs", total)
	for _, n := range report.Needs {
		state := "not declared"
		if n.Declared {
			state = "declared"
		}
		printLine(p, "  %s (%s, %s)", role.Spec{Service: n.Service, Suffix: n.Suffix}, n.Level, state)
		for _, use := range n.uses {
			printLine(p, "    %s", use)
		}
	}
}

func (p printer) summary(c checked) {
	plans := map[string]bool{} // A plan has a stack for each account.
	templates := 0
	for _, st := range c.Stacks {
		if st.Dialect == stack.Terraform {
			plans[st.Name] = true
		} else {
			templates++
		}
	}
	var inputs []string
	if templates > 0 || len(plans) == 0 {
		inputs = append(inputs, count(templates, "template"))
	}
	if len(plans) > 0 {
		inputs = append(inputs, count(len(plans), "plan"))
	}

	line := count(c.findings(), "finding") + " in " + strings.Join(inputs, " and ")
	if len(c.Passed) > 0 {
		line += ", " + count(len(c.Passed), "file") + " passed over"
	}
	if len(c.Broken) > 0 {
		line += ", " + count(len(c.Broken), "input") + " unusable"
	}
	look := green
	if c.findings()+len(c.Broken) > 0 {
		look = red
	}
	fmt.Fprintln(p, p.paint(look, line))
}
