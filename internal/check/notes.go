package check

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

func noteMacroOrder(p *Pass) {
	if p.Macro != nil && !p.Macro.Last {
		p.Note("", p.Macro.Line, "%s cannot see what a later transform adds. Put it last in Transform.", contract.MacroName)
	}
}

// noteBlocked says why a role will not be ensured, where the need is too weak for a
// finding to say so. Without the macro, nothing is expected of most such needs.
func noteBlocked(p *Pass) {
	for _, n := range p.Needs() {
		if p.Macro == nil && n.Suffix == "" || len(failingUses(p, n)) > 0 {
			continue
		}
		r := &template.Resource{}
		if i := slices.IndexFunc(n.Uses, need.Use.Open); i >= 0 {
			r = n.Uses[i].Resource
		} else if !n.Included {
			continue
		}
		if blocked, ok := p.fix().blocked[resourceRole{r.ID, n.Spec}]; ok {
			p.Note(r.ID, max(r.Line, 1), "%s %s", blocked.Reason, blocked.Remedy)
		}
	}
}

func noteBadSuppressions(p *Pass) {
	const noEffect = "This suppression has no effect. "
	p.notes = append(p.notes, p.Metadata().Malformed...)
	for _, s := range p.Metadata().Suppressions {
		switch {
		case s.Rule == "":
			p.Note(s.Resource, s.Line, noEffect+`Give it a "rule" and a "reason".`)
		case !slices.Contains(RuleNames(), s.Rule):
			nearest, _ := role.Nearest(s.Rule, RuleNames())
			p.Note(s.Resource, s.Line, noEffect+"There is no rule %s: did you mean %s?", role.Quote(s.Rule), nearest)
		case s.Reason == "":
			p.Note(s.Resource, s.Line, noEffect+"Give it a reason, as in {rule: %s, reason: ...}.", s.Rule)
		}
	}
}
