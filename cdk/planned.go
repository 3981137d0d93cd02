package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/apply"
	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// plannedConstructs makes what one call of [EnsureServiceLinkedRoles] adds. It
// implements [apply.Constructs].
type plannedConstructs struct {
	props    EnsureServiceLinkedRolesProps
	provider map[string]ProviderProps // what props.Provider returned, by the stack's path
}

func newPlannedConstructs(props EnsureServiceLinkedRolesProps) *plannedConstructs {
	return &plannedConstructs{props: props, provider: map[string]ProviderProps{}}
}

// providerProps asks the user only once for each stack.
func (c *plannedConstructs) providerProps(stack awscdk.Stack) ProviderProps {
	path := construct.Path(stack)
	if _, asked := c.provider[path]; !asked && c.props.Provider != nil {
		c.provider[path] = construct.OrZero(c.props.Provider(stack))
	}
	return c.provider[path]
}

func (c *plannedConstructs) Provider(stack awscdk.Stack) apply.Provider {
	if existing := findProvider(stack); existing != nil {
		return apply.Provider{Token: existing.token}
	}
	props := c.providerProps(stack)
	return apply.Provider{Token: props.ServiceToken, Resources: props.resourceCount(), FromUser: c.props.Provider != nil}
}

func (c *plannedConstructs) Declare(stack awscdk.Stack, id string, d plan.Declaration) awscdk.CfnResource {
	if findProvider(stack) == nil {
		newProvider(stack, c.providerProps(stack))
	}
	if d.IsList() {
		return c.declareList(stack, id, d.Services)
	}
	suffix := d.Role.Suffix
	if d.Suffix().Kind != template.Scalar {
		suffix = *awscdk.Token_AsString(construct.ToJSON(d.Suffix()), nil)
	}
	return resourceOf(NewServiceLinkedRole(stack, &id, &ServiceLinkedRoleProps{
		AwsServiceName: &d.Role.Service, CustomSuffix: &suffix, PropagationWait: c.props.PropagationWait,
	}))
}

func (c *plannedConstructs) declareList(stack awscdk.Stack, id string, principals []plan.Principal) awscdk.CfnResource {
	strict := slices.DeleteFunc(slices.Clone(principals), func(p plan.Principal) bool { return p.Optional })
	optional := slices.DeleteFunc(slices.Clone(principals), func(p plan.Principal) bool { return !p.Optional })

	props := &ServiceLinkedRolesProps{PropagationWait: c.props.PropagationWait}
	if len(strict) > 0 || len(optional) == 0 {
		props.AwsServiceNames = serviceNames(strict)
	}
	if len(optional) > 0 {
		props.OptionalServiceNames = serviceNames(optional)
	}
	list := resourceOf(NewServiceLinkedRoles(stack, &id, props))
	addConditions(list, contract.PropServices, strict)
	addConditions(list, contract.PropOptionalServices, optional)
	return list
}

func serviceNames(principals []plan.Principal) *[]*string {
	names := []*string{}
	for _, p := range principals {
		names = append(names, &p.Service)
	}
	return &names
}

// addConditions puts each item of a list under its condition. It uses an override
// so that the provider's policy keeps the plain names: IAM refuses an empty list.
func addConditions(list awscdk.CfnResource, property string, principals []plan.Principal) {
	if !slices.ContainsFunc(principals, func(p plan.Principal) bool { return p.Condition != "" }) {
		return
	}
	var items []string
	for _, p := range principals {
		items = append(items, construct.OnlyIf(p.Condition, p.Service))
	}
	list.AddPropertyOverride(&property, items)
}

func resourceOf(declared constructs.Construct) awscdk.CfnResource {
	return construct.AsCfn[awscdk.CfnResource](declared.Node().DefaultChild())
}

func (*plannedConstructs) Inspect(stack awscdk.Stack, t *template.Template) {
	// A product's draft does not show overrides, so its provider renders it later.
	if p := ownProvider(stack); p != nil && p.function != nil && !construct.IsProduct(stack) {
		p.checkTimeout(t)
	}
}
