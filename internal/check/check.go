// Package check finds mistakes with roles. Each rule has a file, and is given a
// [Pass]. A rule reports only what is certain; the rest becomes a note.
package check

import (
	"cmp"
	"slices"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// Rule is a kind of finding. Its name is part of the public interface.
type Rule struct {
	Name, Summary string
	Help          string // why it matters, and what to do
	run           func(*Pass)
}

// Rules lists every rule.
var Rules = []Rule{
	undeclaredRole,
	unorderedRole,
	nativeRole,
	deletesRole,
	protectedRole,
	duplicateRoleName,
	rolePath,
	unknownService,
	suffixRefused,
	badProperty,
	keyNotGranted,
}

// RuleNames returns the name of every rule.
func RuleNames() []string {
	names := make([]string, len(Rules))
	for i, rule := range Rules {
		names[i] = rule.Name
	}
	return names
}

// Report is the outcome for one stack.
type Report struct {
	Needs    []need.Need
	Findings []Finding
	Notes    []stack.Note
}

// Finding is a mistake. Its Problem and Remedy are whole sentences.
type Finding struct {
	Rule     string
	Resource string // empty if it is about the whole template
	Line     int
	Problem  string
	Remedy   string
}

// Message returns the problem and its remedy.
func (f Finding) Message() string { return f.Problem + " " + f.Remedy }

// Run returns a report for each stack, in order.
func Run(stacks ...*stack.Stack) []Report {
	checker := NewChecker(stacks...)
	reports := make([]Report, len(stacks))
	for i := range stacks {
		reports[i] = checker.Report(i)
	}
	return reports
}

// Checker checks stacks as they will be deployed: what the macro would add counts
// as declared and ordered.
type Checker struct {
	needs *need.Result
	plans func() []plan.Plan
	roles func() *roleIndex
}

// NewChecker takes the stacks to check, and any others that may affect them.
func NewChecker(stacks ...*stack.Stack) *Checker {
	needs := plan.AfterMacros(need.Find(stacks...))
	return &Checker{
		needs: needs,
		plans: sync.OnceValue(func() []plan.Plan { return plan.For(plan.Fix, needs) }),
		roles: sync.OnceValue(func() *roleIndex { return indexRoles(needs) }),
	}
}

// Report checks one of the stacks, by its index.
func (c *Checker) Report(i int) Report {
	s := c.needs.Of(c.needs.Places[i])
	return report(&Pass{
		Stack:    s,
		Template: s.Template.WithOwnBudget(),
		fix:      sync.OnceValue(func() fixIndex { return c.fixOf(i) }),
		roles:    c.roles,
	})
}

func (c *Checker) fixOf(i int) fixIndex {
	if c.needs.Places[i].Dialect == stack.Terraform {
		return fixIndex{} // "slr fix" cannot edit a plan.
	}
	return indexFix(c.plans()[i])
}

func report(pass *Pass) Report {
	needs := pass.Needs()
	pass.notes = slices.Clone(pass.Notes())
	noteMacroOrder(pass)
	noteBadSuppressions(pass)
	for _, rule := range Rules {
		pass.start(rule.Name)
		rule.run(pass)
	}
	noteBlocked(pass)
	if pass.Template.Exhausted() && !pass.Incomplete() {
		pass.notes = append(pass.notes, stack.Note{Line: 1, Doubt: true,
			Message: "This template's values have too many combinations, so some were not checked. Split it into smaller templates."})
	}
	slices.SortStableFunc(pass.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(pass.notes, func(a, b stack.Note) int { return cmp.Compare(a.Line, b.Line) })
	return Report{Needs: needs, Findings: pass.findings, Notes: pass.notes}
}
