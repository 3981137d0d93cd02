package check

import (
	"cmp"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/explain"
	"github.com/ensureslr/ensure-slr/internal/role"
)

var undeclaredRole = Rule{
	Name:    RuleUndeclared,
	Summary: "A resource requires a service-linked role that is not declared",
	Help: "The first deploy into an account that lacks the role can fail. Have ensure-slr create the role first. " +
		"If something else creates it, say so with --provided.",
	check: func(s *subject, needs []Need) (found []Finding) {
		for _, need := range needs {
			if need.unsure != nil {
				continue // It has a note.
			}
			state := "is not declared"
			if declarers := s.declarers(need.Spec); len(declarers) > 0 {
				state = fmt.Sprintf("is declared by %s, but not in a way that this can always wait for", declarers[0].resource.Label())
			}
			for _, use := range s.failing(need, false) {
				f := s.finding(use.Resource, 0, use.advice(), "This needs the role of %s, which %s. %s", need.Spec, state, use.failure(need.Spec))
				f.Role = need.Spec
				found = append(found, f)
			}
		}
		return found
	},
}

// advice says how to have the role ensured. A plan can be more exact.
func (u Use) advice() advice {
	if u.cause == awsCreates {
		return advice{
			template:  "Use the " + contract.MacroName + ` transform with IncludeAutomatic: true, or run "slr fix --include-automatic".`,
			cdk:       `Before you deploy, run "slr ensure --template cdk.out --include-automatic" or, in Go, set IncludeAutomatic.`,
			terraform: `Before you apply, run "terraform show -json PLAN | slr ensure --template - --include-automatic".`,
		}
	}
	return advice{
		template:  `Add "Transform: ` + contract.MacroName + `" to the template, or run "slr fix".`,
		cdk:       `Call stack.addTransform("` + contract.MacroName + `") or, in Go, cdk.EnsureServiceLinkedRoles(app, nil).`,
		goCDK:     "Call cdk.EnsureServiceLinkedRoles(app, nil).",
		terraform: `Before you apply, run "terraform show -json PLAN | slr ensure --template -".`,
	}
}

// failure says what AWS does when the role is missing.
func (u Use) failure(spec role.Spec) string {
	var with string
	if says := cmp.Or(u.says, explain.ErrorWithout(spec.Service)); says != "" {
		with = fmt.Sprintf(" with %q", says)
	}
	switch u.cause {
	case neverCreated:
		return "AWS never creates the role for this, so a deploy into an account that lacks it fails" + with + "."
	case firstUseFails:
		return "AWS creates the role, but the first deploy is reported to fail" + with + "."
	default:
		return "AWS creates the role only if the deployer may call iam:CreateServiceLinkedRole."
	}
}
