package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// assembly applies the plan to the stacks of one app or stage.
type assembly struct {
	calls    calls
	added    map[addition]bool
	reviewed map[string]bool // the stacks that had the line when they were verified
}

// addition is a role that the line has declared in a stack.
type addition struct {
	stack string
	role.Spec
}

// assemblyOf returns a stage's assembly. A new one shares the calls given.
func assemblyOf(stage awscdk.Stage, calls calls) *assembly {
	if a := findAssembly(stage); a != nil {
		return a
	}
	a := &assembly{calls: calls, added: map[addition]bool{}, reviewed: map[string]bool{}}
	afterAspects(stage, a)
	construct.AddValidation(stage, func() []string { return a.verify(stage) })
	return a
}

// step declares what is missing or, if nothing is, orders the resources. Those are
// two steps because aspects may tie what is declared to other resources, as a
// permissions boundary does.
func (a *assembly) step(stacks []awscdk.Stack) (added []constructs.IConstruct) {
	if !a.calls.applyTo(stacks) {
		return nil
	}
	d := readDeployment(stacks, a.calls, render.Draft)
	d.addPendingDependencies()
	plans := plan.Make(plan.CDK, d.stacks()...)

	for i, v := range d.views {
		if len(plans[i].Declare) == 0 {
			continue
		}
		before := len(*v.stack.Node().Children())
		for _, declaration := range plans[i].Declare {
			a.declare(v, declaration)
		}
		added = append(added, (*v.stack.Node().Children())[before:]...)
	}
	if len(added) > 0 {
		return added
	}

	for i, v := range d.views {
		for _, w := range plans[i].Waits {
			if user, declarer := v.resource(w.Resource), v.resource(w.For); user != nil && declarer != nil {
				user.Node().AddDependency(declarer)
			}
		}
	}
	return nil
}

// declare adds a declaration only once. A second one would have the same provider,
// so what cannot wait for the first could not wait for it either.
func (a *assembly) declare(v *view, d plan.Declaration) {
	id := ensuredID
	if d.Role.Suffix != "" {
		id += "-" + d.Role.Service + "-" + d.Role.Suffix
	}
	if v.stack.Node().TryFindChild(&id) != nil {
		return
	}
	if v.call.provider != nil && findProvider(v.stack) == nil {
		newProvider(v.stack, construct.OrZero(v.call.provider(v.stack)))
	}

	if d.Role.Suffix != "" {
		NewServiceLinkedRole(v.stack, &id, &ServiceLinkedRoleProps{
			AwsServiceName: &d.Role.Service, CustomSuffix: &d.Role.Suffix, PropagationWait: v.call.wait,
		})
	} else {
		addList(v.stack, id, d.Services, v.call.wait)
	}
	for _, spec := range d.Roles() {
		a.added[addition{v.Name, spec}] = true
	}
}

func addList(stack awscdk.Stack, id string, principals []plan.Principal, wait awscdk.Duration) {
	var services, items []string
	for _, p := range principals {
		item := p.Service
		if p.Condition != "" {
			item = *awscdk.Fn_ConditionIf(&p.Condition, p.Service, awscdk.Aws_NO_VALUE()).ToString()
		}
		services, items = append(services, p.Service), append(items, item)
	}
	list := NewServiceLinkedRoles(stack, &id, &ServiceLinkedRolesProps{AwsServiceNames: jsii.Strings(services...), PropagationWait: wait})
	// The provider's policy keeps the plain names, since IAM refuses an empty list.
	if !slices.Equal(items, services) {
		construct.AsCfn[awscdk.CfnResource](list.Node().DefaultChild()).AddPropertyOverride(new(contract.PropServices), items)
	}
}
