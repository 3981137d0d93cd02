package test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// publish offers this module as v0.0.1 on a file proxy, and as v0.0.2 at a git
// URL. It returns the environment for each, with a module cache of their own.
func publish(t *testing.T) (fromProxy, fromGit []string) {
	t.Helper()
	source, proxy := copyOfSource(t), t.TempDir()
	var archive bytes.Buffer
	expect.NoError(t, zip.CreateFromDir(&archive, module.Version{Path: testbed.Module, Version: "v0.0.1"}, source))
	for name, content := range map[string]string{
		"list": "v0.0.1\n", "v0.0.1.info": `{"Version": "v0.0.1"}`, "v0.0.1.mod": string(testbed.File(t, "go.mod")), "v0.0.1.zip": archive.String(),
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
		dir := filepath.Dir(write(t, t.TempDir(), "my app/main.go", string(testbed.File(t, "test/internal/app/main.go"))))
		write(t, dir, "go.mod", "module example.com/app\n\ngo 1.26.0\n\nrequire "+testbed.Module+" "+version+"\n")
		run(t, dir, env, "go", "mod", "tidy")
		return dir
	}
	works := func(t *testing.T, dir string, env []string) (app, bootstrap string) {
		t.Helper()
		app = buildApp(t, dir, env)
		assembly, bootstrap := synthApp(t, app, dir, env)
		bed := serve(t, lapsingAccount(), "us-east-1", commandFor(t, bootstrap, dir, env)...)
		expect.Same(t, "roles", bed.DeployTwice(t, templateIn(t, assembly, "App")), ecsRole)
		return app, bootstrap
	}

	t.Run("from a module proxy", func(t *testing.T) {
		dir := newApp(t, "v0.0.1", fromProxy)
		app, first := works(t, dir, fromProxy)

		// The same source in another folder, which is a git repository, with a go that counts.
		other, spy := newApp(t, "v0.0.1", fromProxy), t.TempDir()
		commit(t, other, "v1.0.0")
		expect.NoError(t, os.Chmod(write(t, spy, "go", "#!/bin/sh\necho \"$1\" >> \"$0.log\"\nPATH=${PATH#*:} exec go \"$@\"\n"), 0o755))
		_, second := synthApp(t, app, other, slices.Concat(fromProxy, []string{"PATH=" + spy + ":" + os.Getenv("PATH")}))
		expect.Equal(t, "the asset hash", filepath.Base(filepath.Dir(second)), filepath.Base(filepath.Dir(first)))
		expect.Equal(t, "go's commands", run(t, spy, nil, "cat", "go.log"), "env\nbuild")

		_, err := testbed.Run(dir, fromProxy, app, spot)
		expect.Error(t, err, "exit status", "App/Native: native-role")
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
		expect.Error(t, err, "undefined: broken", "go mod vendor", "prebuilt Code")
	})
	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		run(t, bin, slices.Concat(fromProxy, []string{"GOBIN=" + bin, "CGO_ENABLED=0"}), "go", "install", "-trimpath", testbed.Module+"/cmd/slr@v0.0.1")
		expect.Equal(t, "version", run(t, bin, nil, filepath.Join(bin, "slr"), "--version"), "slr version v0.0.1")
	})
}
