package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// addActionUses adds the roles that granted actions need at run time.
func (f *finder) addActionUses(all *grants) {
	for _, p := range all.policies {
		for _, action := range p.actions {
			f.addActionUse(p, action)
		}
	}
}

// addActionUse gives the need to the granting resource, and also to each identity
// that holds the policy, since what uses an identity need not wait for its policies.
func (f *finder) addActionUse(p *policy, action grantedAction) {
	add := func(r *template.Resource, mayCreateRole bool) {
		use := Use{Resource: r, Cause: Probable, Why: "may call " + action.name, when: r.When}
		if mayCreateRole && action.callerCreates {
			use.Cause = CallerCreates
		}
		f.add(role.Spec{Service: action.service}, use)
	}
	allows := func(grant createGrant) bool { return grant.allows(action.service) }

	policyAllows := slices.ContainsFunc(p.creates, allows)
	everyHolderMay := len(p.holders) > 0
	for _, holder := range p.holders {
		holderMay := policyAllows || slices.ContainsFunc(holder.creates, allows)
		everyHolderMay = everyHolderMay && holderMay
		if holder.resource != nil && !p.resource.Deployed {
			add(holder.resource, holderMay)
		}
	}
	add(p.resource, policyAllows || everyHolderMay)
}
