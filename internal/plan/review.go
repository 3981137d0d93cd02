package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// Review checks stacks as they will be deployed: what the macro would add counts
// as declared and ordered. Where a role is missing, the advice is the plan's.
func Review(stacks ...*stack.Stack) []check.Report {
	checker := check.New(stacks...)
	runMacros(checker, stacks)
	reports, missing := make([]check.Report, len(stacks)), false
	for i, st := range stacks {
		reports[i] = checker.Report(st)
		// A mistake in what the macro adds is reported where it came from.
		reports[i].Findings = slices.DeleteFunc(reports[i].Findings, func(f check.Finding) bool {
			return f.Resource != "" && st.Template.Resource(f.Resource) == nil
		})
		missing = missing || st.Dialect != stack.Terraform && slices.ContainsFunc(reports[i].Findings, aboutNeed)
	}
	if missing {
		for i, plan := range makeAll(checker, Fix, stacks) {
			plan.advise(reports[i].Findings, stacks[i].Dialect)
		}
	}
	return reports
}

func aboutNeed(f check.Finding) bool { return f.Role != role.Spec{} }

func (p Plan) advise(findings []check.Finding, dialect stack.Dialect) {
	type use struct {
		resource string
		role     role.Spec
	}
	blocked, waits := map[use]Blocked{}, map[string][]string{}
	for _, b := range p.Blocked {
		blocked[use{b.Resource, b.Role}] = b
	}
	for _, w := range p.Waits {
		waits[w.Resource] = append(waits[w.Resource], w.For)
	}
	for i, f := range findings {
		if b, ok := blocked[use{f.Resource, f.Role}]; ok {
			findings[i].Remedy = b.Reason + " " + b.Remedy
		} else if ids := waits[f.Resource]; f.Rule == check.RuleUnordered && dialect == stack.CloudFormation && len(p.Declare) == 0 && len(ids) > 0 {
			findings[i].Remedy = fmt.Sprintf(`Add %s to its DependsOn, or run "slr fix".`, strings.Join(ids, " and "))
		}
	}
}
