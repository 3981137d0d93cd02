package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestCdkNagAcceptsTheLine(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "go.sum", string(testbed.File(t, "go.sum")))
	// cdk-nag asks for a version of constructs that the oldest CDK does not compile against.
	modfile := write(t, dir, "go.mod", string(testbed.File(t, "go.mod"))+`
require github.com/cdklabs/cdk-nag-go/cdknag/v2 v2.38.2
exclude github.com/aws/constructs-go/constructs/v10 v10.5.1
`)
	app := buildApp(t, filepath.Join(testbed.Root(), "test/testdata/nag"), []string{"GOFLAGS=-mod=mod -modfile=" + modfile})
	expect.Same(t, "findings", strings.Split(run(t, dir, nil, app), "\n"),
		"default: 2 suppressed", "in a VPC: 3 suppressed")
}
