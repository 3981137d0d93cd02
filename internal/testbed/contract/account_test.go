// Package contract holds the facts about IAM that the product relies on, as one
// test. It runs on the fake, or with -account on AWS.
package contract

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

var realAccount = flag.String("account", "", "run on your own AWS credentials, if they belong to this account")

// account is where the contract is checked.
type account struct {
	*iam.Client
	poll time.Duration
}

// open returns the fake, unless the user has named a real account.
func open(t *testing.T) account {
	id, poll := *realAccount, time.Second
	if id == "" {
		fake := serveFake(t)
		id, poll = fake.ID, 5*time.Millisecond
		t.Cleanup(func() { expect.Same(t, "roles left behind", fake.Names()) })
	}
	client, err := signIn(t.Context(), id)
	expect.NoError(t, err)
	return account{client, poll}
}

func serveFake(t *testing.T) *fakeiam.Account {
	fake := fakeiam.New()
	fake.Lag, fake.Deletion = 10*time.Millisecond, 20*time.Millisecond
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	testbed.Isolate()
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", fakeiam.Admin)
	return fake
}

// signIn returns a client only if the credentials belong to the account.
func signIn(ctx context.Context, id string) (*iam.Client, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithRetryMaxAttempts(8))
	if err != nil {
		return nil, err
	}
	caller, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("nothing was changed, because the credentials' account is not known: %w", err)
	}
	if got := aws.ToString(caller.Account); got != id {
		return nil, fmt.Errorf("nothing was changed, because the credentials belong to account %s and not to %s", got, id)
	}
	return iam.NewFromConfig(cfg), nil
}

func TestAnotherAccountIsRefused(t *testing.T) {
	fake := serveFake(t)
	_, err := signIn(t.Context(), "123456789012")
	expect.Error(t, err, "belong to account "+fake.ID)
	expect.Same(t, "calls", fake.TakeActions(), "GetCallerIdentity")
}

// reserve returns a suffix that nobody else uses, and the name of its role. The
// role is removed when the test ends.
func (a account) reserve(t *testing.T, baseName string) (suffix, name string) {
	suffix = "slr-test-" + rand.Text()[:10]
	name = baseName + "_" + suffix
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		a.eventually(t, name+" to be removed", func() bool {
			_, err := a.DeleteServiceLinkedRole(ctx, &iam.DeleteServiceLinkedRoleInput{RoleName: &name})
			return code(err) == "NoSuchEntity"
		})
	})
	return suffix, name
}

// eventually waits for something, and logs how long IAM took.
func (a account) eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	const patience = 3 * time.Minute
	start := time.Now()
	for !done() {
		if time.Since(start) > patience {
			t.Fatalf("waited %v in vain for %s", patience, what)
		}
		time.Sleep(a.poll)
	}
	t.Logf("waited %v for %s", time.Since(start).Round(time.Millisecond), what)
}

// read waits for a read of the role that shows something.
func (a account) read(t *testing.T, name, what string, shows func(*types.Role) bool) (out *iam.GetRoleOutput) {
	t.Helper()
	a.eventually(t, what, func() bool {
		var err error
		if out, err = a.GetRole(t.Context(), &iam.GetRoleInput{RoleName: &name}); code(err) == "NoSuchEntity" {
			return false
		}
		expect.NoError(t, err)
		return shows(out.Role)
	})
	return out
}

func code(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}
