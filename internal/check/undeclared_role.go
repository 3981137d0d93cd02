package check

import (
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/need"
)

var undeclaredRole = Rule{
	Name:    need.RuleUndeclared,
	Summary: "A resource requires a service-linked role that is not declared",
	Help: "The first deploy into an account that lacks the role can fail. Have ensure-slr create the role first. " +
		"If something else creates it, say so with --provided.",
	run: func(p *Pass) {
		for _, n := range p.Needs() {
			for _, use := range failingUses(p, n) {
				if !use.Declared {
					reportUndeclared(p, n, use)
				}
			}
		}
	},
}

func reportUndeclared(p *Pass, n need.Need, use need.Use) {
	r := use.Resource
	if n.MaybeDeclaredBy != nil {
		p.Note(r.ID, r.Line, "This needs the role of %s. %s may create it: make sure that it does, and that this waits for it.",
			n.Spec, n.MaybeDeclaredBy.Label())
		return
	}
	state := "is not declared"
	if other := p.DeclaredBy(n.Spec); other != nil {
		state = fmt.Sprintf("is declared by %s, but not in a way that this can always wait for", other.Label())
	}
	p.Report(r, 0, howToEnsure(p, n.Spec, use), "This needs the role of %s, which %s. %s", n.Spec, state, consequence(n.Spec, use))
}
