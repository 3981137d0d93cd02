package install_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/ensureslr/ensure-slr/internal/install"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

const (
	ecs  = "ecs.amazonaws.com"
	spot = "spot.amazonaws.com"
)

type parameters = map[string]string

// region is a region on virtual time, where each resource takes ten seconds.
type region struct {
	*testbed.Virtual
	stack    *fakecfn.Stack
	config   aws.Config
	progress strings.Builder
}

func inRegion(t *testing.T, name string, test func(*testing.T, *region)) {
	t.Helper()
	testbed.OnVirtualTime(t, name, func(t *testing.T, bed *testbed.Virtual) {
		transport, stop := wire.Pipe(testbed.Regions(bed.Bed))
		defer stop()
		bed.Pace = 10 * time.Second
		test(t, &region{Virtual: bed, stack: bed.Stack("ensure-slr"), config: aws.Config{
			Region:       bed.Region,
			BaseEndpoint: &bed.URL,
			Credentials:  credentials.NewStaticCredentialsProvider(fakeiam.Admin, "dummy", ""),
			HTTPClient:   &http.Client{Transport: transport},
		}})
	})
}

func (r *region) prepare(ctx context.Context, given parameters) (*install.Plan, error) {
	return install.Prepare(ctx, r.config, install.Request{Stack: "ensure-slr", Parameters: given}, func(line string) { r.progress.WriteString(line + "\n") })
}

func (r *region) try(ctx context.Context, code string, given parameters) (install.Result, error) {
	plan, err := r.prepare(ctx, given)
	if err != nil {
		return install.Result{}, err
	}
	return plan.Apply(ctx, []byte(code))
}

// install installs a version of the code, and checks that the function has it.
func (r *region) install(t *testing.T, code string, given parameters) install.Result {
	t.Helper()
	result, err := r.try(t.Context(), code, given)
	expect.NoError(t, err)
	function, _ := r.Function(result.Token)
	expect.Equal(t, "the function's code", function.Code, code)
	return result
}

// mayCreate reports whether the provider's role may create a service's role.
func (r *region) mayCreate(service string) bool {
	arn := r.IAM.ARN("/aws-service-role/"+service+"/", r.IAM.Services[service].RoleName)
	return r.IAM.Allows(r.stack.Resources["ProviderRole"].PhysicalID, "iam:CreateServiceLinkedRole", arn, service)
}

// writes returns the calls since the last time that could have changed something.
func (r *region) writes() []string {
	return slices.DeleteFunc(r.TakeCalls(), func(call string) bool {
		return strings.HasPrefix(call, "Describe") || strings.HasPrefix(call, "Get") || call == "HeadObject"
	})
}
