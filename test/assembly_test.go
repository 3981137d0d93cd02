package test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"

	"github.com/ensureslr/ensure-slr/internal/cli"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func checkAssembly(t *testing.T, status int, args ...string) string {
	t.Helper()
	var out strings.Builder
	expect.Equal(t, "status", cli.Run(append([]string{"check"}, args...), cli.Streams{Out: &out, Err: &out}), status)
	return out.String()
}

func TestCheckAnAssembly(t *testing.T) {
	app := awscdk.NewApp(nil)
	inAccount := func(id, account string) awscdk.Stack {
		stack := awscdk.NewStack(app, &id, &awscdk.StackProps{Env: &awscdk.Environment{Account: &account, Region: new("eu-west-1")}})
		awsiam.NewRole(stack, new("Role"), &awsiam.RoleProps{AssumedBy: awsiam.NewAccountRootPrincipal(), RoleName: new("app")})
		awsecs.NewCluster(stack, new("Cluster"), nil)
		return stack
	}
	roles := awscdk.NewStack(app, new("Roles"), &awscdk.StackProps{Env: &awscdk.Environment{Account: new("111122223333"), Region: new("eu-west-1")}})
	declareEcs(roles)
	inAccount("A", "111122223333").Node().AddDependency(roles)
	inAccount("B", "111122223333").Node().AddDependency(roles)
	inAccount("C", "444455556666")

	var report struct {
		Templates []struct {
			File     string
			Findings []struct{ Rule string }
		}
	}
	expect.NoError(t, json.Unmarshal([]byte(checkAssembly(t, 1, "--json", *app.Synth(nil).Directory())), &report))
	var found []string
	for _, template := range report.Templates {
		for _, finding := range template.Findings {
			found = append(found, filepath.Base(template.File)+" "+finding.Rule)
		}
	}
	expect.Same(t, "findings", found, "B.template.json duplicate-role-name", "C.template.json undeclared-role")
}
