package test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const bareCluster = "Resources:\n  Cluster:\n    Type: AWS::ECS::Cluster\n"

func checkInput(t *testing.T, status int, source string, flags ...string) printed {
	t.Helper()
	cmd := command(t, nowhere, "", append([]string{"check", "-"}, flags...)...)
	cmd.Stdin = strings.NewReader(source)
	return exits(t, status, cmd)
}

func TestCheckSnippetWorks(t *testing.T) {
	const key = "  Key:\n    Type: AWS::KMS::Key\n    Properties: {KeyPolicy: {Statement: [{Effect: Allow, Principal: {AWS: !Sub " +
		`"arn:aws:iam::${AWS::AccountId}:role/aws-service-role/` + scaling + "/" + webRole + `"}}]}}` + "\n"
	source := bareCluster + key
	parts := regexp.MustCompile(`(?s)under Resources:\n\n(.*?)\nAdd to the DependsOn.*?\n\n(.*?\n)\n`).FindStringSubmatch(checkInput(t, 1, source).out)
	for _, entry := range regexp.MustCompile(`(  \w+:\n).*\n`).FindAllStringSubmatch(parts[2], -1) {
		source = strings.Replace(source, entry[1], entry[0], 1)
	}
	source += parts[1]

	checkInput(t, 0, source)
	virtual(t, "deploy", func(t *testing.T, bed *testbed.Virtual) {
		bed.Needs = needs{"AWS::ECS::Cluster": {ecsRole}, "AWS::KMS::Key": {webRole}}
		withProvider(t, bed.Bed, "template.yaml", nil)
		expect.Same(t, "roles", deployTwice(t, bed.Bed, []byte(source)), webRole, ecsRole)
	})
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

	type report struct {
		Templates []struct {
			File     string
			Findings []struct{ Rule string }
		}
	}
	var found []string
	for _, template := range decode[report](t, offline(t, 1, "check", "--json", *app.Synth(nil).Directory()).out).Templates {
		for _, finding := range template.Findings {
			found = append(found, filepath.Base(template.File)+" "+finding.Rule)
		}
	}
	expect.Same(t, "findings", found, "B.template.json duplicate-role-name", "C.template.json undeclared-role")
}
