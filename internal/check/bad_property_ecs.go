package check

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// ownRoleOnService finds an ECS service that is given a role, although one of
// its features works only with the service-linked role.
func (s *subject) ownRoleOnService(r *template.Resource) (found []Finding) {
	if r.Type != "AWS::ECS::Service" {
		return nil
	}
	for _, given := range value(s.template, r, "Role") {
		// Text that cannot be known may be empty, or name the linked role itself.
		target, _ := s.template.Target(given.Text)
		ordinary := target != nil && target.Type == typeRole ||
			given.Text != "" && template.Known(given.Text[strings.LastIndex(given.Text, "/")+1:]) && !strings.Contains(given.Text, role.NamePrefix)
		if feature := s.linkedOnlyFeature(r, given.When); ordinary && feature != "" {
			found = append(found, s.finding(r, given.Line, advice{template: "Remove Role.", terraform: "Remove iam_role."},
				`A service with %s must use its service-linked role: ECS says "You cannot specify an IAM role for services that require a service linked role".`, feature))
		}
	}
	return found
}

// linkedOnlyFeature names a feature that the service surely has under some assumptions.
func (s *subject) linkedOnlyFeature(r *template.Resource, when template.Assumptions) string {
	sure := func(path ...string) []template.Choice {
		return slices.DeleteFunc(s.template.FindGiven(when, r.Properties, path...), func(c template.Choice) bool {
			return empty(c) || len(c.When) > len(when)
		})
	}
	switch {
	case len(sure("LoadBalancers")) > 1:
		return "more than one target group"
	case len(sure("NetworkConfiguration", "AwsvpcConfiguration")) > 0:
		return "the awsvpc network mode"
	case len(sure("ServiceRegistries")) > 0:
		return "service discovery"
	case slices.ContainsFunc(sure("DeploymentController", "Type"), func(c template.Choice) bool { return c.Text == "EXTERNAL" }):
		return "an external deployment controller"
	}
	return ""
}
