package install_test

import (
	"context"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/ensureslr/ensure-slr/internal/install"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const autoscaling = "autoscaling.amazonaws.com"

var twoRegions = install.Request{Regions: []string{virginia, ireland}}

// installOwn gives an account a provider of its own in us-east-1.
func (o *organization) installOwn(t *testing.T, account string, given parameters) {
	t.Helper()
	_, err := newSession(t, o, account).run(t.Context(), virginia, "own", install.Request{Parameters: given})
	expect.NoError(t, err)
}

// importOwn brings that provider into the stack set, with the commands of docs/stacksets.md.
func (o *organization) importOwn(t *testing.T, account string) {
	t.Helper()
	// "aws cloudformation deploy" keeps the values of the parameters that are not given.
	stack := o.Cloud(account, virginia).Stack("ensure-slr")
	given := maps.Clone(stack.Parameters())
	delete(given, "CodeBucket")
	for _, key := range []string{"CodeBucketPrefix", "CodeKey"} {
		given[key] = o.InstanceStack(member(0), virginia).Parameters()[key]
	}
	expect.NoError(t, stack.Deploy([]byte(o.InstanceStack(member(0), virginia).Source()), given))
	o.detach(t, &types.DeploymentTargets{OrganizationalUnitIds: []string{testbed.OU}, Accounts: []string{account}, AccountFilterType: "INTERSECTION"})
	_, err := o.byHand().ImportStacksToStackSet(t.Context(), &cloudformation.ImportStacksToStackSetInput{
		StackSetName: new("ensure-slr"), StackIds: []string{stack.ID()}, OrganizationalUnitIds: []string{testbed.OU},
	})
	expect.NoError(t, err)
	finish()
}

// creatable returns the services, out of three, whose roles IAM lets the stack set's provider create.
func (o *organization) creatable(account, region string) []string {
	stack := o.InstanceStack(account, region)
	if stack == nil {
		return nil
	}
	iam := o.Cloud(account, region).IAM
	var allowed []string
	for _, service := range []string{autoscaling, ecs, spot} {
		arn := iam.ARN("/aws-service-role/"+service+"/", iam.Services[service].RoleName)
		if iam.Allows(stack.Resources["ProviderRole"].PhysicalID, "iam:CreateServiceLinkedRole", arn, service) {
			allowed = append(allowed, service)
		}
	}
	return allowed
}

func TestAnAccountWithItsOwnProviderIsHeldBack(t *testing.T) {
	inOrganization(t, "until it is imported, and then keeps its limits in every region", 2, func(t *testing.T, o *organization) {
		o.Lag = 20 * time.Second
		o.installOwn(t, member(1), parameters{"AllowedServices": ecs})
		request := install.Request{Regions: twoRegions.Regions, Parameters: parameters{"Services": ecs + "," + spot, "AllowDeletion": "true"}}
		for range 2 {
			held := o.install(t, "v1", request, 2, 2).Failures[0]
			expect.Contains(t, fmt.Sprint(held), member(1), ireland, "held back", "docs/stacksets.md")
			expect.Same(t, "what it may create", o.creatable(member(1), ireland))
			expect.Same(t, "its roles", o.Cloud(member(1), ireland).IAM.Names())
		}
		expect.Same(t, "another account", o.creatable(member(0), ireland), autoscaling, ecs, spot)
		expect.Equal(t, "another account's roles", len(o.Cloud(member(0), ireland).IAM.Names()), 2)

		o.importOwn(t, member(1))
		o.install(t, "v1", request, 4, 0)
		o.install(t, "v1", install.Request{Regions: []string{mumbai}}, 6, 0)
		for _, region := range allRegions {
			expect.Same(t, region, o.creatable(member(1), region), ecs)
			expect.Equal(t, "AllowDeletion", o.InstanceStack(member(1), region).Parameters()["AllowDeletion"], "false")
		}
		expect.Same(t, "its roles", o.Cloud(member(1), ireland).IAM.Names(), "AWSServiceRoleForECS")
		expect.Equal(t, "a second run changes something", o.install(t, "v1", request, 6, 0).Changed, false)
	})
	inOrganization(t, "also when another failure hides that provider", 2, func(t *testing.T, o *organization) {
		o.installOwn(t, member(1), parameters{"AllowedServices": ecs})
		o.install(t, "v1", twoRegions, 2, 2)
		o.Cloud(member(1), virginia).Refuse = map[string]string{"ProviderLogs": "rate exceeded"}
		o.install(t, "v1", twoRegions, 2, 2)
		expect.Same(t, "what it may create", o.creatable(member(1), ireland))
	})
	inOrganization(t, "as soon as a new region shows that provider", 2, func(t *testing.T, o *organization) {
		o.installOwn(t, member(1), parameters{"AllowedServices": ecs})
		o.install(t, "v1", install.Request{Regions: []string{ireland}}, 2, 0)
		o.install(t, "v1", twoRegions, 2, 2)
		expect.Same(t, "what it may create", o.creatable(member(1), ireland))
	})
	inOrganization(t, "by the first run after it has joined", 1, func(t *testing.T, o *organization) {
		o.install(t, "v1", twoRegions, 2, 0)
		o.AddAccount(member(1), otherOU)
		o.installOwn(t, member(1), parameters{"AllowedServices": ecs})
		o.MoveAccount(member(1), testbed.OU)
		finish()
		o.install(t, "v1", install.Request{Parameters: parameters{"Services": spot}}, 2, 2)
		expect.Same(t, "what it may create", o.creatable(member(1), ireland))
		expect.Same(t, "its roles", o.Cloud(member(1), ireland).IAM.Names())
	})
	for after := 15 * time.Second; after < 2*time.Minute; after += 20 * time.Second {
		inOrganization(t, fmt.Sprint("after an interruption at ", after), 2, func(t *testing.T, o *organization) {
			o.installOwn(t, member(1), parameters{"AllowedServices": ecs})
			ctx, interrupt := context.WithTimeout(t.Context(), after)
			defer interrupt()
			_, _ = o.try(ctx, "v1", twoRegions) // The last ones may end in time.
			finish()
			expect.Same(t, "what it may create", o.creatable(member(1), ireland))

			o.install(t, "v1", twoRegions, 2, 2)
			expect.Same(t, "another account", o.creatable(member(0), ireland), autoscaling, ecs, spot)
		})
	}
}

func TestANewOUDoesNotCloseTheStacksThatAreThere(t *testing.T) {
	inOrganization(t, "not even for a moment", 1, func(t *testing.T, o *organization) {
		o.AddAccount(member(1), otherOU)
		o.install(t, "v1", install.Request{}, 1, 0)
		stack := o.InstanceStack(member(0), virginia)
		before := stack.History("ProviderRole")
		o.install(t, "v1", install.Request{OUs: []string{"r-ab12"}, Regions: twoRegions.Regions}, 4, 0)
		expect.Same(t, "the role", stack.History("ProviderRole"), before...)
	})
}

func TestAGivenLimitNarrowsAnImportedStackAndNeverWidensIt(t *testing.T) {
	for name, tc := range map[string]struct {
		own, given string
		want       []string
	}{
		"any, then tightened":           {"", ecs, []string{ecs}},
		"lists that overlap":            {ecs + "," + spot, autoscaling + "," + ecs, []string{ecs}},
		"lists that do not":             {spot, ecs, nil},
		"loosened":                      {ecs, "", []string{ecs}},
		"like the set's, then loosened": {ecs + "," + autoscaling, "", []string{autoscaling, ecs}},
	} {
		inOrganization(t, name, 2, func(t *testing.T, o *organization) {
			o.installOwn(t, member(1), parameters{"AllowedServices": tc.own, "AllowDeletion": "true", "LogRetentionDays": "7"})
			o.install(t, "v1", install.Request{Parameters: parameters{"AllowedServices": ecs + "," + autoscaling}}, 1, 1)
			o.importOwn(t, member(1))
			o.install(t, "v1", install.Request{}, 2, 0)
			stack := o.InstanceStack(member(1), virginia)
			expect.Equal(t, "its limit, when none is given", stack.Parameters()["AllowedServices"], tc.own)

			request := install.Request{Parameters: parameters{"AllowedServices": tc.given, "AllowDeletion": "false", "LogRetentionDays": "90"}}
			o.install(t, "v1", request, 2, 0)
			expect.Same(t, "what it may create", o.creatable(member(1), virginia), tc.want...)
			expect.Equal(t, "AllowDeletion", stack.Parameters()["AllowDeletion"], "false")
			expect.Equal(t, "a value that is no limit", stack.Parameters()["LogRetentionDays"], "7")
			expect.Equal(t, "a second run changes something", o.install(t, "v1", request, 2, 0).Changed, false)
		})
	}
}

// override sets one parameter of one instance by hand.
func (o *organization) override(t *testing.T, account, region, key, value string) {
	t.Helper()
	_, err := o.byHand().UpdateStackInstances(t.Context(), &cloudformation.UpdateStackInstancesInput{
		StackSetName: new("ensure-slr"), Regions: []string{region},
		DeploymentTargets:  &types.DeploymentTargets{OrganizationalUnitIds: []string{testbed.OU}, Accounts: []string{account}, AccountFilterType: "INTERSECTION"},
		ParameterOverrides: []types.Parameter{{ParameterKey: &key, ParameterValue: &value}},
	})
	expect.NoError(t, err)
	finish()
}

func TestANewRegionOfAnAccountWithOverrides(t *testing.T) {
	inOrganization(t, "is held back while its limits differ", 1, func(t *testing.T, o *organization) {
		o.install(t, "v1", twoRegions, 2, 0)
		o.override(t, member(0), virginia, "AllowedServices", ecs)
		o.override(t, member(0), ireland, "AllowedServices", spot)
		third := install.Request{Regions: []string{mumbai}}
		expect.Contains(t, o.install(t, "v1", third, 2, 1).Failures[0].Reason, "different limits")
		expect.Same(t, "what it may create", o.creatable(member(0), mumbai))

		o.override(t, member(0), ireland, "AllowedServices", ecs)
		o.install(t, "v1", third, 3, 0)
		expect.Same(t, "what it may create", o.creatable(member(0), mumbai), ecs)
	})
}

func TestAStackWithItsOwnRoleSurvivesAGivenLimit(t *testing.T) {
	inOrganization(t, "and a new region gets that role", 1, func(t *testing.T, o *organization) {
		o.installOwn(t, member(0), parameters{"AllowedServices": ecs, "ExportName": "own"})
		role := o.Cloud(member(0), virginia).IAM.ARN("/", o.Cloud(member(0), virginia).Stack("ensure-slr").Resources["ProviderRole"].PhysicalID)
		o.install(t, "v1", install.Request{}, 1, 0)
		o.override(t, member(0), virginia, "ExistingRoleArn", role)

		o.install(t, "v1", install.Request{Regions: twoRegions.Regions, Parameters: parameters{"AllowedServices": spot}}, 2, 0)
		for _, region := range twoRegions.Regions {
			expect.Equal(t, region, o.InstanceStack(member(0), region).Parameters()["ExistingRoleArn"], role)
		}
	})
}
