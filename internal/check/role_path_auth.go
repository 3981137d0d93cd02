package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const authKey = "rolearn"

// authEntry matches a role of aws-auth's mapRoles, in YAML or in JSON at any
// depth of escaping.
var authEntry = regexp.MustCompile(authKey + `[\\"']*\s*:\s*[\\"']*([^\\"'\s,]+)`)

// pathsInAuth finds the roles that keep their path in EKS's aws-auth ConfigMap,
// which only a third party's resource type can write.
func (s *subject) pathsInAuth() (found []Finding) {
	for _, r := range s.template.Resources {
		if strings.HasPrefix(r.Type, "AWS::") && !isCustom(r) || !mentions(r.Properties, authKey) {
			continue
		}
		for _, arn := range s.authRoles(r.Properties, "", nil) {
			if remedy, ok := s.withoutPath(arn.Text); ok {
				found = append(found, s.finding(r, arn.Line, remedy,
					"aws-auth does not recognise a role whose ARN has a path, so EKS answers this role with \"Unauthorized\"."))
			}
		}
	}
	return found
}

func (s *subject) authRoles(n *template.Node, key string, found []*template.Node) []*template.Node {
	for _, c := range s.template.Resolve(n) {
		if key == authKey {
			found = append(found, c.Node)
		}
		for _, m := range authEntry.FindAllStringSubmatch(c.Text, -1) {
			found = append(found, &template.Node{Text: m[1], Line: c.Line})
		}
		for _, item := range c.Items {
			found = s.authRoles(item, "", found)
		}
		for _, f := range c.Fields {
			found = s.authRoles(f.Value, f.Key, found)
		}
	}
	return found
}

// withoutPath says what to write if text is the ARN of a role that surely has a path.
func (s *subject) withoutPath(text string) (advice, bool) {
	if arn, ok := role.ParseARN(text); ok {
		// A placeholder between two slashes is a path, whatever it holds.
		return advice{template: "Use " + arn.WithPath("/").String() + "."}, arn.Path != "/"
	}
	r, attribute := s.template.Target(text)
	if attribute != contract.AttrArn {
		return advice{}, false
	}
	if s.declaresOne(r) {
		return advice{template: "Use " + r.ID + "." + contract.AttrArnWithoutPath + ".", goCDK: "Use ArnWithoutPath."}, true
	}
	remedy := advice{
		template:  "Use !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${" + r.ID + "}.",
		cdk:       "Build the ARN from the name of " + r.Label() + ", with no path.",
		terraform: "Build the ARN from " + r.ID + ".name, with no path.",
	}
	return remedy, r.Type == typeRole && !slices.ContainsFunc(value(s.template, r, "Path"), func(c template.Choice) bool {
		return pathOf(c) == "/" || !template.Known(pathOf(c))
	})
}
