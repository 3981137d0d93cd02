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
