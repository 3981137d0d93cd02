package testbed

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/function"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

// Virtual is a Bed for a testing/synctest bubble. The handler runs in this
// process, and the real SDK speaks HTTP to the fakes through memory.
type Virtual struct {
	*Bed
	// Wrap, if set, replaces the function's IAM client or fails its start.
	Wrap func(ensure.IAM) (ensure.IAM, error)
}

// InMemory returns a Virtual for us-east-1.
func InMemory(account *fakeiam.Account) *Virtual { return InRegion(account, "us-east-1") }

// InRegion returns a Virtual for any region.
func InRegion(account *fakeiam.Account, region string) *Virtual {
	v := &Virtual{Bed: &Bed{Cloud: fakecfn.New(account, region)}}
	transport, stop := wire.Pipe(v.handler())
	v.URL, v.Close = "http://127.0.0.1", stop

	v.Invoke = func(fn fakecfn.Function, event []byte) ([]byte, error) {
		connect := func() (ensure.IAM, error) {
			client := iam.New(iam.Options{
				Region:       fn.Region,
				BaseEndpoint: aws.String(v.URL),
				Credentials:  credentials.NewStaticCredentialsProvider(fn.Role, "dummy", ""),
				HTTPClient:   &http.Client{Transport: transport},
			})
			if v.Wrap != nil {
				return v.Wrap(client)
			}
			return client, nil
		}
		ctx, cancel := context.WithTimeout(context.Background(), fn.Timeout)
		defer cancel()
		return function.New(connect, transport, v).Invoke(ctx, event)
	}
	return v
}

// OnVirtualTime runs a subtest in a new account, in a bubble of its own.
func OnVirtualTime(t *testing.T, name string, test func(*testing.T, *Virtual)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			bed := InMemory(fakeiam.New())
			defer bed.Close()
			test(t, bed)
		})
	})
}
