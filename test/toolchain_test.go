package test

import (
	"archive/zip"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	out, err := testbed.Run(dir, env, command...)
	expect.NoError(t, err)
	return strings.TrimSpace(out)
}

// copyOfSource copies what ships to a new folder.
func copyOfSource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, folder := range []string{"cdk", "cmd", "internal", "lambda"} {
		expect.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(testbed.Root(), folder))))
	}
	for _, name := range []string{"go.mod", "go.sum", "Makefile", "template.yaml", "stackset.yaml"} {
		write(t, dir, name, string(testbed.File(t, name)))
	}
	return dir
}

func commit(t *testing.T, dir, tag string) {
	t.Helper()
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	for _, args := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m " + tag, "tag " + tag} {
		run(t, dir, env, strings.Fields("git "+args)...)
	}
}

// buildApp compiles the CDK app in dir with this test's flags, so that the
// build cache already has CDK.
func buildApp(t *testing.T, dir string, env []string) string {
	t.Helper()
	app := filepath.Join(t.TempDir(), "app")
	command := []string{"go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", app}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		command = append(command, "-race")
	}
	run(t, dir, env, command...)
	return app
}

// synthApp runs an app in dir, and returns its assembly and the function in it.
func synthApp(t *testing.T, app, dir string, env []string) (assembly, bootstrap string) {
	t.Helper()
	assembly = t.TempDir()
	run(t, dir, slices.Concat(env, []string{"CDK_OUTDIR=" + assembly}), app)
	assets, err := filepath.Glob(filepath.Join(assembly, "asset.*.zip"))
	if err != nil || len(assets) != 1 {
		t.Fatalf("the functions are %q (%v), want one", assets, err)
	}
	return assembly, unzip(t, assets[0])
}

// unzip unpacks a function's zip beside it, and returns the path of the program.
func unzip(t *testing.T, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	expect.NoError(t, err)
	defer archive.Close()
	unpacked := strings.TrimSuffix(path, ".zip")
	expect.NoError(t, os.CopyFS(unpacked, archive))
	return filepath.Join(unpacked, "bootstrap")
}

// commandFor returns how to run an arm64 function here. Without qemu it falls
// back on the same source, built in the app's module for this machine.
func commandFor(t *testing.T, bootstrap, dir string, env []string) []string {
	t.Helper()
	binary, err := elf.Open(bootstrap)
	expect.NoError(t, err)
	defer binary.Close()
	expect.Equal(t, "architecture", binary.Machine, elf.EM_AARCH64)

	if runtime.GOOS == "linux" && runtime.GOARCH == "arm64" {
		return []string{bootstrap}
	}
	if qemu, err := exec.LookPath("qemu-aarch64"); err == nil {
		return []string{qemu, bootstrap}
	}
	t.Log("qemu-aarch64 is not installed, so the function is rebuilt for this machine")
	host := filepath.Join(t.TempDir(), "bootstrap")
	expect.NoError(t, testbed.BuildIn(dir, env, "lambda", host))
	return []string{host}
}
