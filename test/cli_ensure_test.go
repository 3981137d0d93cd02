package test

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

func TestEnsureCommand(t *testing.T) {
	bed := newAccount(t)
	bed.IAM.AddOld(spot)

	expect.Same(t, "dry run", squeeze(online(t, bed, 0, "ensure", "--dry-run", "ECS", "spot").out),
		"missing "+ecs+" "+ecsRole, "existed "+spot+" "+spotRole)
	expect.Same(t, "calls", bed.IAM.TakeActions(), getRole, getRole)

	expect.Same(t, "run", squeeze(online(t, bed, 0, "ensure", "ECS", "spot", "Ecs.amazonaws.com").out),
		"created "+ecs+" "+ecsRole, "existed "+spot+" "+spotRole)
	expect.Equal(t, "JSON", strings.Join(squeeze(online(t, bed, 0, "ensure", "--json", "ecs").out), ""),
		`{"roles": [{"service": "ecs.amazonaws.com","status": "existed","name": "AWSServiceRoleForECS",`+
			`"arn": "arn:aws:iam::111122223333:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"}]}`)

	got := squeeze(online(t, bed, 1, "ensure", "apigateway.amazonaws.com", "autoscaling").out)
	expect.Contains(t, got[0], "failed", "did you mean ops.apigateway.amazonaws.com?")
	expect.Equal(t, "the other role", got[1], "created "+scaling+" "+scalingRole)
}

func TestEnsureAll(t *testing.T) {
	account := lapsingAccount()
	account.Lag = 0
	delete(account.Services, spot)
	bed := newRegion(t, account, "us-east-1")
	expect.Contains(t, strings.Join(squeeze(online(t, bed, 0, "ensure", "--all").out), "\n"), "skipped "+spot+" this partition does not offer it")
	expect.Equal(t, "roles", len(bed.IAM.Names()), len(wholeCatalogue())-1)

	// A principal that the user named is never skipped, and nor is any other error.
	online(t, bed, 1, "ensure", "--all", "spot")
	account = lapsingAccount()
	account.Deny = deny(createRole, bySCP)
	bed = newRegion(t, account, "us-east-1")
	expect.Contains(t, strings.Join(squeeze(online(t, bed, 1, "ensure", "--all").out), "\n"), "failed "+ecs, "service control policy")
}

func TestEnsureATemplate(t *testing.T) {
	bed := newAccount(t)
	bed.Needs = needs{"AWS::ECS::Cluster": {ecsRole}}
	const source = "Resources:\n  Cluster: {Type: AWS::ECS::Cluster}\n  Db: {Type: AWS::RDS::DBInstance}\n"
	online(t, bed, 0, "ensure", "--template", write(t, t.TempDir(), "app.yaml", source))
	expect.Same(t, "roles", bed.IAM.Names(), ecsRole)
	expect.NoError(t, bed.Stack("app").Deploy([]byte(source), nil))
}

func TestEnsureLeavesANativeResourceItsRole(t *testing.T) {
	source := "Resources:\n  Cluster: {Type: AWS::ECS::Cluster, DependsOn: Role}\n" +
		"  Role: {Type: AWS::IAM::ServiceLinkedRole, Properties: {AWSServiceName: " + ecs + "}}\n"
	expect.Contains(t, offline(t, 0, "ensure", "--template", write(t, t.TempDir(), "app.yaml", source)).err, "No role is required")
}

func TestEnsureStopsOnInterrupt(t *testing.T) {
	bed := newRegion(t, fakeiam.New(), "us-east-1")
	cmd := command(t, bed.URL, fakeiam.Admin, "ensure", "ecs", "--wait", "10m")
	pipe, err := cmd.StderrPipe()
	expect.NoError(t, err)
	expect.NoError(t, cmd.Start())
	stderr := bufio.NewReader(pipe)
	progress, err := stderr.ReadString('\n')
	expect.NoError(t, err)
	expect.Contains(t, progress, "Waiting for IAM to propagate")

	expect.NoError(t, cmd.Process.Signal(os.Interrupt))
	rest, err := io.ReadAll(stderr)
	expect.NoError(t, err)
	expect.Contains(t, string(rest), "interrupted", "a new role exists")
	expect.Error(t, cmd.Wait(), "exit status 1")
}

func TestEnsureCredentials(t *testing.T) {
	got := offline(t, 1, "ensure", "ecs")
	expect.Contains(t, got.err, "no AWS credentials: give --profile")
	expect.Equal(t, "lines", strings.Count(got.err, "\n"), 1)

	bed := newAccount(t)
	cmd := command(t, bed.URL, "", "ensure", "ecs", "--profile", "prod", "--region", "eu-west-1")
	cmd.Env = append(cmd.Env, "AWS_SHARED_CREDENTIALS_FILE="+
		write(t, t.TempDir(), "credentials", "[prod]\naws_access_key_id = "+fakeiam.Admin+"\naws_secret_access_key = dummy\n"))
	expect.Contains(t, exits(t, 0, cmd).out, "created")
}
