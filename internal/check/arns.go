package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const (
	thisAccount  = "${AWS::AccountId}"
	maxARNLength = 2048
)

var (
	placeholders = regexp.MustCompile(`\$\{[^}]*\}`)
	accountID    = regexp.MustCompile(`^\d{12}$`)
)

// place is what a resource does with an ARN.
type place int

const (
	elsewhere    place = iota // its purpose is not known
	roleProperty              // a role to use, such as RoleArn
	principal                 // a policy's Principal
	mention                   // a statement's Resource or Condition: the role need not exist
)

// unrelatedKeys hold text for other programs. Kubernetes's aws-auth is among
// them, and wants ARNs without their paths.
var unrelatedKeys = []string{"Environment", "EnvironmentVariables", "Tags", "mapRoles", "rolearn", "KubernetesApiAccess"}

// arnUse is a value that is a role's ARN, or a reference to a resource.
type arnUse struct {
	resource *template.Resource
	place    place
	template.Choice
}

// findARNs returns the uses in the order of their resources.
func findARNs(t *template.Template) []arnUse {
	w := walker{template: t}
	for _, w.resource = range t.Resources {
		w.walk(w.resource.Properties, "", elsewhere, w.resource.When)
	}
	return w.found
}

type walker struct {
	template *template.Template
	resource *template.Resource
	found    []arnUse
}

func (w *walker) walk(n *template.Node, key string, at place, when template.Assumptions) {
	// Text can be costly to build, and matters only where it may be an ARN or a policy.
	mayBePolicy := strings.Contains(key, "Polic")
	if at == elsewhere && !mayBePolicy && n.IsText() {
		return
	}
	for _, c := range w.template.ResolveGiven(when, n) {
		for _, item := range c.Items {
			w.walk(item, key, at, c.When)
		}
		for _, f := range c.Fields {
			if next, ok := w.enter(c.Node, f.Key, at); ok {
				w.walk(f.Value, f.Key, next, c.When)
			}
		}
		switch {
		case mayBePolicy && strings.HasPrefix(strings.TrimSpace(c.Text), "{"):
			w.walk(c.Embedded(), key, at, c.When)
		case at != elsewhere && len(c.Text) <= maxARNLength && (strings.Contains(c.Text, ":role/") || strings.HasSuffix(c.Text, contract.AttrArnWithoutPath+"}")):
			w.found = append(w.found, arnUse{w.resource, at, c})
		}
	}
}

// enter returns the place of a mapping's field, or false to pass over it.
func (w *walker) enter(mapping *template.Node, key string, at place) (place, bool) {
	switch {
	case at == principal || at == mention:
		return at, true
	case slices.Contains(unrelatedKeys, key):
		return at, false
	case key == "Principal" || key == "NotPrincipal":
		return principal, true
	case key == "Condition":
		return mention, true
	case (key == "Resource" || key == "NotResource") && mapping.Get("Effect") != nil:
		return mention, !w.grantsGetRole(mapping)
	case strings.Contains(key, "Role") || strings.Contains(key, "Principal"):
		return roleProperty, true
	}
	return elsewhere, true
}

// grantsGetRole reports whether a statement may cover GetRole, which IAM
// authorises without the path when the role is missing.
func (w *walker) grantsGetRole(statement *template.Node) bool {
	return slices.ContainsFunc(w.template.Find(statement, "Action"), func(action template.Choice) bool {
		return matches(action.Text, "iam:GetRole")
	})
}

// arnUse adds the need of a resource that uses a service-linked role's ARN.
func (g *gathering) arnUse(use arnUse) {
	arn, ok := role.ParseARN(use.Text)
	if !ok || use.place == mention || use.resource.Type == typeAccessEntry || strings.Contains(use.Text, "*") {
		return
	}
	spec, named := identify(arn)
	// A reference to the role's own resource already waits for it.
	if target, _ := g.template.Target(arn.Name); target != nil || !named && !strings.HasPrefix(arn.Path, role.PathPrefix) {
		return
	}

	u := Use{Resource: use.resource, cause: neverCreated, when: use.When.Conditions(), Why: "a property names the role"}
	if use.place == principal {
		u.Why, u.says = "its policy names the role as a Principal", "Policy contains a statement with one or more invalid principals"
	}
	switch account := g.root().Account; {
	case arn.Account != thisAccount && account != "" && accountID.MatchString(arn.Account) && arn.Account != account:
	case !named || !template.Known(spec.Suffix) && len(g.declarers(spec)) == 0:
		g.doubt(use.resource, use.Line, fmt.Sprintf("This needs the role %s. Its name is not known before the deploy, so make sure that it exists.", arn.Name), spec.Service)
	case arn.Account != thisAccount && arn.Account != account:
		g.doubt(use.resource, use.Line, fmt.Sprintf("If %s is the account that this is deployed to, this also needs the role of %s.", arn.Account, spec), spec.Service)
	default:
		g.use(spec, u)
	}
}

// identify returns the service-linked role that an ARN names. The name counts
// first, since the path may be wrong or built from AWS::URLSuffix.
func identify(arn role.ARN) (role.Spec, bool) {
	if spec, ok := role.Named(arn.Name); ok {
		return spec, role.ValidateSuffix("", placeholders.ReplaceAllString(spec.Suffix, "")) == nil
	}
	service, underPrefix := strings.CutPrefix(strings.TrimSuffix(arn.Path, "/"), role.PathPrefix)
	spec := role.Spec{Service: service}
	// Of a name that the catalogue lacks, an underscore may or may not start a suffix.
	_, hasOtherName := role.Lookup(service)
	return spec, underPrefix && spec.Validate() == nil && !hasOtherName && template.Known(arn.Name) && !strings.Contains(arn.Name, "_")
}
