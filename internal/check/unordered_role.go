package check

import (
	"fmt"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/need"
)

var unorderedRole = Rule{
	Name:    need.RuleUnordered,
	Summary: "A resource does not depend on the service-linked role that it requires",
	Help: "CloudFormation creates resources side by side unless one depends on the other, so the resource can start before its role exists. " +
		"Make it depend on the resource that declares the role.",
	run: func(p *Pass) {
		for _, n := range p.Needs() {
			for _, use := range failingUses(p, n) {
				if use.Declared {
					p.Report(use.Resource, 0, howToOrder(p, n, use), "This does not wait for %s, which declares the role of %s. %s",
						use.Candidates[0].Label(), n.Spec, consequence(n.Spec, use))
				}
			}
		}
	},
}

// howToOrder names the DependsOn to add, if that is all that the plan does.
func howToOrder(p *Pass, n need.Need, use need.Use) advice {
	remedy := howToEnsure(p, n.Spec, use)
	_, blocked := p.fix().blocked[resourceRole{use.Resource.ID, n.Spec}]
	ids := p.fix().waits[use.Resource.ID]
	if blocked || len(ids) == 0 || p.fix().declares {
		return remedy
	}
	remedy.template = fmt.Sprintf(`Add %s to its DependsOn, or run "slr fix".`, strings.Join(ids, " and "))
	return remedy
}
