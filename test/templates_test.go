package test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

type parameters = map[string]string

// providers holds the two provider templates, with their required parameters.
var providers = map[string]parameters{
	"template.yaml": {},
	"stackset.yaml": {"CodeBucketPrefix": "code", "CodeKey": "v1/function.zip"},
}

func deployProvider(t *testing.T, bed *testbed.Bed, path string, given parameters) (*fakecfn.Stack, error) {
	t.Helper()
	all := maps.Clone(providers[path])
	maps.Copy(all, given)
	stack := bed.Stack("provider")
	return stack, stack.Deploy(file(t, path), all)
}

// withProvider deploys a provider template, and returns its service token.
func withProvider(t *testing.T, bed *testbed.Bed, path string, given parameters) string {
	t.Helper()
	stack, err := deployProvider(t, bed, path, given)
	expect.NoError(t, err)
	return stack.Outputs["ServiceToken"]
}

// deployTwice deploys a template in a new account and again as a second stack,
// then deletes both. It returns the roles that stay.
func deployTwice(t *testing.T, bed *testbed.Bed, source []byte) []string {
	t.Helper()
	bed.MinAge = time.Minute
	first, second := bed.Stack("first"), bed.Stack("second")
	expect.NoError(t, first.Deploy(source, nil))
	created := bed.IAM.Names()

	bed.IAM.TakeActions()
	expect.NoError(t, second.Deploy(source, nil))
	expect.NoError(t, first.Delete())
	expect.NoError(t, second.Delete())
	expect.Same(t, "later calls", bed.IAM.TakeActions(), strings.Fields(strings.Repeat(getRole+" ", len(created)))...)
	expect.Same(t, "roles left", bed.IAM.Names(), created...)
	return created
}

func TestExamplesInEveryPartition(t *testing.T) {
	const tableRole = "AWSServiceRoleForApplicationAutoScaling_DynamoDBTable"
	for path := range providers {
		for partition, region := range map[string]string{"aws": "eu-west-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"} {
			for example, want := range map[string]string{"cloudformation": ecsRole, "sam": tableRole} {
				t.Run(path+" "+partition+" "+example, func(t *testing.T) {
					t.Parallel()
					account := lapsingAccount()
					account.Partition = partition
					bed := newRegion(t, account, region)
					bed.Needs = map[string][]string{"AWS::ECS::Cluster": {ecsRole}, "AWS::ApplicationAutoScaling::ScalableTarget": {tableRole}}
					withProvider(t, bed, path, nil)
					expect.Same(t, "roles", deployTwice(t, bed, file(t, "examples/"+example+"/template.yaml")), want)
				})
			}
		}
	}
}

func TestUnderTheRuntimeEmulator(t *testing.T) {
	emulator, err := testbed.Emulator()
	expect.NoError(t, err)
	binary, err := function()
	expect.NoError(t, err)
	bed := newAccount(t)
	var logs string
	bed.Invoke = func(fn fakecfn.Function, event []byte) ([]byte, error) {
		response, log, err := bed.Process(fn, binary).Emulate(emulator, event)
		logs += log
		return response, err
	}
	withProvider(t, bed, "template.yaml", nil)
	expect.Same(t, "roles", deployTwice(t, bed, file(t, "examples/cloudformation/template.yaml")), ecsRole)
	expect.Contains(t, logs, "REPORT RequestId", `"outcome":"created"`, `"outcome":"adopted"`)
}

func TestManyRegionsAtOnce(t *testing.T) {
	account := lapsingAccount()
	var regions errgroup.Group
	for _, region := range []string{"us-east-1", "us-west-2", "eu-west-1", "ap-south-1"} {
		bed := newRegion(t, account, region)
		regions.Go(func() error {
			_, err := deployProvider(t, bed, "stackset.yaml", parameters{"Services": ecs + ", " + spot})
			return err
		})
	}
	expect.NoError(t, regions.Wait())
	expect.Same(t, "roles", account.Names(), spotRole, ecsRole)
}

func TestProviderParameters(t *testing.T) {
	const (
		boundary = "arn:aws:iam::111122223333:policy/limit"
		existing = "arn:aws:iam::111122223333:role/team/" + fakeiam.Admin
	)
	for path := range providers {
		// Deployed stacks depend on these names.
		virtual(t, path+" defaults", func(t *testing.T, bed *testbed.Virtual) {
			stack, err := deployProvider(t, bed.Bed, path, nil)
			expect.NoError(t, err)
			expect.Equal(t, "resources", len(stack.Resources), 3)
			expect.Equal(t, "token", stack.Outputs["ServiceToken"], stack.Resources["ProviderFunction"].Attributes["Arn"])
			expect.Equal(t, "RoleName", stack.Resources["ProviderRole"].Properties["RoleName"], nil)
			expect.Equal(t, "boundary", stack.Resources["ProviderRole"].Properties["PermissionsBoundary"], nil)
		})
		virtual(t, path+" allowed services", func(t *testing.T, bed *testbed.Virtual) {
			token := withProvider(t, bed.Bed, path, parameters{"AllowedServices": ecs + "," + scaling})
			expect.NoError(t, bed.Stack("a").Deploy(declare(token, false, declaration{id: "R", service: scaling}), nil))
			expect.Error(t, bed.Stack("b").Deploy(declare(token, false, declaration{id: "R", service: spot}), nil), "iam:CreateServiceLinkedRole was denied")
			expect.Same(t, "roles", bed.IAM.Names(), scalingRole)
		})
		virtual(t, path+" deletion", func(t *testing.T, bed *testbed.Virtual) {
			bed.IAM.Lag, bed.IAM.Deletion = 2*time.Second, 10*time.Second
			token := withProvider(t, bed.Bed, path, parameters{"AllowDeletion": "true"})
			expect.NoError(t, bed.Stack("app").Deploy(declare(token, false, web("Web", true)), nil))
			expect.NoError(t, bed.Stack("app").Delete())
			expect.Same(t, "roles", bed.IAM.Names())

			withProvider(t, bed.Bed, path, nil)
			expect.Error(t, bed.Stack("app").Deploy(declare(token, false, web("Web", true)), nil), "iam:TagRole was denied")
		})
		virtual(t, path+" boundary and path", func(t *testing.T, bed *testbed.Virtual) {
			stack, err := deployProvider(t, bed.Bed, path, parameters{"PermissionsBoundary": boundary, "RolePath": "/team/"})
			expect.NoError(t, err)
			expect.Equal(t, "boundary", fmt.Sprint(stack.Resources["ProviderRole"].Properties["PermissionsBoundary"]), boundary)
			expect.Contains(t, fmt.Sprint(stack.Resources["ProviderFunction"].Properties["Role"]), ":role/team/")
		})
		virtual(t, path+" existing role", func(t *testing.T, bed *testbed.Virtual) {
			for name, value := range (parameters{"RolePath": "/a/", "PermissionsBoundary": boundary, "AllowDeletion": "true", "AllowedServices": ecs}) {
				_, err := deployProvider(t, bed.Bed, path, parameters{"ExistingRoleArn": existing, name: value})
				expect.Error(t, err, name, "no effect with ExistingRoleArn")
			}
			stack, err := deployProvider(t, bed.Bed, path, parameters{"ExistingRoleArn": existing})
			expect.NoError(t, err)
			expect.Equal(t, "role", stack.Resources["ProviderRole"], nil)
			expect.Equal(t, "Role", fmt.Sprint(stack.Resources["ProviderFunction"].Properties["Role"]), existing)
			expect.Same(t, "roles", deployTwice(t, bed.Bed, file(t, "examples/cloudformation/template.yaml")), ecsRole)
		})
		// docs/cloudformation.md gives these sizes.
		virtual(t, path+" long lists", func(t *testing.T, bed *testbed.Virtual) {
			withProvider(t, bed.Bed, path, parameters{"AllowedServices": strings.Join(wholeCatalogue()[:80], ",")})
			withProvider(t, bed.Bed, path, parameters{"AllowedServices": strings.Join(wholeCatalogue()[:40], ","), "AllowDeletion": "true"})
		})
	}
	virtual(t, "as many services as a parameter holds", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.RateLimit = 5
		withProvider(t, bed.Bed, "stackset.yaml", parameters{"Services": strings.Join(wholeCatalogue()[:120], ",")})
		expect.Equal(t, "roles", len(bed.IAM.Names()), 120)
	})
}
