package install_test

import (
	"cmp"
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/ensureslr/ensure-slr/internal/install"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeorg"
)

const (
	virginia = "us-east-1"
	ireland  = "eu-west-1"
	mumbai   = "ap-south-1"

	otherOU = "ou-ab12-sandboxes"
)

var (
	allRegions = []string{virginia, ireland, mumbai}
	member     = testbed.Member
)

// organization is an organisation on virtual time, with a session in its management account.
type organization struct {
	*fakeorg.Organization
	*session
	// management is that account's CloudFormation in the session's region.
	management *fakecfn.Cloud
}

func inOrganization(t *testing.T, name string, members int, test func(*testing.T, *organization)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			org := testbed.NewOrganization(t, members, 10*time.Second)
			org.AddOU(otherOU, fakeorg.Root)
			test(t, &organization{org, newSession(t, org, fakeorg.Management), org.Cloud(fakeorg.Management, virginia)})
		})
	})
}

func (o *organization) plan(ctx context.Context, r install.Request) (*install.StackSetPlan, error) {
	r.Stack = cmp.Or(r.Stack, "ensure-slr")
	if r.OUs == nil {
		r.OUs = []string{testbed.OU}
	}
	return o.installer().PlanStackSet(ctx, r)
}

func (o *organization) try(ctx context.Context, code string, r install.Request) (install.StackSetResult, error) {
	plan, err := o.plan(ctx, r)
	if err != nil {
		return install.StackSetResult{}, err
	}
	return plan.Apply(ctx, []byte(code))
}

// install checks how many stacks are up to date afterwards, and how many failed.
func (o *organization) install(t *testing.T, code string, r install.Request, current, failed int) install.StackSetResult {
	t.Helper()
	result, err := o.try(t.Context(), code, r)
	expect.NoError(t, err)
	if result.Current != current || len(result.Failures) != failed {
		t.Fatalf("%d current and %d failed, want %d and %d: %v", result.Current, len(result.Failures), current, failed, result.Failures)
	}
	return result
}

// code returns what the stack set's function runs in a region of an account, or "" if it has none.
func (o *organization) code(account, region string) string {
	stack := o.InstanceStack(account, region)
	if stack == nil {
		return ""
	}
	function, _ := o.Cloud(account, region).Function(stack.Outputs["ServiceToken"])
	return function.Code
}

// writes returns the management account's calls, since the last time, that could have changed a stack set.
func (o *organization) writes() []string {
	var writes []string
	for _, call := range onlyWrites(o.management.TakeCalls()) {
		if call != "CreateStack" && call != "UpdateStack" && call != "PutObject" {
			writes = append(writes, call)
		}
	}
	return writes
}

// byHand stands for the AWS CLI in the management account.
func (o *organization) byHand() *cloudformation.Client { return cloudformation.NewFromConfig(o.config) }

// createByHand makes a stack set as a user would without slr.
func (o *organization) createByHand(t *testing.T, source string, model types.PermissionModels, given parameters) {
	t.Helper()
	input := &cloudformation.CreateStackSetInput{
		StackSetName: new("ensure-slr"), TemplateBody: &source, PermissionModel: model,
		AutoDeployment: &types.AutoDeployment{Enabled: new(true)}, Capabilities: []types.Capability{"CAPABILITY_IAM"},
	}
	for key, value := range given {
		input.Parameters = append(input.Parameters, types.Parameter{ParameterKey: &key, ParameterValue: &value})
	}
	_, err := o.byHand().CreateStackSet(t.Context(), input)
	expect.NoError(t, err)
}

// finish lets whatever is running come to its end.
func finish() { time.Sleep(time.Hour) }
