// Package deploy holds the tests that deploy the provider and templates that use
// it. It does not link CDK, so it builds quickly and needs no Node.
package deploy

import (
	"debug/elf"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/cli"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

const (
	ecs         = "ecs.amazonaws.com"
	ecsRole     = "AWSServiceRoleForECS"
	scaling     = "autoscaling.amazonaws.com"
	scalingRole = "AWSServiceRoleForAutoScaling"
	spot        = "spot.amazonaws.com"
	spotRole    = "AWSServiceRoleForEC2Spot"
	tableRole   = "AWSServiceRoleForApplicationAutoScaling_DynamoDBTable"

	// claimed is the properties of a suffixed role that goes with its stack.
	claimed = "AWSServiceName: " + scaling + ", CustomSuffix: web, DeleteOnRemoval: true"
)

type parameters = map[string]string

var (
	virtual  = testbed.OnVirtualTime
	function = sync.OnceValues(func() (string, error) { return testbed.Build("lambda") })

	// needs holds the roles without which the fake refuses a type of resource.
	needs = map[string][]string{
		"AWS::ECS::Cluster":                           {ecsRole},
		"AWS::ApplicationAutoScaling::ScalableTarget": {tableRole},
	}
)

func TestMain(m *testing.M) {
	testbed.Isolate()
	m.Run()
}

// newAccount's clock jumps past the default propagation wait after each create.
func newAccount() *fakeiam.Account {
	account := fakeiam.New()
	account.TimeLapse, account.Lag = 62*time.Second, 50*time.Millisecond
	return account
}

// serve runs the built function in a region of an account, until the test ends.
func serve(t *testing.T, account *fakeiam.Account, region string) *testbed.Bed {
	t.Helper()
	binary, err := function()
	expect.NoError(t, err)
	bed := testbed.OnLoopback(account, region, binary)
	t.Cleanup(bed.Close)
	bed.Needs = needs
	return bed
}

// declare returns a template with one role, which imports the provider's token.
func declare(properties string) []byte {
	return fmt.Appendf(nil, "Resources: {Role: {Type: Custom::ServiceLinkedRole, Properties: {ServiceToken: !ImportValue ensure-slr-service-token, %s}}}", properties)
}

// signIn points slr at a new account.
func signIn(t *testing.T) *testbed.Bed {
	t.Helper()
	bed := serve(t, newAccount(), "us-east-1")
	t.Setenv("AWS_ENDPOINT_URL", bed.URL)
	return bed
}

// slr runs a command, and checks its exit status.
func slr(t *testing.T, status int, args ...string) {
	t.Helper()
	var output strings.Builder
	if got := cli.Run(args, cli.Streams{Out: &output, Err: &output}); got != status {
		t.Fatalf("slr %q: status %d, want %d\n%s", args, got, status, &output)
	}
}

func install(t *testing.T, status int) {
	t.Helper()
	slr(t, status, "install", "--code", testbed.Zip(t, "bootstrap", 0o755, elf.EM_AARCH64))
}
