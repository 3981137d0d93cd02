package check

import (
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// misplacedRole returns the ordinary role that arn surely means, and that role's
// path, if the ARN has another path.
func misplacedRole(p *Pass, arn role.ARN, when template.Assumptions) (meant ordinaryRole, path string, wrong bool) {
	candidates := rolesNamed(p, arn)
	for _, r := range candidates {
		if r.mayHavePath(arn.Path, when) {
			return ordinaryRole{}, "", false
		}
	}
	for _, r := range candidates {
		for _, choice := range r.paths {
			exists, possible := r.when.And(choice.When)
			// A role under a further condition may be the stand-in for one of the
			// same name that is made elsewhere, unless the ARN refers to its resource.
			surelyMeant := len(exists) <= len(when) || !template.Known(arn.Name)
			if possible && exists.Coincide(when) && surelyMeant {
				return r, pathOf(choice), true
			}
		}
	}
	return ordinaryRole{}, "", false
}

// mayHavePath reports whether the role may exist with a path, under some assumptions.
func (r ordinaryRole) mayHavePath(path string, when template.Assumptions) bool {
	for _, choice := range r.paths {
		possible := r.when.Allows(choice.When) && r.when.Allows(when) && choice.When.Allows(when)
		if possible && (pathOf(choice) == path || !template.Known(pathOf(choice))) {
			return true
		}
	}
	return false
}

// rolesNamed returns the roles that an ARN's account and name may stand for.
func rolesNamed(p *Pass, arn role.ARN) []ordinaryRole {
	byName := p.roles().byName
	account := p.Place.Root().Account
	isHere := arn.Account == template.ThisAccount || account != "" && arn.Account == account
	if !isHere {
		if !template.IsAccountID(arn.Account) {
			return nil
		}
		return byName[accountKey(p.Place, arn.Account, arn.Name)]
	}
	if own := byName[stackKey(p.Place, arn.Name)]; len(own) > 0 {
		return own
	}
	return byName[accountKey(p.Place, account, arn.Name)]
}

// useOwnRole says how to name one of the stacks' own roles.
func useOwnRole(p *Pass, r ordinaryRole, right role.ARN) advice {
	if r.place != p.Place {
		return advice{template: "Use " + right.String() + ", as " + r.place.Name + " creates it."}
	}
	return advice{
		template:  "Use !GetAtt " + r.id + ".Arn, or " + right.String() + ".",
		cdk:       "Use the ARN attribute of " + r.resource.Label() + ", or " + right.String() + ".",
		terraform: "Use " + r.id + ".arn, or " + right.String() + ".",
	}
}
