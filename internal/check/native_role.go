package check

import (
	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
)

var nativeRole = Rule{
	Name:    ruleNative,
	Summary: role.TypeNative + " without a suffix fails wherever the role exists",
	Help: "An account has one such role, so only the first stack that declares it can be deployed, and deleting that stack deletes the role for all. " +
		"Have ensure-slr create the role instead. In a deployed stack, retain the role before you remove its resource.",
	check: func(s *subject, _ []Need) (found []Finding) {
		for _, d := range s.declarations().all {
			if d.resource.Type == role.TypeNative && d.spec.Suffix == "" {
				found = append(found, s.finding(d.resource, 0, migrationAdvice,
					`This fails in any account that already has the role: AWS says "Service role name ... has been taken in this account".`))
			}
		}
		return found
	},
}

var migrationAdvice = advice{
	template: "Use " + contract.TypeSingle + ". If the stack is deployed, first set DeletionPolicy: Retain and deploy, or the change deletes the role. " +
		"See docs/migration.md.",
	cdk: "Remove it, and let " + contract.MacroName + " ensure the role. If the stack is deployed, first apply RemovalPolicy RETAIN and deploy, " +
		"or the change deletes the role. See docs/migration.md.",
	terraform: `Create the role with "slr ensure" instead. If it is applied already, use a removed block with destroy = false, or the change deletes the role.`,
}
