package cli_test

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestPolicyCommandIsEnough(t *testing.T) {
	bed := newAccount(t)
	expect.NoError(t, bed.IAM.PutPolicy("deployer", "slr", []byte(slr(t, 0, "policy", "ECS").out)))
	t.Setenv("AWS_ACCESS_KEY_ID", "deployer")
	got := slr(t, 1, "ensure", "ecs", "spot")
	expect.Contains(t, squeeze(got.out)[1], "failed "+spot, "no identity-based policy")
	expect.Same(t, "roles", bed.IAM.Names(), ecsRole)
}
