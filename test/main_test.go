// Package test holds the tests that link CDK or build releases: the constructs
// deployed, and the module as others get it.
package test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

const (
	ecs         = "ecs.amazonaws.com"
	ecsRole     = "AWSServiceRoleForECS"
	scaling     = "autoscaling.amazonaws.com"
	scalingRole = "AWSServiceRoleForAutoScaling"
	webRole     = scalingRole + "_web"
	spot        = "spot.amazonaws.com"
	spotRole    = "AWSServiceRoleForEC2Spot"
)

type parameters = map[string]string

// virtual is short for a helper that nearly every test calls.
var virtual = testbed.OnVirtualTime

var function = sync.OnceValues(func() (string, error) { return testbed.Build("lambda") })

func TestMain(m *testing.M) {
	testbed.Isolate()
	jsii.Close() // It copied the environment before TestMain ran, and reopens on first use.
	defer jsii.Close()
	m.Run()
}

// newAccount returns an account where the built function runs.
func newAccount(t *testing.T) *testbed.Bed {
	t.Helper()
	return newRegion(t, lapsingAccount(), "us-east-1")
}

// lapsingAccount's clock jumps past the default propagation wait after each create.
func lapsingAccount() *fakeiam.Account {
	account := fakeiam.New()
	account.TimeLapse, account.Lag = 62*time.Second, 50*time.Millisecond
	return account
}

func newRegion(t *testing.T, account *fakeiam.Account, region string) *testbed.Bed {
	t.Helper()
	binary, err := function()
	expect.NoError(t, err)
	return serve(t, account, region, binary)
}

// serve runs command as the account's function until the test ends.
func serve(t *testing.T, account *fakeiam.Account, region string, command ...string) *testbed.Bed {
	bed := testbed.OnLoopback(account, region, command...)
	t.Cleanup(bed.Close)
	return bed
}

// write puts a file under dir, and returns its path.
func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	expect.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// wholeCatalogue returns every principal that the fake IAM offers.
func wholeCatalogue() []string {
	return slices.Sorted(maps.Keys(fakeiam.New().Services))
}
