package cdk

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/internal/contract"
)

// ServiceLinkedRolesProps are the props of [NewServiceLinkedRoles].
type ServiceLinkedRolesProps struct {
	// AwsServiceNames are up to 300 service principals. The list, or any of its
	// items, may be a token. Required.
	AwsServiceNames *[]*string
	// PropagationWait is how old every role must be before dependants start, up to
	// 10 minutes. Default: 60 seconds.
	PropagationWait awscdk.Duration
}

// ServiceLinkedRoles is many service-linked roles in one resource, with one
// wait. It has no attributes, and never deletes a role.
type ServiceLinkedRoles interface {
	constructs.Construct
}

// NewServiceLinkedRoles declares many service-linked roles.
func NewServiceLinkedRoles(scope constructs.Construct, id *string, props *ServiceLinkedRolesProps) ServiceLinkedRoles {
	r := constructs.NewConstruct(scope, id)

	p := construct.OrZero(props)
	if p.AwsServiceNames == nil {
		construct.Fail(r, `AwsServiceNames is required: give service principals, such as jsii.Strings("ecs.amazonaws.com")`)
	}
	services, err := contract.CleanServices(construct.Strings(p.AwsServiceNames))
	construct.FailOn(r, err)
	if !construct.IsListToken(services) {
		for _, service := range services {
			checkService(r, service)
		}
	}

	declaration{kind: contract.TypeList, services: services, wait: p.PropagationWait,
		properties: map[string]any{contract.PropServices: append([]string{}, services...)}}.addTo(r)
	return r
}
