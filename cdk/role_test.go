package cdk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// Deployed stacks depend on every one of these.
func TestLogicalIDsNeverChange(t *testing.T) {
	stack := newStack()
	declare(stack, "Ecs", ecs)
	expect.Same(t, "logical IDs", synth(t, stack).ids(""), "EcsE8DC93DB",
		"ServiceLinkedRoleProviderFunction2A3F4180", "ServiceLinkedRoleProviderLogsDA54AC26", "ServiceLinkedRoleProviderRoleEA4C5893")

	stack = newStack()
	cdk.NewProvider(stack, &cdk.ProviderProps{Role: cdk.ImportRole(stack, new("Own"), new("arn:aws:iam::111122223333:role/own"))})
	cdk.NewServiceLinkedRole(stack, new("Web"), &cdk.ServiceLinkedRoleProps{
		AwsServiceName: new(scaling), CustomSuffix: new("web"), RemovalPolicy: awscdk.RemovalPolicy_DESTROY,
	})
	cluster(stack)
	cdk.EnsureServiceLinkedRoles(stack, nil)
	expect.Same(t, "logical IDs", synth(t, stack).ids(""), "Cluster", "EnsureServiceLinkedRoles60D7084C",
		"ServiceLinkedRoleDeletionautoscalingamazonawscom", "ServiceLinkedRoleProviderFunction2A3F4180",
		"ServiceLinkedRoleProviderLogsDA54AC26", "ServiceLinkedRoleProviderPolicy41709C5B", "Web3C8945DB")

	stack = newStack()
	cdk.NewProvider(stack, &cdk.ProviderProps{ServiceToken: awscdk.Fn_ImportValue(new("ensure-slr-service-token"))})
	declare(stack, "Ecs", ecs)
	expect.Same(t, "logical IDs", synth(t, stack).ids(""), "EcsShared69E8D9EE")
}

func TestDefaultStack(t *testing.T) {
	stack := newStack()
	declare(stack, "Ecs", ecs)
	declare(stack, "Again", ecs)
	cdk.NewServiceLinkedRoles(stack, new("More"), &cdk.ServiceLinkedRolesProps{
		AwsServiceNames: jsii.Strings(" "+spot, "", spot), PropagationWait: awscdk.Duration_Minutes(new(2.0)),
	})
	got := synth(t, stack)

	expect.Equal(t, "ServiceTimeout", got.property(single, "ServiceTimeout")+" "+got.property(list, "ServiceTimeout"), "320 320 380")
	expect.Equal(t, "the list", got.property(list, "AWSServiceNames")+got.property(list, "PropagationSeconds"), `["spot.amazonaws.com"]120`)
	expect.Equal(t, "Timeout", got.property("AWS::Lambda::Function", "Timeout"), "260")
	expect.Equal(t, "retention", got.property("AWS::Logs::LogGroup", "RetentionInDays"), "30")
	expect.Contains(t, got.text, `"provided.al2023"`, `["arm64"]`, `"iam:AWSServiceName":["ecs.amazonaws.com","spot.amazonaws.com"]`)
	expect.Lacks(t, got.text, `"*"`, "arn:aws:", "UpdateRole", "TagRole", "DeleteServiceLinkedRole", "ManagedPolicyArns")
	expect.Equal(t, "warnings", warnings(stack), "")
}

func TestRoleTakesGrantsInResourcePolicies(t *testing.T) {
	stack := newStack()
	r := declare(stack, "Scaling", scaling)
	awskms.NewKey(stack, new("Key"), nil).GrantEncryptDecrypt(r.Role())
	raw(stack, "ByRole", "AWS::SNS::Topic", map[string]any{}).Node().AddDependency(r.Role())
	raw(stack, "ByConstruct", "AWS::SNS::Topic", map[string]any{}).Node().AddDependency(r)
	raw(stack, "Uses", "Test::Uses::All", map[string]any{
		"All": []*string{r.Role().RoleName(), r.Role().RoleArn(), r.RoleId(), r.ArnWithoutPath()},
	})
	got := synth(t, stack)

	id := got.ids(single)[0]
	expect.Contains(t, got.property("AWS::KMS::Key", "KeyPolicy"), `"Principal":{"AWS":{"Fn::GetAtt":["`+id+`","Arn"]}}`, "kms:Decrypt")
	expect.Equal(t, "attributes", strings.ReplaceAll(got.property("Test::Uses::All", "All"), id, "R"),
		`[{"Ref":"R"},{"Fn::GetAtt":["R","Arn"]},{"Fn::GetAtt":["R","RoleId"]},{"Fn::GetAtt":["R","ArnWithoutPath"]}]`)
	expect.Same(t, "policies", got.ids("AWS::IAM::Policy"))
	expect.Same(t, "DependsOn", got.Resources["ByRole"].DependsOn, id)
	expect.Same(t, "DependsOn", got.Resources["ByConstruct"].DependsOn, id)
	expect.Equal(t, "warnings", warnings(stack), "")
}

func TestRoleRefusesPolicies(t *testing.T) {
	stack := newStack()
	r := declare(stack, "Scaling", scaling).Role()
	r.AddManagedPolicy(awsiam.ManagedPolicy_FromAwsManagedPolicyName(new("ReadOnlyAccess")))
	r.AttachInlinePolicy(awsiam.NewPolicy(stack, new("Extra"), nil))
	expect.Same(t, "policies", synth(t, stack).ids("AWS::IAM::Policy"))
	expect.Contains(t, warnings(stack), "policy/ReadOnlyAccess cannot be attached", "App/Extra cannot be attached")
}

func TestBadProps(t *testing.T) {
	type props = cdk.ServiceLinkedRoleProps
	for want, p := range map[string]*props{
		"AWSServiceName is required":     nil,
		`"ecs amazonaws" contains " "`:   {AwsServiceName: new("ecs amazonaws")},
		"shorten it to 35":               {AwsServiceName: new(scaling), CustomSuffix: new(strings.Repeat("a", 36))},
		`Description "a—b" contains`:     {AwsServiceName: new(ecs), Description: new("a—b")},
		"PropagationWait is 11m0s":       {AwsServiceName: new(ecs), PropagationWait: awscdk.Duration_Minutes(new(11.0))},
		"PropagationWait is 500ms":       {AwsServiceName: new(ecs), PropagationWait: awscdk.Duration_Millis(new(500.0))},
		"DESTROY without a CustomSuffix": {AwsServiceName: new(ecs), RemovalPolicy: awscdk.RemovalPolicy_DESTROY},
		"give RETAIN or DESTROY":         {AwsServiceName: new(ecs), RemovalPolicy: awscdk.RemovalPolicy_SNAPSHOT},
	} {
		stack := newStack()
		cdk.NewServiceLinkedRole(stack, new("Bad"), p)
		expect.Contains(t, synthError(stack), "[App/Bad]", want)
	}

	many := func(n int) *cdk.ServiceLinkedRolesProps {
		var services []string
		for i := range n {
			services = append(services, fmt.Sprintf("a-service-with-a-long-name-%d.amazonaws.com", i))
		}
		return &cdk.ServiceLinkedRolesProps{AwsServiceNames: jsii.Strings(services...)}
	}
	for want, p := range map[string]*cdk.ServiceLinkedRolesProps{
		"AwsServiceNames is required":             nil,
		"302 principals":                          {AwsServiceNames: jsii.Strings(ecs, spot), OptionalServiceNames: many(300).AwsServiceNames},
		"301 principals":                          many(301),
		"IAM allows 10240: spread the roles over": many(300),
	} {
		stack := newStack()
		cdk.NewServiceLinkedRoles(stack, new("Bad"), p)
		expect.Contains(t, synthError(stack), want)
	}
}

func TestTheCatalogueOnlyWarns(t *testing.T) {
	stack := newStack()
	declare(stack, "Api", "apigateway.amazonaws.com")
	cdk.NewServiceLinkedRole(stack, new("Ecs"), &cdk.ServiceLinkedRoleProps{AwsServiceName: new(ecs), CustomSuffix: new("a")})
	expect.Contains(t, warnings(stack), "did you mean ops.apigateway.amazonaws.com?", "refusing a suffix for ecs.amazonaws.com")
}

func TestOptionalRoles(t *testing.T) {
	stack := awscdk.NewStack(bundling(), new("App"), nil)
	optional := []string{spot, scaling, "rds.amazonaws.com", "eks.amazonaws.com"}
	roles := cdk.NewServiceLinkedRoles(stack, new("Roles"), &cdk.ServiceLinkedRolesProps{
		AwsServiceNames: jsii.Strings(ecs), OptionalServiceNames: jsii.Strings(optional...),
	})
	raw(stack, "Uses", "Test::Uses::It", map[string]any{"Value": roles.NotEnsured()})
	got := synth(t, stack)

	expect.Equal(t, "strict", got.property(list, "AWSServiceNames"), onlyEcs)
	expect.Equal(t, "optional", got.property(list, "OptionalServiceNames"), `["`+strings.Join(optional, `","`)+`"]`)
	expect.Contains(t, got.property(typeRole, "Policies"), append(optional, ecs)...)
	expect.Equal(t, "timeouts for five roles", got.property(typeFunction, "Timeout")+" "+got.property(list, "ServiceTimeout"), "202 322")
	expect.Equal(t, "NotEnsured", got.property("Test::Uses::It", "Value"), `{"Fn::GetAtt":["`+got.ids(list)[0]+`","NotEnsured"]}`)
}
