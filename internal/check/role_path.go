package check

import (
	"cmp"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

var rolePath = Rule{
	Name:    rulePath,
	Summary: "An ARN drops or misstates a role's path",
	Help: "A role's path is part of its ARN, and an ARN with another path names no role. " +
		"The exception is EKS's aws-auth ConfigMap, which wants the ARN without the path.",
	check: func(s *subject, _ []Need) (found []Finding) {
		for _, use := range s.arns() {
			if f, ok := s.wrongPath(use); ok {
				found = append(found, f)
			}
		}
		return append(found, s.pathsInAuth()...)
	},
}

func (s *subject) wrongPath(use arnUse) (Finding, bool) {
	// Any other type may hand the ARN on to aws-auth.
	if kind := use.resource.Type; !strings.HasPrefix(kind, "AWS::") || strings.HasPrefix(kind, "AWS::CloudFormation::") ||
		kind == typeAccessEntry && s.isLinkedRole(use.Text) {
		return Finding{}, false
	}
	if r, attribute := s.template.Target(use.Text); attribute == contract.AttrArnWithoutPath && s.declaresOne(r) {
		remedy := advice{template: "Use " + r.ID + "." + contract.AttrArn + ".", goCDK: "Use RoleArn."}
		return s.finding(use.resource, use.Line, remedy, "%s is only for EKS's aws-auth: %s.", attribute, use.place.failure()), true
	}
	arn, ok := role.ParseARN(use.Text)
	if !ok || !template.Known(arn.Path) || strings.ContainsAny(arn.Path+arn.Name, "*?") {
		return Finding{}, false
	}
	remedy := s.ownRoleRemedy(arn, use.When)
	if path := s.protectedPath(arn, use.When); path != "" {
		remedy = advice{template: "Use " + arn.WithPath(path).String() + "."}
	}
	if remedy == (advice{}) {
		return Finding{}, false
	}
	return s.finding(use.resource, use.Line, remedy, "%s has the wrong path: %s.", arn, use.place.failure()), true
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

// protectedPath returns the right path if arn misplaces one of AWS's own roles.
func (s *subject) protectedPath(arn role.ARN, when template.Assumptions) string {
	const (
		anyLinkedPath = role.PathPrefix + "<principal>/"
		// The region is left out for an Identity Center in us-east-1.
		identityCenterPath = "/aws-reserved/sso.amazonaws.com/<region, unless us-east-1>/"
	)
	switch spec, named := role.Named(arn.Name); {
	case named && spec.HasPath(arn.Path):
		return ""
	case named:
		return spec.Path()
	case strings.HasPrefix(arn.Name, role.NamePrefix) && !strings.HasPrefix(arn.Path, role.PathPrefix):
		return anyLinkedPath
	case role.ProtectedName(arn.Name) && !role.ProtectedPath(arn.Path):
		return identityCenterPath
	}

	r, attribute := s.template.Target(arn.Name)
	if attribute != "" && attribute != contract.AttrName {
		return ""
	}
	for _, d := range s.declarations().single[r] {
		switch {
		case !template.Known(d.spec.Service) && !strings.HasPrefix(arn.Path, role.PathPrefix):
			return anyLinkedPath
		case template.Known(d.spec.Service) && !d.spec.HasPath(arn.Path) && d.when.Coincide(when):
			return d.spec.Path()
		}
	}
	return ""
}

// ownRoleRemedy says what to write if arn misplaces a role of this stack, or of
// another that is checked with it.
func (s *subject) ownRoleRemedy(arn role.ARN, when template.Assumptions) advice {
	var wrong namedRole
	var right string
	for _, r := range s.rolesNamed(arn) {
		for _, choice := range r.paths {
			path := pathOf(choice)
			if !r.when.Allows(choice.When) {
				continue
			}
			// Under another condition, another role of this name may have this path.
			if r.when.Allows(when) && choice.When.Allows(when) && (path == arn.Path || !template.Known(path)) {
				return advice{}
			}
			// A role under a condition may be the stand-in for one made elsewhere.
			if both, _ := r.when.And(choice.When); right == "" && both.Coincide(when) && (len(both) <= len(when) || !template.Known(arn.Name)) {
				wrong, right = r, arn.WithPath(path).String()
			}
		}
	}
	switch {
	case right == "":
		return advice{}
	case wrong.stack != s:
		return advice{template: "Use " + right + ", as " + wrong.stack.Name + " creates it."}
	}
	return advice{
		template:  "Use !GetAtt " + wrong.id + ".Arn, or " + right + ".",
		cdk:       "Use the ARN attribute of " + wrong.resource.Label() + ", or " + right + ".",
		terraform: "Use " + wrong.id + ".arn, or " + right + ".",
	}
}

// rolesNamed returns the roles that an ARN's account and name may stand for.
func (s *subject) rolesNamed(arn role.ARN) []namedRole {
	index, account := s.checker.roles(), s.root().Account
	if arn.Account != thisAccount && arn.Account != cmp.Or(account, thisAccount) {
		if !accountID.MatchString(arn.Account) {
			return nil
		}
		return index[s.accountKey(arn.Account, arn.Name)]
	}
	if own := index[s.localKey(arn.Name)]; len(own) > 0 {
		return own
	}
	return index[s.accountKey(account, arn.Name)]
}
