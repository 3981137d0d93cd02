package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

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

func (c *plannedConstructs) ProviderSize(stack awscdk.Stack) (resources int, askedUser bool) {
	if findProvider(stack) != nil {
		return 0, false
	}
	return c.providerProps(stack).resourceCount(), c.props.Provider != nil
}

func (c *plannedConstructs) Declare(stack awscdk.Stack, id string, d plan.Declaration) awscdk.CfnResource {
	if findProvider(stack) == nil {
		newProvider(stack, c.providerProps(stack))
	}
	var declared constructs.Construct
	if d.Role.Suffix != "" {
		declared = NewServiceLinkedRole(stack, &id, &ServiceLinkedRoleProps{
			AwsServiceName: &d.Role.Service, CustomSuffix: &d.Role.Suffix, PropagationWait: c.props.PropagationWait,
		})
	} else {
		declared = addList(stack, id, d.Services, c.props.PropagationWait)
	}
	return construct.AsCfn[awscdk.CfnResource](declared.Node().DefaultChild())
}

func addList(stack awscdk.Stack, id string, principals []plan.Principal, wait awscdk.Duration) constructs.Construct {
	var services, items []string
	for _, p := range principals {
		item := p.Service
		if p.Condition != "" {
			item = *awscdk.Fn_ConditionIf(&p.Condition, p.Service, awscdk.Aws_NO_VALUE()).ToString()
		}
		services = append(services, p.Service)
		items = append(items, item)
	}
	list := NewServiceLinkedRoles(stack, &id, &ServiceLinkedRolesProps{AwsServiceNames: jsii.Strings(services...), PropagationWait: wait})
	// The provider's policy keeps the plain names, since IAM refuses an empty list.
	if !slices.Equal(items, services) {
		construct.AsCfn[awscdk.CfnResource](list.Node().DefaultChild()).AddPropertyOverride(new(contract.PropServices), items)
	}
	return list
}

func (*plannedConstructs) Inspect(stack awscdk.Stack, t *template.Template) {
	// A product's draft does not show overrides, so its provider renders it later.
	if p := ownProvider(stack); p != nil && p.function != nil && !construct.IsProduct(stack) {
		p.checkTimeout(t)
	}
}
