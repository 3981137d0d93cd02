package cli_test

import (
	"debug/elf"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func installWithCode(t *testing.T, status int, args ...string) printed {
	t.Helper()
	return slr(t, status, append([]string{"install", "--code", testbed.Zip(t, "bootstrap", 0o755, elf.EM_AARCH64)}, args...)...)
}

func TestInstallSaysWhatItDoes(t *testing.T) {
	bed := newAccount(t)
	given := []string{"--parameter", "AllowedServices=ecs, spot"}
	plan := slr(t, 0, append([]string{"install", "--dry-run"}, given...)...)
	expect.Equal(t, "the stack after a dry run", bed.Stack("ensure-slr-code").Status(), "")

	first := installWithCode(t, 0, given...)
	expect.Equal(t, "the plan comes first", strings.HasPrefix(first.out, plan.out), true)
	expect.Contains(t, first.err, "us-east-1: ProviderFunction CREATE_COMPLETE\n")
	expect.Contains(t, first.out, bed.Stack("ensure-slr").Outputs["ServiceToken"])
	expect.Contains(t, string(testbed.File(t, "docs/install.md")), "```text\n"+first.out+"```")

	expect.Contains(t, installWithCode(t, 0).out, "upgrade the stack", ecs+","+spot+" (kept)", "nothing was changed")
	renamed := installWithCode(t, 0, "--parameter", "ExportName=mine", "--parameter", "AllowedServices=").out
	expect.Contains(t, renamed, "any service (given)", "is upgraded", "It has no macro")
	expect.Lacks(t, renamed, "Transform")
}

func TestInstallGoesOnAfterARegionFails(t *testing.T) {
	good := newAccount(t)
	denied, failing := testbed.OnLoopback(good.IAM, "eu-west-1"), testbed.OnLoopback(good.IAM, "ap-south-1")
	defer denied.Close()
	defer failing.Close()
	denied.Deny, failing.Refuse = []string{"DescribeStacks"}, map[string]string{"ProviderRole": "no\nway"}
	server := httptest.NewServer(testbed.Regions(good, denied, failing))
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL", server.URL)

	got := installWithCode(t, 1, "--region", "eu-west-1, ap-south-1", "--region", "us-east-1", "--region", "us-east-1", "--stack-name", "roles")
	expect.Equal(t, "the stack", good.Stack("roles").Status(), "CREATE_COMPLETE")
	expect.Equal(t, "successes", strings.Count(got.out, "The provider is"), 1)
	expect.Contains(t, got.err, "slr: eu-west-1: reading the stack roles", `slr: ap-south-1: the stack roles is ROLLBACK_COMPLETE: ProviderRole failed: no\nway`)
}

func TestInstallRefusesBadArgumentsBeforeAnyCall(t *testing.T) {
	bed := newAccount(t)
	for args, want := range map[string]string{
		"--parameter AllowedServices":                         "write Key=Value",
		"--parameter allowedservices=ecs":                     "give one of AllowDeletion, AllowedServices, ",
		"--parameter CodeKey=a.zip":                           `no parameter "CodeKey"`,
		"--parameter AllowedServices=,":                       "write AllowedServices=",
		"--parameter AllowedServices=nonesuch":                "--parameter AllowedServices: ",
		"--parameter Services=ecs --parameter Services=eks":   "given twice",
		"--parameter AllowDeletion=yes":                       "must be true or false",
		"--parameter RolePath=team":                           "must begin and end with a slash",
		"--parameter ExportName=" + strings.Repeat("a", 5000): "at most 4096",
		"--stack-name my_stack":                               "not a stack's name",
		"--stack-name " + strings.Repeat("a", 124):            "at most 123",
		"--region Ireland":                                    "such as eu-west-1",
		"--region=":                                           "such as eu-west-1",
		"--code=":                                             "--code: ",
		"--code install_test.go":                              "not a whole zip",
		"us-east-1":                                           "us-east-1",
	} {
		expect.Contains(t, slr(t, 2, strings.Fields("install "+args)...).err, want)
	}
	t.Setenv("AWS_REGION", "")
	expect.Contains(t, slr(t, 2, "install").err, "give --region")
	expect.Same(t, "calls", bed.TakeCalls())
}
