// Package test holds the tests that cross packages: the function against the
// fake AWS, the templates and constructs deployed, and the command line.
package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

const (
	ecs         = "ecs.amazonaws.com"
	ecsRole     = "AWSServiceRoleForECS"
	scaling     = "autoscaling.amazonaws.com"
	scalingRole = "AWSServiceRoleForAutoScaling"
	spot        = "spot.amazonaws.com"
	spotRole    = "AWSServiceRoleForEC2Spot"

	getRole    = "GetRole"
	createRole = "CreateServiceLinkedRole"
)

// admin is a function that may do anything, with Lambda's longest timeout.
var admin = fakecfn.Function{Role: fakeiam.Admin, Region: "us-east-1", Timeout: 15 * time.Minute}

var (
	function = sync.OnceValues(func() (string, error) { return testbed.Build("lambda") })
	slr      = sync.OnceValues(func() (string, error) { return testbed.Build("cmd/slr") })
)

func TestMain(m *testing.M) {
	testbed.Isolate()
	jsii.Close() // It copied the environment before TestMain ran, and reopens on first use.
	defer jsii.Close()
	m.Run()
}

// virtual runs a subtest in a new account, on virtual time.
func virtual(t *testing.T, name string, test func(*testing.T, *testbed.Virtual)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			bed := testbed.InMemory(fakeiam.New())
			defer bed.Close()
			test(t, bed)
		})
	})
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

func event(requestType, properties string) fakecfn.Event {
	return fakecfn.Event{
		RequestType:        requestType,
		StackID:            "arn:aws:cloudformation:us-east-1:111122223333:stack/app/1",
		LogicalID:          "Role",
		ResourceType:       "Custom::ServiceLinkedRole",
		ResourceProperties: json.RawMessage(properties),
	}
}

func create(properties string) fakecfn.Event { return event("Create", properties) }

func update(physicalID, old, properties string) fakecfn.Event {
	e := event("Update", properties)
	e.PhysicalID, e.OldResourceProperties = physicalID, json.RawMessage(old)
	return e
}

func remove(physicalID, properties string) fakecfn.Event {
	e := event("Delete", properties)
	e.PhysicalID = physicalID
	return e
}

func succeeded(t *testing.T, x fakecfn.Exchange) fakecfn.Answer {
	t.Helper()
	if x.Err != nil || x.Answer.Status != "SUCCESS" {
		t.Fatalf("%s: want SUCCESS, got %+v (%v)", x.Event.RequestType, x.Answer, x.Err)
	}
	return x.Answer
}

func failed(t *testing.T, x fakecfn.Exchange, reason ...string) fakecfn.Answer {
	t.Helper()
	if x.Err != nil || x.Answer.Status != "FAILED" {
		t.Fatalf("%s: want FAILED, got %+v (%v)", x.Event.RequestType, x.Answer, x.Err)
	}
	expect.Contains(t, x.Answer.Reason, reason...)
	return x.Answer
}

// file reads a file of the checkout.
func file(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testbed.Root(), path))
	expect.NoError(t, err)
	return data
}

// write puts a file under dir, and returns its path.
func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	expect.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
