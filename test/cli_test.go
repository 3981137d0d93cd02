package test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

// nowhere is an endpoint at which nothing listens.
const nowhere = "http://127.0.0.1:1"

// printed is what a run of slr wrote.
type printed struct{ out, err string }

// command returns slr, with no environment but what reaches endpoint.
func command(t *testing.T, endpoint, accessKey string, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := slr()
	expect.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir, cmd.Env = testbed.Root(), testbed.Env(endpoint, "us-east-1", accessKey)
	return cmd
}

func exits(t *testing.T, status int, cmd *exec.Cmd) printed {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("slr %q: %v, want status %d\n%s%s", cmd.Args[1:], err, status, &stdout, &stderr)
	}
	return printed{stdout.String(), stderr.String()}
}

// offline runs slr with no credentials.
func offline(t *testing.T, status int, args ...string) printed {
	t.Helper()
	return exits(t, status, command(t, nowhere, "", args...))
}

// online runs slr as an administrator.
func online(t *testing.T, bed *testbed.Bed, status int, args ...string) printed {
	t.Helper()
	return exits(t, status, command(t, bed.URL, fakeiam.Admin, args...))
}

// squeeze takes the alignment out of a table.
func squeeze(table string) []string {
	var lines []string
	for line := range strings.Lines(table) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	expect.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestUnusableArguments(t *testing.T) {
	for args, want := range map[string]string{
		"ensrue":                      "Did you mean this?",
		"ensure":                      "name a service",
		"ensure ecs --wait 60":        "missing unit",
		"ensure ecs --wait 11m":       "give 0s to 10m",
		"ensure ecs --profile nobody": "check --profile",
		"ensure application":          "not the short name",
		"ensure ecs*":                 `contains "*"`,
		"ensure --template gone.yaml": "gone.yaml: no such file",
		"policy":                      "name a service",
		"check":                       "name a template",
		"check . --format xml":        "give text, json or sarif",
		"check . --ignore undeclared": "give one of undeclared-role",
		"check lambda":                "no template in this folder",
		"check go.mod":                "go.mod",
	} {
		expect.Contains(t, offline(t, 2, strings.Fields(args)...).err, want)
	}
}

func TestHelpAndCompletion(t *testing.T) {
	for _, name := range []string{"ensure", "check", "list", "policy"} {
		expect.Contains(t, offline(t, 0, name, "--help").out, "Examples:\n  slr "+name)
	}
	expect.Contains(t, offline(t, 0, "completion", "bash").out, "__start_slr")
	expect.Contains(t, offline(t, 0, "__complete", "ensure", "ecs.am").out, ecs+"\t"+ecsRole)
}

func TestListCommand(t *testing.T) {
	expect.Contains(t, strings.Join(squeeze(offline(t, 0, "list", "ForECS").out), "\n"), ecs+" "+ecsRole+" refused recorded")
	type listing struct {
		Roles []struct{ Service, Name string }
	}
	expect.Equal(t, "rows", len(decode[listing](t, offline(t, 0, "list", "--json").out).Roles), len(wholeCatalogue()))
	expect.Equal(t, "no match", strings.Join(squeeze(offline(t, 0, "list", "--json", "zzz").out), ""), `{"roles": []}`)
}

func TestPolicyCommandIsEnough(t *testing.T) {
	bed := newAccount(t)
	expect.NoError(t, bed.IAM.PutPolicy("deployer", "slr", []byte(offline(t, 0, "policy", "ECS").out)))
	got := exits(t, 1, command(t, bed.URL, "deployer", "ensure", "ecs", "spot"))
	expect.Contains(t, squeeze(got.out)[1], "failed "+spot, "no identity-based policy")
	expect.Same(t, "roles", bed.IAM.Names(), ecsRole)
}
