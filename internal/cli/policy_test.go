package cli_test

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/role"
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

func TestPolicyForATemplateIsEnough(t *testing.T) {
	bed := newAccount(t)
	flags := []string{"--template", "testdata/cases/limited-deployer.yaml", "--template", "testdata/cases/controller-policy.yaml", "--include-automatic"}
	policy := slr(t, 0, append([]string{"policy", "spot"}, flags...)...).out
	expect.Same(t, "services", decode[role.Policy](t, policy).Statement[1].Condition["StringEquals"]["iam:AWSServiceName"], spot, "dsql.amazonaws.com")

	expect.NoError(t, bed.IAM.PutPolicy("deployer", "slr", []byte(policy)))
	t.Setenv("AWS_ACCESS_KEY_ID", "deployer")
	slr(t, 0, append([]string{"ensure"}, flags...)...)
	expect.Same(t, "roles", bed.IAM.Names(), "AWSServiceRoleForAuroraDsql", spotRole)
}

func TestPolicyForNoRoleOnlyReads(t *testing.T) {
	got := slr(t, 0, "policy", "--template", "testdata/cases/free-parameter.yaml")
	expect.Contains(t, got.out, "iam:GetRole")
	expect.Lacks(t, got.out, "Create")
	expect.Contains(t, got.err, "note: Env: If parameter Kind is SPOT", "No role is required")
}
