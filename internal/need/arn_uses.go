package need

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// addARNUses adds the need of a resource that uses a service-linked role's ARN.
func (f *finder) addARNUses(found ARN) {
	if !mayNeedRole(found) {
		return
	}
	// A suffix that comes from a parameter stays as it is written. For any other
	// part of the name, each of the parameter's values gives its own role.
	choices := []template.Choice{found.Choice}
	written, _ := role.ParseARN(found.Text)
	if _, identified := identify(written); !identified {
		choices = f.Template.Expand(found.Choice)
	}
	for _, found.Choice = range choices {
		if arn, ok := role.ParseARN(found.Text); ok {
			f.addARNUse(found, arn)
		}
	}
}

func mayNeedRole(found ARN) bool {
	// EKS refuses an access entry for such a role, whether or not the role exists.
	if found.Position == InPattern || found.Resource.Type == "AWS::EKS::AccessEntry" {
		return false
	}
	return !strings.Contains(found.Text, "*") && (strings.Contains(found.Text, role.NamePrefix) || strings.Contains(found.Text, role.PathPrefix))
}

func (f *finder) addARNUse(found ARN, arn role.ARN) {
	spec, identified := identify(arn)
	if !identified && !strings.HasPrefix(arn.Path, role.PathPrefix) {
		return // It is an ordinary role.
	}
	if found.TakesOrdinaryRole(spec.Service) {
		return // To create the role is no cure.
	}
	if target, _ := f.Template.Target(arn.Name); target != nil {
		return // A reference to the role's own resource already waits for it.
	}
	if _, triggered := f.uses[spec][found.Resource]; triggered && found.Position == InRoleProperty && spec.Suffix == "" {
		return // The tables know better what the service does without its role.
	}
	inAccount, here := f.whenInAccount(arn.Account)
	if here == no {
		return
	}

	_, canWriteSuffix := f.Template.Expression(spec.Suffix)
	if !identified || !canWriteSuffix && f.DeclaredBy(spec) == nil {
		name := strings.ReplaceAll(arn.Name, template.Unknown, "...")
		message := fmt.Sprintf("This needs the role %s. Its name is not known before the deploy, or is a secret, so make sure that it exists.", name)
		f.doubt(found.Resource, found.Line, message, spec.Service)
		return
	}

	e := arnEvidence(found, spec)
	when, possible := found.Given().And(inAccount)
	if !possible {
		return
	}
	e.when = []template.Assumptions{when}
	if here == maybe {
		message := fmt.Sprintf("If %s is the account that this is deployed to, this also needs the role of %s.", arn.Account, spec)
		if len(f.Template.Testable(inAccount)) == 0 {
			f.doubt(found.Resource, found.Line, message, spec.Service)
			return
		}
		if !f.isSeenTo(spec) {
			f.note(stack.Note{Resource: found.Resource.ID, Line: found.Line, Message: message})
		}
		e.cause = Probable // The role is often another account's, so this is no finding.
		e.why += ", in account " + arn.Account
	}
	f.add(spec, e)
}

// checkedProperties gives, by resource type, the property in which AWS is known to
// refuse a role that does not exist. Only there is an ARN's role strict. The list
// is model-labelled from AWS's guides and public reports.
var checkedProperties = map[string]string{
	"AWS::AutoScaling::AutoScalingGroup":  "ServiceLinkedRoleARN",
	"AWS::ECR::Repository":                "RepositoryPolicyText",
	"AWS::IAM::Role":                      "AssumeRolePolicyDocument",
	"AWS::KMS::Key":                       "KeyPolicy",
	"AWS::KMS::ReplicaKey":                "KeyPolicy",
	"AWS::Lambda::Permission":             "Principal",
	"AWS::Lex::Bot":                       "RoleArn",
	"AWS::S3::BucketPolicy":               "PolicyDocument",
	"AWS::SNS::TopicPolicy":               "PolicyDocument",
	"AWS::SQS::QueuePolicy":               "PolicyDocument",
	"AWS::SecretsManager::ResourcePolicy": "ResourcePolicy",
}

func arnEvidence(found ARN, spec role.Spec) evidence {
	e := evidence{resource: found.Resource, cause: NeverCreated, why: "a property names the role"}
	if found.Position == InPrincipal {
		e.why = "its policy names the role as a Principal"
		e.awsError = "Policy contains a statement with one or more invalid principals"
	}
	switch {
	case found.mayBeHandedOn():
		e.cause = Probable
	case checkedProperties[found.Resource.Type] == found.top:
		// A service that is given its own role may create it, but never one with a suffix.
		e.sure = found.Position == InPrincipal || spec.Suffix != ""
	}
	return e
}

// whenInAccount says whether an ARN's account is the one that the stack is deployed
// to. For a maybe, it also returns the assumption that it is, if that is worth making.
func (f *finder) whenInAccount(text string) (template.Assumptions, verdict) {
	account := f.Place.Root().Account
	switch {
	case text == template.ThisAccount:
		return nil, yes
	case account == "":
		return template.Assumptions{template.ThisAccount: text}, maybe
	}
	choices := f.Template.Expand(template.Choice{Node: template.Text(text)})
	if i := slices.IndexFunc(choices, func(c template.Choice) bool { return c.Text == account }); i >= 0 {
		return choices[i].Given(), yes
	}
	if slices.ContainsFunc(choices, func(c template.Choice) bool { return !template.IsAccountID(c.Text) }) {
		return nil, maybe
	}
	return nil, no
}

// identify returns the service-linked role that an ARN names. The name counts
// first, since the path may be wrong or built from AWS::URLSuffix.
func identify(arn role.ARN) (role.Spec, bool) {
	if spec, ok := role.Named(arn.Name); ok {
		return spec, role.ValidateSuffix(spec.Service, template.ReplacePlaceholders(spec.Suffix, "")) == nil
	}
	service, underPrefix := strings.CutPrefix(strings.TrimSuffix(arn.Path, "/"), role.PathPrefix)
	_, hasOtherName := role.Lookup(service)
	// Of a name that the catalogue lacks, an underscore may or may not start a suffix.
	isWholeName := template.Known(arn.Name) && !strings.Contains(arn.Name, "_")
	return role.Spec{Service: service}, underPrefix && !hasOtherName && isWholeName && isPrincipal(service)
}
