package cli_test

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/cli"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

func TestEnsureCommand(t *testing.T) {
	bed := newAccount(t)
	bed.IAM.AddOld(spot)

	expect.Same(t, "dry run", squeeze(slr(t, 0, "ensure", "--dry-run", "ECS", "spot").out),
		"missing "+ecs+" "+ecsRole, "existed "+spot+" "+spotRole)
	expect.Same(t, "calls", bed.IAM.TakeActions(), "GetRole", "GetRole")

	expect.Same(t, "run", squeeze(slr(t, 0, "ensure", "ECS", "spot", "Ecs.amazonaws.com").out),
		"created "+ecs+" "+ecsRole, "existed "+spot+" "+spotRole)
	expect.Equal(t, "JSON", strings.Join(squeeze(slr(t, 0, "ensure", "--json", "ecs").out), ""),
		`{"account": "111122223333","roles": [{"service": "ecs.amazonaws.com","status": "existed","name": "AWSServiceRoleForECS",`+
			`"arn": "arn:aws:iam::111122223333:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"}]}`)

	got := squeeze(slr(t, 1, "ensure", "apigateway.amazonaws.com", "autoscaling").out)
	expect.Contains(t, got[0], "failed", "did you mean ops.apigateway.amazonaws.com?")
	expect.Equal(t, "the other role", got[1], "created autoscaling.amazonaws.com AWSServiceRoleForAutoScaling")
}

func TestEnsureATemplate(t *testing.T) {
	bed := newAccount(t)
	bed.Needs = map[string][]string{"AWS::ECS::Cluster": {ecsRole}}
	const source = "Resources:\n  Cluster: {Type: AWS::ECS::Cluster}\n  Db: {Type: AWS::DSQL::Cluster}\n"
	slr(t, 0, "ensure", "--template", write(t, t.TempDir(), "app.yaml", source))
	expect.Same(t, "roles", bed.IAM.Names(), ecsRole)
	expect.NoError(t, bed.Stack("app").Deploy([]byte(source), nil))
}

func TestEnsureLeavesANativeResourceItsRole(t *testing.T) {
	newAccount(t)
	source := "Resources:\n  Cluster: {Type: AWS::ECS::Cluster, DependsOn: Role}\n" +
		"  Role: {Type: AWS::IAM::ServiceLinkedRole, Properties: {AWSServiceName: " + ecs + "}}\n"
	expect.Contains(t, slr(t, 0, "ensure", "--template", write(t, t.TempDir(), "app.yaml", source)).err, "because Role may create it", "no role to ensure")
}

func TestEnsureAll(t *testing.T) {
	account := newAccount(t).IAM
	delete(account.Services, spot)
	got := strings.Join(squeeze(slr(t, 0, "ensure", "--all").out), "\n")
	expect.Contains(t, got, "created "+ecs, "skipped "+spot+" AWS does not let")
	expect.Equal(t, "roles", len(account.Names()), strings.Count(got, "created "))

	expect.Lacks(t, got, "replicator.lambda", "resource-explorer")
	expect.Contains(t, slr(t, 0, "ensure", "--all", "replicator.lambda").out, "AWSServiceRoleForLambdaReplicator")

	// A principal that the user named is never skipped.
	slr(t, 1, "ensure", "--all", "spot")
}

func TestEnsureShowsAnOptionalFailureAndSucceeds(t *testing.T) {
	target, working := twoAccounts(t)
	working.AddOld(spot)
	target.Deny = func(call fakeiam.Call) string {
		if call.Params.Get("RoleName") == spotRole {
			return "with an explicit deny in a service control policy"
		}
		return ""
	}
	launcher := write(t, t.TempDir(), "app.yaml", "Resources: {P: {Type: AWS::IAM::ManagedPolicy, Properties: "+
		"{PolicyDocument: {Statement: {Effect: Allow, Action: 'ec2:CreateFleet'}}}}}")
	got := slr(t, 0, "ensure", "ecs", "--template", launcher)
	expect.Contains(t, squeeze(got.out)[1], "failed "+spot+" (optional)", "service control policy")
	expect.Contains(t, got.err, "1 optional role failed")
	expect.Contains(t, slr(t, 0, "ensure", "--template", launcher, "--json").out, `"optional": true`, `"status": "failed"`)
	slr(t, 1, "ensure", "--template", launcher, "--dry-run", "--exit-code")

	// A role that the user asks for, by name or not, must not be denied unnoticed.
	slr(t, 1, "ensure", "spot", "--template", launcher)
	slr(t, 1, "ensure", "--like", "working")
	slr(t, 1, "ensure", "--all")
}

func TestEnsureExitCode(t *testing.T) {
	newAccount(t).IAM.AddOld(spot)
	slr(t, 0, "ensure", "spot", "--dry-run", "--exit-code")
	expect.Contains(t, slr(t, 1, "ensure", "spot", "ecs", "--dry-run", "--exit-code").out, "missing")
	expect.Contains(t, slr(t, 2, "ensure", "ecs", "--exit-code").err, "give --dry-run too")
}

func TestEnsureShowsProgressWhileItRetries(t *testing.T) {
	account := newAccount(t).IAM
	creates := 0
	account.Fault = func(call fakeiam.Call) wire.Fault {
		if call.IsRead() {
			return wire.None
		}
		creates++
		if creates > 2 {
			return wire.None
		}
		return wire.Throttle
	}
	expect.Same(t, "progress", slices.Compact(squeeze(slr(t, 0, "ensure", "ecs").err)),
		"Account: 111122223333", "Retrying iam:CreateServiceLinkedRole for "+ecs+": Throttling: Rate exceeded")
}

func TestEnsureRefusesBadInputBeforeItSignsIn(t *testing.T) {
	target, _ := twoAccounts(t)
	piped(t, 2, "Resources: [", "ensure", "--template", "-")
	slr(t, 2, "ensure", "ecs", "--exclude", "drafts")
	slr(t, 2, "ensure", strings.Join(target.Invent(301), "\n"))
	expect.Same(t, "calls", target.TakeActions())
}

func TestEnsureStopsIfTheAccountIsNotKnown(t *testing.T) {
	target, _ := twoAccounts(t)
	target.Refuse = func(fakeiam.Call) string { return "no" }
	expect.Contains(t, slr(t, 1, "ensure", "ecs").err, "did not say which account")
	expect.Same(t, "calls", target.TakeActions(), "GetCallerIdentity")
}

// pressCtrlC interrupts this process, which slr must then be running in.
func pressCtrlC(t *testing.T) {
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Signal(os.Interrupt)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestEnsureStopsOnInterrupt(t *testing.T) {
	signIn(t, fakeiam.New())
	progress, stderr := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- cli.Run([]string{"ensure", "ecs", "--wait", "10m"}, cli.Streams{Out: io.Discard, Err: stderr})
		stderr.Close()
	}()
	lines := bufio.NewReader(progress)
	for _, want := range []string{"Account: 111122223333", "Waiting for IAM to propagate"} {
		line, err := lines.ReadString('\n')
		expect.NoError(t, err)
		expect.Contains(t, line, want)
	}

	pressCtrlC(t)
	rest, err := io.ReadAll(lines)
	expect.NoError(t, err)
	expect.Contains(t, string(rest), "interrupted", "a new role exists")
	expect.Equal(t, "status", <-status, 1)
}

func TestEnsureTellsTheTruthAfterAnInterrupt(t *testing.T) {
	account := fakeiam.New()
	account.AddOld(spot)
	account.Lag = time.Hour
	services := account.Invent(1)
	// Ctrl-C comes when one role hangs, and the new one has been looked for a few times.
	reads := 0
	account.Fault = func(call fakeiam.Call) wire.Fault {
		if call.Params.Get("RoleName") == ecsRole {
			reads++
			if reads == 3 {
				pressCtrlC(t)
			}
		}
		if call.Params.Get("AWSServiceName") == services[0] {
			return wire.Hang
		}
		return wire.None
	}
	signIn(t, account)
	got := squeeze(slr(t, 1, "ensure", "ecs", "spot", services[0]).out)
	expect.Contains(t, got[0], "created "+ecs, "interrupted")
	expect.Equal(t, "the old role", got[1], "existed "+spot+" "+spotRole)
	expect.Equal(t, "the hung role", got[2], "unknown "+services[0]+" creating the role for "+services[0]+": interrupted")
}

func TestEnsureCredentials(t *testing.T) {
	newAccount(t)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	got := slr(t, 1, "ensure", "ecs")
	expect.Contains(t, got.err, "no AWS credentials: give --profile")
	expect.Equal(t, "lines", strings.Count(got.err, "\n"), 1)

	t.Setenv("AWS_SHARED_CREDENTIALS_FILE",
		write(t, t.TempDir(), "credentials", "[prod]\naws_access_key_id = "+fakeiam.Admin+"\naws_secret_access_key = dummy\n"))
	expect.Contains(t, slr(t, 0, "ensure", "ecs", "--profile", "prod", "--region", "eu-west-1").out, "created")
}
