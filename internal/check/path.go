package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

func rolePath(s *subject) {
	for _, use := range s.arns {
		// Any other type may hand the ARN on to aws-auth.
		if kind := use.resource.Type; !strings.HasPrefix(kind, "AWS::") || strings.HasPrefix(kind, "AWS::CloudFormation::") {
			continue
		}
		if r, attribute := s.Template.Target(use.Text); attribute == role.AttrArnWithoutPath && len(s.declaredBy(r)) > 0 {
			s.find(use.resource, use.Line, "%s is only for EKS's aws-auth: %s. Use %s.%s", attribute, use.place.failure(), r.ID, role.AttrArn)
			continue
		}
		arn, ok := role.ParseARN(use.Text)
		if !ok || !template.Known(arn.Path) || strings.ContainsAny(arn.Path+arn.Name, "*?") {
			continue
		}
		if fix := cmp.Or(s.linkedRoleFix(arn, use.When), s.ownRoleFix(arn, use.When)); fix != "" {
			s.find(use.resource, use.Line, "%s has the wrong path: %s. Use %s", arn, use.place.failure(), fix)
		}
	}
}

func (p place) failure() string {
	switch p {
	case principal:
		return `AWS says "Invalid principal in policy"`
	case mention:
		return `it matches no role, so AWS says "is not authorized to perform"`
	default:
		return "AWS says that the role does not exist or cannot be assumed"
	}
}

// linkedRoleFix returns what to write if arn misplaces a service-linked role.
func (s *subject) linkedRoleFix(arn role.ARN, when template.Assumptions) string {
	if spec, ok := role.Named(arn.Name); ok {
		if spec.HasPath(arn.Path) {
			return ""
		}
		return arn.WithPath(spec.Path()).String()
	}

	const anyPath = role.PathPrefix + "<principal>/"
	if strings.HasPrefix(arn.Name, role.NamePrefix) && !strings.HasPrefix(arn.Path, role.PathPrefix) {
		return arn.WithPath(anyPath).String()
	}
	r, attribute := s.Template.Target(arn.Name)
	if attribute != "" && attribute != role.AttrName {
		return ""
	}
	for _, d := range s.declaredBy(r) {
		switch {
		case !template.Known(d.spec.Service) && !strings.HasPrefix(arn.Path, role.PathPrefix):
			return arn.WithPath(anyPath).String()
		case template.Known(d.spec.Service) && !d.spec.HasPath(arn.Path) && d.when.Coincide(when):
			return arn.WithPath(d.spec.Path()).String()
		}
	}
	return ""
}

// ownRoleFix returns what to write if arn misplaces a role of this template.
func (s *subject) ownRoleFix(arn role.ARN, when template.Assumptions) string {
	if arn.Account != thisAccount && (arn.Account == "" || arn.Account != s.root().Account) {
		return ""
	}
	var wrong []namedRole
	for _, r := range s.names[strings.ToLower(arn.Name)] {
		// Under another condition, another role of this name may have this path.
		if _, possible := r.when.And(when); possible && (r.path == arn.Path || !template.Known(r.path)) {
			return ""
		}
		wrong = append(wrong, r)
	}
	i := slices.IndexFunc(wrong, func(r namedRole) bool {
		// A role under a condition may be the stand-in for one made elsewhere.
		return r.when.Coincide(when) && (len(r.when) <= len(when) || !template.Known(arn.Name))
	})
	if i < 0 {
		return ""
	}
	return "!GetAtt " + wrong[i].id + ".Arn, or " + arn.WithPath(wrong[i].path).String()
}
