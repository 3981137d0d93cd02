package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// maxResources is CloudFormation's limit for one template.
const maxResources = 500

// declare adds one list, and a resource for each suffixed role. It blocks each
// need for which that may not be safe.
func (p *planner) declare(needs []need.Need) {
	if len(needs) == 0 {
		return
	}
	provider := p.findProvider(needs)
	needs = p.withoutBlocked(needs, provider)

	d := newDraft(p.stack.Template, provider.list)
	for _, n := range needs {
		if n.Suffix == "" {
			d.addToList(n)
		}
	}
	for _, group := range groupSuffixed(needs) {
		d.addSuffixed(group)
	}

	// A template that is surely over the limit already is not ours to refuse.
	t := p.stack.Template
	if d.newResources() > 0 && len(t.Resources) <= maxResources && t.ResourceCount()+d.newResources() > maxResources {
		for _, n := range needs {
			p.blockOpen(n, full)
		}
		return
	}
	p.plan.token = provider.token
	p.added.Conditions = d.conditions.added
	p.added.Declare = d.declarations()

	var afterList template.Set
	if provider.list != nil {
		afterList = p.graph().After(provider.list)
	}
	for _, w := range d.waits {
		if r := p.stack.Template.Resource(w.Resource); w.For != d.list.ID || !afterList.Has(r) {
			p.wait(r, w.For)
		}
	}
}

// withoutBlocked blocks the uses that no new declaration can serve, and returns the rest.
func (p *planner) withoutBlocked(needs []need.Need, provider provider) []need.Need {
	var rest []need.Need
	for _, n := range needs {
		if o, refused := provider.refuses(n.Service); refused {
			p.blockOpen(n, o)
			continue
		}
		n.Uses = slices.DeleteFunc(n.Uses, func(use need.Use) bool {
			o, blocked := p.obstacleTo(n, use, provider)
			if blocked {
				p.block(n.Spec, []need.Use{use}, o)
			}
			return blocked
		})
		if len(n.Uses) > 0 || n.Included {
			rest = append(rest, n)
		}
	}
	return rest
}

func (p *planner) obstacleTo(n need.Need, use need.Use, provider provider) (obstacle, bool) {
	t := p.stack.Template
	// Such a suffix is a need only if the template declares it, in a way that cannot be waited for.
	if _, canWrite := t.Expression(n.Suffix); !canWrite || provider.waitsFor.Has(use.Resource) {
		return cycle, true
	}
	for _, c := range use.Unmet {
		testable := t.Testable(c.When)
		if len(testable.Conditions()) < len(c.When.Conditions()) {
			return loop, true
		}
		if n.Suffix == "" || c.Sure && len(testable) == len(c.When) {
			continue
		}
		if t.FromLoop("Resources", use.Resource.ID) {
			return loop, true
		}
		return uncertainSuffix, true
	}
	return obstacle{}, false
}

// groupSuffixed puts together the needs that are spellings of one suffixed role.
func groupSuffixed(needs []need.Need) []need.Need {
	var groups []need.Need
	indexOf := map[role.Spec]int{}
	for _, n := range needs {
		if n.Suffix == "" {
			continue
		}
		if i, seen := indexOf[need.FoldCase(n.Spec)]; seen {
			groups[i].Uses = slices.Concat(groups[i].Uses, n.Uses)
			continue
		}
		indexOf[need.FoldCase(n.Spec)] = len(groups)
		groups = append(groups, n)
	}
	return groups
}
