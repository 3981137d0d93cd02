package test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

func TestDist(t *testing.T) {
	platform := runtime.GOOS + "-" + runtime.GOARCH
	dist := func() string {
		source := copyOfSource(t)
		run(t, source, nil, "make", "dist", "VERSION=v1.2.3", "PLATFORMS="+platform)
		return filepath.Join(source, "dist")
	}
	dir := dist()
	expect.Equal(t, "checksums", run(t, dist(), nil, "cat", "SHA256SUMS"), run(t, dir, nil, "cat", "SHA256SUMS"))
	expect.Contains(t, run(t, dir, nil, "shasum", "-c", "SHA256SUMS"), "function.zip: OK", "template.yaml: OK", "stackset.yaml: OK", platform+": OK")
	expect.Equal(t, "version", run(t, dir, nil, filepath.Join(dir, "slr-"+platform), "--version"), "slr version v1.2.3")

	template := run(t, dir, nil, "cat", "template.yaml")
	expect.Contains(t, template, "CodeUri: function.zip\n")
	expect.Lacks(t, template, "BuildMethod")

	packed, err := os.ReadFile(filepath.Join(dir, "function.zip"))
	expect.NoError(t, err)
	if len(packed) > 4_500_000 {
		t.Errorf("function.zip has %d bytes, want at most 4.5 MB", len(packed))
	}

	// A release's slr needs neither Go nor a checkout.
	installed := installs(t, filepath.Join(dir, "slr-"+platform), t.TempDir(), []string{"PATH="})
	expect.Equal(t, "slr carries function.zip", installed == string(packed), true)

	// This is the target that "sam build" runs.
	artifacts := t.TempDir()
	run(t, filepath.Dir(dir), []string{"GOFLAGS=-trimpath -race"}, "sh", "-c", `umask 077 && make build-ProviderFunction ARTIFACTS_DIR="$0"`, artifacts)
	bootstrap := filepath.Join(artifacts, "bootstrap")
	run(t, "", nil, "cmp", bootstrap, unzip(t, filepath.Join(dir, "function.zip")))
	info, err := os.Stat(bootstrap)
	expect.NoError(t, err)
	expect.Equal(t, "the mode of SAM's build", info.Mode(), 0o755)
}

func TestInstallCompilesTheFunction(t *testing.T) {
	t.Run("from the version of a go install", func(t *testing.T) {
		_, fromGit := publish(t)
		bin := t.TempDir()
		run(t, bin, slices.Concat(fromGit, []string{"GOBIN=" + bin, "CGO_ENABLED=0"}), "go", "install", "-trimpath", testbed.Module+"/cmd/slr@v0.0.2")

		// The user's own module, workspace and flags have no say.
		dir := filepath.Dir(write(t, t.TempDir(), "go.mod", "not a module\n"))
		installs(t, filepath.Join(bin, "slr"), dir,
			slices.Concat(fromGit, []string{"GOFLAGS=-modcacherw -mod=vendor -race", "GOWORK=" + write(t, dir, "go.work", "not a workspace\n")}))
	})
	t.Run("from the checkout that it runs in", func(t *testing.T) {
		binary, err := testbed.Build("cmd/slr")
		expect.NoError(t, err)
		installs(t, binary, filepath.Join(testbed.Root(), "docs"), nil)
	})
}

// installs runs "slr install" in dir, and deploys an example with the very code
// that it uploaded. It returns that code.
func installs(t *testing.T, program, dir string, env []string) string {
	t.Helper()
	bed := serve(t, lapsingAccount(), "us-east-1")
	run(t, dir, slices.Concat(env, testbed.Env(bed.URL, bed.Region, fakeiam.Admin)), program, "install")
	installed, _ := bed.Function(bed.Stack("ensure-slr").Outputs["ServiceToken"])

	bed.Runs(commandFor(t, unzip(t, write(t, t.TempDir(), "function.zip", installed.Code)), testbed.Root(), nil)...)
	bed.Needs = needs{"AWS::ECS::Cluster": {ecsRole}}
	expect.Same(t, "roles", bed.DeployTwice(t, testbed.File(t, "examples/cloudformation/template.yaml")), ecsRole)
	return installed.Code
}
