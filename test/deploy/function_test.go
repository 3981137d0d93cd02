package deploy

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
)

func TestExamplesInEveryPartition(t *testing.T) {
	for _, path := range testbed.ProviderTemplates() {
		for partition, region := range map[string]string{"aws": "eu-west-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"} {
			for example, want := range map[string]string{"cloudformation": ecsRole, "sam": tableRole} {
				t.Run(path+" "+partition+" "+example, func(t *testing.T) {
					t.Parallel()
					account := newAccount()
					account.Partition = partition
					bed := serve(t, account, region)
					bed.WithProvider(t, path, nil)
					expect.Same(t, "roles", bed.DeployTwice(t, testbed.File(t, "examples/"+example+"/template.yaml")), want)
				})
			}
		}
	}
}

func TestUnderTheRuntimeEmulator(t *testing.T) {
	if testing.Short() {
		t.Skip("the emulator is downloaded")
	}
	emulator, err := testbed.Emulator()
	expect.NoError(t, err)
	binary, err := function()
	expect.NoError(t, err)
	bed := serve(t, newAccount(), "us-east-1")
	var logs string
	bed.Invoke = func(fn fakecfn.Function, event []byte) ([]byte, error) {
		response, log, err := bed.Process(fn, binary).Emulate(emulator, event)
		logs += log
		return response, err
	}
	bed.WithProvider(t, "template.yaml", nil)
	expect.Same(t, "roles", bed.DeployTwice(t, testbed.File(t, "examples/cloudformation/template.yaml")), ecsRole)
	expect.Contains(t, logs, "REPORT RequestId", `"outcome":"created"`, `"outcome":"adopted"`)
}

func TestManyRegionsAtOnce(t *testing.T) {
	account := newAccount()
	var regions errgroup.Group
	for _, region := range []string{"us-east-1", "us-west-2", "eu-west-1", "ap-south-1"} {
		bed := serve(t, account, region)
		regions.Go(func() error {
			_, err := bed.DeployProvider(t, "stackset.yaml", parameters{"Services": ecs + ", " + spot})
			return err
		})
	}
	expect.NoError(t, regions.Wait())
	expect.Same(t, "roles", account.Names(), spotRole, ecsRole)
}
