package cli_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

// twoAccounts signs in to a new account. The profile "working" leads to another,
// where it may only list roles.
func twoAccounts(t *testing.T) (target, working *fakeiam.Account) {
	t.Helper()
	target, working = fakeiam.New(), fakeiam.New()
	target.TimeLapse = 62 * time.Second
	working.ID = "444455556666"
	expect.NoError(t, working.PutPolicy("reader", "list", []byte(`{"Statement": [{"Effect": "Allow", "Action": "iam:ListRoles", "Resource": "*"}]}`)))

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), "=reader/") {
			working.ServeHTTP(w, r)
		} else {
			target.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", fakeiam.Admin)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE",
		write(t, t.TempDir(), "credentials", "[working]\naws_access_key_id = reader\naws_secret_access_key = dummy\n"))
	return target, working
}

func TestEnsureLike(t *testing.T) {
	const tables, tablesRole = "dynamodb.application-autoscaling.amazonaws.com", "AWSServiceRoleForApplicationAutoScaling_DynamoDBTable"
	target, working := twoAccounts(t)
	target.AddOld(spot)
	for _, service := range []string{ecs, spot, tables} {
		working.AddOld(service)
	}
	working.Add("/aws-service-role/autoscaling.amazonaws.com/", "AWSServiceRoleForAutoScaling_web", time.Hour)
	working.Add("/aws-service-role/internal.amazonaws.com/", "AWSServiceRoleForInternal", time.Hour)
	working.Add("/", "Deployer", time.Hour)

	dry := slr(t, 1, "ensure", "--like", "working", "--dry-run", "--exit-code")
	expect.Contains(t, strings.Join(squeeze(dry.out), "\n"), "missing "+ecs, "existed "+spot)
	expect.Same(t, "roles after the dry run", target.Names(), spotRole)

	working.TakeActions()
	got := slr(t, 0, "ensure", "--like", "working")
	expect.Same(t, "the list", squeeze(got.err), "Account: 111122223333",
		"Account 444455556666 (profile working) has the roles of 4 services:", tables, ecs, "internal.amazonaws.com", spot,
		"Left out, because of a suffix: AWSServiceRoleForAutoScaling_web")
	expect.Contains(t, squeeze(got.out)[2], "skipped internal.amazonaws.com AWS does not let a user create this role")
	expect.Same(t, "roles", target.Names(), tablesRole, spotRole, ecsRole)
	expect.Same(t, "calls to the other account", working.TakeActions(), "GetCallerIdentity", "ListRoles")
	slr(t, 0, "ensure", "--like", "working", "--dry-run", "--exit-code")
}

func TestEnsureLikeReadsEveryPage(t *testing.T) {
	target, working := twoAccounts(t)
	target.Invent(120)
	for _, service := range working.Invent(120) {
		working.AddOld(service)
	}
	slr(t, 0, "ensure", "--like", "working", "--wait", "0s")
	expect.Same(t, "roles", target.Names(), working.Names()...)
	expect.Same(t, "calls", working.TakeActions(), "GetCallerIdentity", "ListRoles", "ListRoles")
}

func TestEnsureLikeStopsBeforeItCreates(t *testing.T) {
	target, working := twoAccounts(t)
	working.AddOld(spot)
	expect.Contains(t, slr(t, 2, "ensure", "ecs", "--like", "").err, "--like is empty")
	expect.Contains(t, slr(t, 2, "ensure", "ecs", "--like", "nobody").err, "--like nobody: ")
	expect.Contains(t, slr(t, 2, "ensure", "ecs", "--like", "working", "--profile", "working").err, "is account 444455556666 itself")
	working.DeletePolicy("reader", "list")
	expect.Contains(t, slr(t, 1, "ensure", "ecs", "--like", "working").err, "may call iam:ListRoles", "AccessDenied")
	expect.Same(t, "calls", slices.Compact(target.TakeActions()), "GetCallerIdentity")
}
