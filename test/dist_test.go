package test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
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
	if len(packed) > 4_000_000 {
		t.Errorf("function.zip has %d bytes, want at most 4 MB", len(packed))
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	expect.NoError(t, err)
	expect.Equal(t, "executable bits", archive.File[0].Mode()&0o111, 0o111)
	zipped, err := fs.ReadFile(archive, "bootstrap")
	expect.NoError(t, err)

	// This is the target that "sam build" runs.
	artifacts := t.TempDir()
	run(t, filepath.Dir(dir), nil, "make", "build-ProviderFunction", "ARTIFACTS_DIR="+artifacts)
	bootstrap := filepath.Join(artifacts, "bootstrap")
	built, err := os.ReadFile(bootstrap)
	expect.NoError(t, err)
	expect.Equal(t, "SAM's build is the zip's", bytes.Equal(built, zipped), true)

	bed := serve(t, lapsingAccount(), "us-east-1", commandFor(t, bootstrap, filepath.Dir(dir), nil)...)
	expect.NoError(t, bed.Stack("provider").Deploy([]byte(template), nil))
	expect.Same(t, "roles", deployTwice(t, bed, file(t, "examples/cloudformation/template.yaml")), ecsRole)
}
