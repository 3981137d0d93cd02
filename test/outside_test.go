package test

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/ensureslr/ensure-slr/test/internal/testbed"
)

func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	out, err := testbed.Run(dir, env, command...)
	must(t, err)
	return strings.TrimSpace(out)
}

// copyOfSource copies what ships to a new folder.
func copyOfSource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, folder := range []string{"cdk", "cmd", "internal", "lambda"} {
		must(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(testbed.Root(), folder))))
	}
	for _, name := range []string{"go.mod", "go.sum", "Makefile", "template.yaml", "stackset.yaml"} {
		write(t, dir, name, string(file(t, name)))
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
	assets, err := filepath.Glob(filepath.Join(assembly, "asset.*", "bootstrap"))
	if err != nil || len(assets) != 1 {
		t.Fatalf("the functions are %q (%v), want one", assets, err)
	}
	return assembly, assets[0]
}

// commandFor returns how to run an arm64 function here. Without qemu it falls
// back on the same source, built in the app's module for this machine.
func commandFor(t *testing.T, bootstrap, dir string, env []string) []string {
	t.Helper()
	binary, err := elf.Open(bootstrap)
	must(t, err)
	defer binary.Close()
	equal(t, "architecture", binary.Machine, elf.EM_AARCH64)

	if runtime.GOOS == "linux" && runtime.GOARCH == "arm64" {
		return []string{bootstrap}
	}
	if qemu, err := exec.LookPath("qemu-aarch64"); err == nil {
		return []string{qemu, bootstrap}
	}
	t.Log("qemu-aarch64 is not installed, so the function is rebuilt for this machine")
	host := filepath.Join(t.TempDir(), "bootstrap")
	must(t, testbed.BuildIn(dir, env, "lambda", host))
	return []string{host}
}

// publish offers this module as v0.0.1 on a file proxy, and as v0.0.2 at a git
// URL. It returns the environment for each, with a module cache of their own.
func publish(t *testing.T) (fromProxy, fromGit []string) {
	t.Helper()
	source, proxy := copyOfSource(t), t.TempDir()
	var archive bytes.Buffer
	must(t, zip.CreateFromDir(&archive, module.Version{Path: testbed.Module, Version: "v0.0.1"}, source))
	for name, content := range map[string]string{
		"list": "v0.0.1\n", "v0.0.1.info": `{"Version": "v0.0.1"}`, "v0.0.1.mod": string(file(t, "go.mod")), "v0.0.1.zip": archive.String(),
	} {
		write(t, proxy, testbed.Module+"/@v/"+name, content)
	}
	commit(t, source, "v0.0.2")

	others := "file://" + run(t, "", nil, "go", "env", "GOMODCACHE") + "/cache/download," + run(t, "", nil, "go", "env", "GOPROXY")
	common := []string{"GOFLAGS=-modcacherw", "GOMODCACHE=" + t.TempDir(), "GOSUMDB=off", "GOWORK=off", "GIT_ALLOW_PROTOCOL=file"}
	return slices.Concat(common, []string{"GOPROXY=file://" + proxy + "," + others, "GONOPROXY=none"}),
		slices.Concat(common, []string{"GOPROXY=" + others, "GONOPROXY=" + testbed.Module,
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + source + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + testbed.Module})
}

func TestOutsideTheCheckout(t *testing.T) {
	fromProxy, fromGit := publish(t)
	newApp := func(t *testing.T, version string, env []string) string {
		t.Helper()
		dir := filepath.Dir(write(t, t.TempDir(), "my app/main.go", string(file(t, "test/internal/app/main.go"))))
		write(t, dir, "go.mod", "module example.com/app\n\ngo 1.26.0\n\nrequire "+testbed.Module+" "+version+"\n")
		run(t, dir, env, "go", "mod", "tidy")
		return dir
	}
	works := func(t *testing.T, dir string, env []string) (app, bootstrap string) {
		t.Helper()
		app = buildApp(t, dir, env)
		assembly, bootstrap := synthApp(t, app, dir, env)
		source, err := os.ReadFile(filepath.Join(assembly, "App.template.json"))
		must(t, err)
		bed := testbed.OnLoopback(lapsingAccount(), "us-east-1", commandFor(t, bootstrap, dir, env)...)
		defer bed.Close()
		same(t, "roles", deployTwice(t, bed, source), ecsRole)
		return app, bootstrap
	}

	t.Run("from a module proxy", func(t *testing.T) {
		dir := newApp(t, "v0.0.1", fromProxy)
		app, first := works(t, dir, fromProxy)

		// The same source in another folder, which is a git repository, with a go that counts.
		other, spy := newApp(t, "v0.0.1", fromProxy), t.TempDir()
		commit(t, other, "v1.0.0")
		must(t, os.Chmod(write(t, spy, "go", "#!/bin/sh\necho \"$1\" >> \"$0.log\"\nPATH=${PATH#*:} exec go \"$@\"\n"), 0o755))
		_, second := synthApp(t, app, other, slices.Concat(fromProxy, []string{"PATH=" + spy + ":" + os.Getenv("PATH")}))
		equal(t, "the asset hash", filepath.Base(filepath.Dir(second)), filepath.Base(filepath.Dir(first)))
		equal(t, "go's commands", run(t, spy, nil, "cat", "go.log"), "build")

		_, err := testbed.Run(dir, fromProxy, app, spot)
		refused(t, err, "exit status", "App/Native: native-role")
	})
	t.Run("from a git URL", func(t *testing.T) {
		works(t, newApp(t, "v0.0.2", fromGit), fromGit)
	})
	t.Run("vendored and offline", func(t *testing.T) {
		dir := newApp(t, "v0.0.1", fromProxy)
		run(t, dir, fromProxy, "go", "mod", "vendor")
		noNetwork := slices.Concat(fromProxy, []string{"GOPROXY=off", "GOMODCACHE=" + t.TempDir()})
		app, _ := works(t, dir, noNetwork)

		write(t, dir, "vendor/"+testbed.Module+"/lambda/main.go", "package main\n\nfunc main() { broken() }\n")
		_, err := testbed.Run(dir, noNetwork, app)
		refused(t, err, "undefined: broken", "go mod vendor", "prebuilt Code")
	})
	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		run(t, bin, slices.Concat(fromProxy, []string{"GOBIN=" + bin, "CGO_ENABLED=0"}), "go", "install", "-trimpath", testbed.Module+"/cmd/slr@v0.0.1")
		equal(t, "version", run(t, bin, nil, filepath.Join(bin, "slr"), "--version"), "slr version v0.0.1")
	})
}

func TestExampleApps(t *testing.T) {
	for dir, example := range map[string]struct {
		stack string
		needs needs
	}{
		"examples/cdk":     {"Volumes", needs{"AWS::KMS::Key": {scalingRole}}},
		"examples/fargate": {"Web", fargateNeeds},
	} {
		t.Run(dir, func(t *testing.T) {
			dir := filepath.Join(testbed.Root(), dir)
			assembly, _ := synthApp(t, buildApp(t, dir, nil), dir, nil)
			contains(t, offline(t, 0, "check", assembly).out, "0 findings in 1 template")

			source, err := os.ReadFile(filepath.Join(assembly, example.stack+".template.json"))
			must(t, err)
			bed := newAccount(t)
			bed.Needs = example.needs
			same(t, "roles", deployTwice(t, bed, source), rolesOf(example.needs)...)
		})
	}
}
