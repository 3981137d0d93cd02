package cdk_test

import (
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func namedRole(scope constructs.Construct, name, path string) awsiam.Role {
	return awsiam.NewRole(scope, new("Role"), &awsiam.RoleProps{AssumedBy: awsiam.NewAccountRootPrincipal(), RoleName: &name, Path: &path})
}

func TestCheckRoles(t *testing.T) {
	inAccount := func(s awscdk.Stack, id, account string) awscdk.Stack {
		stage := awscdk.NewStage(awscdk.App_Of(s), &id, &awscdk.StageProps{Env: &awscdk.Environment{Account: &account, Region: new("eu-west-1")}})
		return awscdk.NewStack(stage, new("App"), nil)
	}
	for name, tc := range map[string]struct {
		build func(awscdk.Stack)
		want  string
	}{
		"undeclared": {func(s awscdk.Stack) { cluster(s) }, "App/Cluster: undeclared-role: "},
		"unordered":  {func(s awscdk.Stack) { cluster(s); declare(s, "Ecs", ecs) }, "App/Cluster: unordered-role: "},
		"ordered":    {func(s awscdk.Stack) { cluster(s).Node().AddDependency(declare(s, "Ecs", ecs)) }, ""},
		"in an earlier stack": {func(s awscdk.Stack) {
			cluster(s).Node().AddDependency(declare(awscdk.NewStack(awscdk.App_Of(s), new("Roles"), nil), "Ecs", ecs))
		}, ""},
		"suppressed": {func(s awscdk.Stack) {
			cluster(s).AddMetadata(new("ensure-slr"), map[string]any{"ignore": map[string]any{"rule": "undeclared-role", "reason": "made elsewhere"}})
		}, ""},
		"native": {func(s awscdk.Stack) {
			awsiam.NewCfnServiceLinkedRole(awscdk.NewNestedStack(s, new("Nested"), nil), new("Ecs"), &awsiam.CfnServiceLinkedRoleProps{AwsServiceName: new(ecs)})
		}, "App/Nested/Ecs: native-role: "},
		"a grant to CDK's imported role": {func(s awscdk.Stack) {
			awssqs.NewQueue(s, new("Queue"), nil).GrantSendMessages(awsiam.Role_FromRoleArn(s, new("Imported"), declare(s, "Ecs", ecs).RoleArn(), nil))
		}, "App/Imported/Policy/Resource: protected-role: "},
		"one name in one account": {func(s awscdk.Stack) {
			namedRole(inAccount(s, "A", "111122223333"), "app", "/a/")
			namedRole(inAccount(s, "B", "111122223333"), "App", "/b/")
		}, "B/App/Role/Resource: duplicate-role-name: "},
		"one name in two accounts": {func(s awscdk.Stack) {
			namedRole(inAccount(s, "A", "111122223333"), "app", "/a/")
			namedRole(inAccount(s, "B", "444455556666"), "app", "/a/")
		}, ""},
		"a path lost by FromRoleName": {func(s awscdk.Stack) {
			lost := awsiam.Role_FromRoleName(s, new("Lost"), namedRole(s, "node", "/team/").RoleName(), nil)
			raw(s, "Nodes", "AWS::EKS::Nodegroup", map[string]any{"NodeRole": lost.RoleArn()})
		}, "App/Nodes: role-path: "},
		"a near miss": {func(s awscdk.Stack) { declare(s, "Api", "apigateway.amazonaws.com") }, "App/Api/Resource: unknown-service: "},
	} {
		t.Run(name, func(t *testing.T) {
			app := awscdk.NewApp(nil)
			cdk.CheckRoles(app)
			tc.build(awscdk.NewStack(app, new("App"), nil))
			if got := synthError(app); tc.want == "" {
				expect.Equal(t, "the error", got, "")
			} else {
				expect.Contains(t, got, tc.want)
			}
		})
	}
}
