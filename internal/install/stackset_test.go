package install_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/install"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeorg"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

func TestSixtyAccountsInThreeRegions(t *testing.T) {
	inOrganization(t, "with a failed account, a busy stack set and stale reads", 60, func(t *testing.T, o *organization) {
		o.Lag = 20 * time.Second
		o.management.StackLag = 20 * time.Second
		// These two come first and last in every list.
		failing := []string{member(0), member(59)}
		for _, account := range failing {
			o.Cloud(account, ireland).Refuse = map[string]string{"ProviderRole": "denied by a policy"}
		}
		first := install.Request{Regions: allRegions, Parameters: parameters{"AllowedServices": ecs}, Tags: parameters{"team": "platform"}}
		plan, err := o.plan(t.Context(), first)
		expect.NoError(t, err)
		expect.Equal(t, "accounts", len(plan.OUs[0].Accounts), 60)
		expect.Equal(t, "stacks to create", plan.OUs[0].Missing, 180)
		expect.Same(t, "a plan's writes", onlyWrites(o.management.TakeCalls()))

		for i, failure := range o.install(t, "v1", first, 178, 2).Failures {
			expect.Equal(t, "the failure", failure, install.Failure{Account: failing[i], Region: ireland, Reason: "ProviderRole: denied by a policy"})
		}
		// The two accounts with a failure are released in fewer regions, which takes a call of its own.
		expect.Same(t, "writes", o.writes(), "CreateStackSet", "CreateStackInstances", "UpdateStackInstances", "UpdateStackInstances")
		expect.Contains(t, o.progress.String(), "0 succeeded, 0 failed, 180 to go", "178 succeeded, 2 failed, 0 to go")

		// An account joins just after the plan is made, so its deployment keeps the stack set busy.
		for _, account := range failing {
			o.Cloud(account, ireland).Refuse = nil
		}
		o.version = "v2.0.0"
		plan, err = o.plan(t.Context(), install.Request{})
		expect.NoError(t, err)
		expect.Equal(t, "retries", plan.Retries, 2)
		expect.Equal(t, "the old version", plan.OldVersion, "v1.0.0")
		o.AddAccount(member(60), testbed.OU)
		result, err := plan.Apply(t.Context(), []byte("v2"))
		expect.NoError(t, err)
		expect.Equal(t, "current", result.Current, 183)
		expect.Contains(t, o.progress.String(), "Waiting for another operation")

		for i := range 61 {
			for _, region := range allRegions {
				stack := o.InstanceStack(member(i), region)
				expect.Equal(t, "code", o.code(member(i), region), "v2")
				expect.Equal(t, "AllowedServices", stack.Parameters()["AllowedServices"], ecs)
				expect.Equal(t, "the tag", stack.Tags()["team"], "platform")
			}
		}
		expect.Equal(t, "the bucket's tag", o.Cloud(fakeorg.Management, mumbai).Stack("ensure-slr-org-code").Tags()["team"], "platform")
		expect.NoError(t, o.Cloud(member(60), mumbai).Stack("app").Deploy([]byte("Transform: EnsureServiceLinkedRoles\nResources: {Cluster: {Type: AWS::ECS::Cluster}}"), nil))
		expect.Same(t, "roles", o.Cloud(member(60), mumbai).IAM.Names(), "AWSServiceRoleForECS")

		o.writes()
		expect.Equal(t, "a second run changes something", o.install(t, "v2", first, 183, 0).Changed, false)
		expect.Same(t, "its writes", o.writes())

		status, err := o.installer().Status(t.Context(), install.Request{Stack: "ensure-slr"}, true)
		expect.NoError(t, err)
		expect.Equal(t, "providers", len(status.Providers), 183)
	})
}

func TestOnlyTheOrganisationCanReadTheCode(t *testing.T) {
	inOrganization(t, "not an outsider", 1, func(t *testing.T, o *organization) {
		const outsider = "999999999999"
		o.AddAccount(outsider, "")
		o.install(t, "v1", install.Request{}, 1, 0)
		stack := o.management.Stack("ensure-slr-org-code")
		bucket := stack.Outputs["Bucket"]
		_, err := o.ReadObject(member(0), virginia, bucket, o.management.Keys(bucket)[0])
		expect.NoError(t, err)
		_, err = o.ReadObject(outsider, virginia, bucket, o.management.Keys(bucket)[0])
		expect.Error(t, err, "denied")
		expect.Contains(t, fmt.Sprint(stack.Resources["Bucket"].Properties), "BlockPublicPolicy:true", "RestrictPublicBuckets:true")
	})
}

func TestOUsAndRegionsAreOnlyAdded(t *testing.T) {
	inOrganization(t, "and the stack set is found in its own region", 2, func(t *testing.T, o *organization) {
		o.AddAccount(member(2), otherOU)
		o.install(t, "v1", install.Request{Regions: []string{virginia}, Parameters: parameters{"AllowedServices": ecs}}, 2, 0)

		o.config.Region = ireland
		second := install.Request{OUs: []string{otherOU}, Regions: []string{ireland}}
		plan, err := o.plan(t.Context(), second)
		expect.NoError(t, err)
		expect.Equal(t, "the stack set's region", plan.Region, virginia)
		expect.Same(t, "other OUs", plan.OtherOUs, testbed.OU)

		o.install(t, "v2", second, 3, 0)
		expect.Same(t, "code", []string{o.code(member(0), virginia), o.code(member(0), ireland), o.code(member(2), virginia), o.code(member(2), ireland)}, "v2", "", "", "v2")
		expect.Equal(t, "the new region's limit", o.InstanceStack(member(2), ireland).Parameters()["AllowedServices"], ecs)
	})
	inOrganization(t, "an upgrade does not add the profile's region", 1, func(t *testing.T, o *organization) {
		o.install(t, "v1", install.Request{Regions: []string{ireland}}, 1, 0)
		o.install(t, "v2", install.Request{}, 1, 0)
	})
	inOrganization(t, "an empty OU gets each upgrade for its later accounts", 1, func(t *testing.T, o *organization) {
		empty := install.Request{OUs: []string{otherOU}, Regions: []string{mumbai}}
		o.install(t, "v1", empty, 0, 0)
		expect.Equal(t, "a second run changes something", o.install(t, "v1", empty, 0, 0).Changed, false)
		o.install(t, "v2", install.Request{Regions: []string{virginia}}, 1, 0)
		o.AddAccount(member(1), otherOU)
		finish()
		expect.Equal(t, "code", o.code(member(1), mumbai), "v2")
	})
	inOrganization(t, "the root, after the OU that has all its accounts", 2, func(t *testing.T, o *organization) {
		o.install(t, "v1", install.Request{}, 2, 0)
		root := install.Request{OUs: []string{fakeorg.Root}}
		o.install(t, "v1", root, 2, 0)
		expect.Equal(t, "a second run changes something", o.install(t, "v1", root, 2, 0).Changed, false)
		o.AddAccount(member(2), otherOU)
		finish()
		expect.Equal(t, "code", o.code(member(2), virginia), "v1")
	})
}

func TestAChangeAloneUpdatesTheStackSet(t *testing.T) {
	inOrganization(t, "of a setting or a tag", 1, func(t *testing.T, o *organization) {
		o.install(t, "v1", install.Request{Tags: parameters{"team": "a"}}, 1, 0)
		o.install(t, "v1", install.Request{Parameters: parameters{"LogRetentionDays": "90"}}, 1, 0)
		o.install(t, "v1", install.Request{Tags: parameters{"cost": "1"}}, 1, 0)
		stack := o.InstanceStack(member(0), virginia)
		expect.Equal(t, "LogRetentionDays", stack.Parameters()["LogRetentionDays"], "90")
		expect.Equal(t, "tags", fmt.Sprint(stack.Tags()), "map[cost:1 team:a]")
	})
}

func TestADelegatedAdministrator(t *testing.T) {
	inOrganization(t, "shares the management account's stack set", 3, func(t *testing.T, o *organization) {
		o.DelegatedAdmin = member(0)
		management := o.session
		o.session = newSession(t, o, member(0))
		_, err := o.try(t.Context(), "v1", install.Request{})
		expect.Error(t, err, "give --delegated-admin")
		o.install(t, "v1", install.Request{DelegatedAdmin: true, Parameters: parameters{"AllowedServices": ecs}}, 3, 0)
		status, err := o.installer().Status(t.Context(), install.Request{Stack: "ensure-slr", DelegatedAdmin: true}, true)
		expect.NoError(t, err)
		expect.Equal(t, "providers, its own once", len(status.Providers), 3)

		o.session = management
		_, err = o.try(t.Context(), "v2", install.Request{DelegatedAdmin: true})
		expect.Error(t, err, "leave out --delegated-admin")
		o.install(t, "v2", install.Request{}, 3, 0)
		expect.Equal(t, "AllowedServices", o.InstanceStack(member(1), virginia).Parameters()["AllowedServices"], ecs)
	})
}

func TestASuspendedAccountIsNoFailure(t *testing.T) {
	inOrganization(t, "and is not retried", 3, func(t *testing.T, o *organization) {
		o.Suspend(member(1))
		expect.Equal(t, "suspended", o.install(t, "v1", install.Request{}, 2, 0).Suspended, 1)
		expect.Equal(t, "a second run changes something", o.install(t, "v1", install.Request{}, 2, 0).Changed, false)
	})
}

func TestAStackSetRunAfterAnInterruptionAtAnyTime(t *testing.T) {
	request := install.Request{Regions: []string{virginia, ireland}}
	for after := 5 * time.Second; after < time.Minute; after += 10 * time.Second {
		inOrganization(t, fmt.Sprint("after ", after), 2, func(t *testing.T, o *organization) {
			ctx, interrupt := context.WithCancel(t.Context())
			time.AfterFunc(after, interrupt)
			_, err := o.try(ctx, "v1", request)
			expect.Equal(t, "interrupted", errors.Is(err, context.Canceled), true)

			o.install(t, "v1", request, 4, 0)
			expect.Same(t, "the writes of both runs", o.writes(), "CreateStackSet", "CreateStackInstances", "UpdateStackInstances")
			expect.Contains(t, o.progress.String(), "Waiting for the")
		})
	}
	inOrganization(t, "during an upgrade", 2, func(t *testing.T, o *organization) {
		o.install(t, "v1", request, 4, 0)
		o.writes()
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(5*time.Second, interrupt)
		_, err := o.try(ctx, "v2", request)
		expect.Equal(t, "interrupted", errors.Is(err, context.Canceled), true)

		o.install(t, "v2", request, 4, 0)
		expect.Same(t, "the writes of both runs", o.writes(), "UpdateStackSet")
		expect.Contains(t, o.progress.String(), "which is under way")
		expect.Equal(t, "code", o.code(member(1), ireland), "v2")
	})
}

func TestAStackSetCallThatGoesWrongIsRepeatedSafely(t *testing.T) {
	for _, action := range []string{"CreateStackSet", "CreateStackInstances", "UpdateStackInstances", "UpdateStackSet", "DescribeStackSetOperation"} {
		inOrganization(t, action, 1, func(t *testing.T, o *organization) {
			fired := 0
			o.management.CallFault = failOnce(action, wire.LateError, &fired)
			o.install(t, "v1", install.Request{}, 1, 0)
			o.install(t, "v2", install.Request{}, 1, 0)
			stack := o.InstanceStack(member(0), virginia)
			expect.Same(t, "the function", stack.History("ProviderFunction"), "CREATE_COMPLETE", "UPDATE_COMPLETE")
			expect.Equal(t, "the fault fired", fired > 0, true)
		})
	}
}

func TestAStackSetInstallThatIsRefused(t *testing.T) {
	ours := string(testbed.File(t, "stackset.yaml"))
	for want, tc := range map[string]struct {
		arrange func(*testing.T, *organization)
		request install.Request
	}{
		"has no ou-ab12-99999999":     {request: install.Request{OUs: []string{"ou-ab12-99999999"}}},
		"no other account can use it": {request: install.Request{Parameters: parameters{"PermissionsBoundary": boundary}}},
		"a key of its own region":     {request: install.Request{Regions: allRegions, Parameters: parameters{"LogKeyArn": logKey}}},
		"is in no organisation": {arrange: func(t *testing.T, o *organization) {
			o.AddAccount("999999999999", "")
			o.session = newSession(t, o, "999999999999")
		}},
		"may be in a region that cannot be read": {arrange: func(_ *testing.T, o *organization) {
			o.Cloud(fakeorg.Management, mumbai).Deny = []string{"ListStackSets"}
		}},
		"was not made by ensure-slr": {arrange: func(t *testing.T, o *organization) { o.createByHand(t, "Resources: {}", "SERVICE_MANAGED", nil) }},
		"is self-managed":            {arrange: func(t *testing.T, o *organization) { o.createByHand(t, ours, "SELF_MANAGED", nil) }},
		`Timeout was changed to "9"`: {arrange: func(t *testing.T, o *organization) {
			o.createByHand(t, edit(t, ours, " Timeout: ", " Timeout: 9 # "), "SERVICE_MANAGED", nil)
		}},
	} {
		inOrganization(t, want, 1, func(t *testing.T, o *organization) {
			if tc.arrange != nil {
				tc.arrange(t, o)
			}
			o.management.TakeCalls()
			_, err := o.try(t.Context(), "v1", tc.request)
			expect.Error(t, err, want)
			expect.Same(t, "writes", onlyWrites(o.management.TakeCalls()))
		})
	}
	inOrganization(t, "without trusted access", 1, func(t *testing.T, o *organization) {
		o.NoTrustedAccess = true
		_, err := o.try(t.Context(), "v1", install.Request{})
		expect.Error(t, err, "activate-organizations-access")
		expect.Equal(t, "the bucket's stack", o.management.Stack("ensure-slr-org-code").Status(), "")
	})
	inOrganization(t, "when one region cannot take the code", 1, func(t *testing.T, o *organization) {
		o.install(t, "v1", install.Request{Regions: allRegions}, 3, 0)
		o.writes()
		o.Cloud(fakeorg.Management, mumbai).Deny = []string{"PutObject"}
		_, err := o.try(t.Context(), "v2", install.Request{Regions: []string{virginia}})
		expect.Error(t, err, "ap-south-1: uploading the code")
		expect.Same(t, "writes", o.writes())
	})
}

func TestAStackSetThatMayNotDefineAMacro(t *testing.T) {
	inOrganization(t, "names the way on", 1, func(t *testing.T, o *organization) {
		o.Cloud(member(0), virginia).Refuse = map[string]string{"ProviderMacro": "not supported"}
		expect.Contains(t, o.install(t, "v1", install.Request{}, 0, 1).Failures[0].Remedy, "--parameter ExportName=ensure-slr-token")
		o.install(t, "v1", install.Request{Parameters: parameters{"ExportName": "ensure-slr-token"}}, 1, 0)
	})
}
