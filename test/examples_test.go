package test

import (
	"path/filepath"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestExampleApps(t *testing.T) {
	for dir, example := range map[string]struct {
		stack string
		needs needs
	}{
		"examples/cdk":     {"Volumes", needs{"AWS::KMS::Key": {scalingRole}, "AWS::AutoScaling::AutoScalingGroup": {scalingRole}}},
		"examples/fargate": {"Web", fargateNeeds},
	} {
		t.Run(dir, func(t *testing.T) {
			dir := filepath.Join(testbed.Root(), dir)
			assembly, _ := synthApp(t, buildApp(t, dir, nil), dir, nil)
			expect.Contains(t, checkAssembly(t, 0, assembly), "0 findings in 1 template")

			bed := newAccount(t)
			bed.Needs = example.needs
			expect.Same(t, "roles", bed.DeployTwice(t, templateIn(t, assembly, example.stack)), rolesOf(example.needs)...)
		})
	}
}
