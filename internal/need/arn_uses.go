package need

import (
	"fmt"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// addARNUse adds the need of a resource that uses a service-linked role's ARN.
func (f *finder) addARNUse(found ARN) {
	arn, ok := role.ParseARN(found.Text)
	// EKS refuses an access entry for such a role, whether or not the role exists.
	if !ok || found.Position == InPattern || found.Resource.Type == "AWS::EKS::AccessEntry" || strings.Contains(found.Text, "*") {
		return
	}
	spec, identified := identify(arn)
	if !identified && !strings.HasPrefix(arn.Path, role.PathPrefix) {
		return // It is an ordinary role.
	}
	if target, _ := f.Template.Target(arn.Name); target != nil {
		return // A reference to the role's own resource already waits for it.
	}

	account := f.Place.Root().Account
	isHere := arn.Account == template.ThisAccount || arn.Account == account
	switch {
	case !isHere && account != "" && template.IsAccountID(arn.Account):
		// It is another account's role.
	case !identified || !template.Known(spec.Suffix) && f.DeclaredBy(spec) == nil:
		message := fmt.Sprintf("This needs the role %s. Its name is not known before the deploy, so make sure that it exists.", arn.Name)
		f.doubt(found.Resource, found.Line, message, spec.Service)
	case !isHere:
		message := fmt.Sprintf("If %s is the account that this is deployed to, this also needs the role of %s.", arn.Account, spec)
		f.doubt(found.Resource, found.Line, message, spec.Service)
	default:
		use := Use{Resource: found.Resource, Cause: NeverCreated, Why: "a property names the role", when: found.When.Conditions()}
		if found.Position == InPrincipal {
			use.Why = "its policy names the role as a Principal"
			use.Error = "Policy contains a statement with one or more invalid principals"
		}
		f.add(spec, use)
	}
}

// identify returns the service-linked role that an ARN names. The name counts
// first, since the path may be wrong or built from AWS::URLSuffix.
func identify(arn role.ARN) (role.Spec, bool) {
	if spec, ok := role.Named(arn.Name); ok {
		return spec, role.ValidateSuffix("", template.ReplacePlaceholders(spec.Suffix, "")) == nil
	}
	service, underPrefix := strings.CutPrefix(strings.TrimSuffix(arn.Path, "/"), role.PathPrefix)
	spec := role.Spec{Service: service}
	_, hasOtherName := role.Lookup(service)
	// Of a name that the catalogue lacks, an underscore may or may not start a suffix.
	isWholeName := template.Known(arn.Name) && !strings.Contains(arn.Name, "_")
	return spec, underPrefix && spec.Validate() == nil && !hasOtherName && isWholeName
}
