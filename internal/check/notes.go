package check

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
)

func noteMacroOrder(p *Pass) {
	if p.Macro != nil && !p.Macro.Last {
		p.Note("", p.Macro.Line, "%s cannot see what a later transform adds. Put it last in Transform.", contract.MacroName)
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
