package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// No test that synthesizes is parallel: a process has one jsii kernel, and it has no lock.

type roleProps = cdk.ServiceLinkedRoleProps

// synthesize returns the template of a stack named App.
func synthesize(t *testing.T, build func(awscdk.Stack)) []byte {
	t.Helper()
	app := awscdk.NewApp(nil)
	build(awscdk.NewStack(app, new("App"), nil))
	return templateIn(t, *app.Synth(nil).Directory(), "App")
}

func templateIn(t *testing.T, assembly, stack string) []byte {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(assembly, stack+".template.json"))
	expect.NoError(t, err)
	return source
}

func output(scope constructs.Construct, id string, value *string) {
	awscdk.NewCfnOutput(scope, &id, &awscdk.CfnOutputProps{Value: value})
}

func parameter(scope constructs.Construct, id, kind string) awscdk.CfnParameter {
	return awscdk.NewCfnParameter(scope, &id, &awscdk.CfnParameterProps{Type: &kind})
}

func declareEcs(stack awscdk.Stack) {
	cdk.NewServiceLinkedRole(stack, new("Ecs"), &roleProps{AwsServiceName: new(ecs)})
}

func declareWeb(stack awscdk.Stack, id string) {
	cdk.NewServiceLinkedRole(stack, &id, &roleProps{AwsServiceName: new(scaling), CustomSuffix: new("web"), RemovalPolicy: awscdk.RemovalPolicy_DESTROY})
}

func TestConstructDeploysTwice(t *testing.T) {
	source := synthesize(t, func(stack awscdk.Stack) {
		r := cdk.NewServiceLinkedRole(stack, new("Scaling"), &roleProps{AwsServiceName: new(scaling)})
		awskms.NewKey(stack, new("Key"), nil).GrantEncryptDecrypt(r.Role())
		output(stack, "All", awscdk.Fn_Join(new(" "), &[]*string{r.RoleName(), r.RoleArn(), r.ArnWithoutPath(), r.RoleId()}))
	})
	for partition, region := range map[string]string{"aws": "us-east-1", "aws-cn": "cn-north-1"} {
		account := lapsingAccount()
		account.Partition = partition
		bed := newRegion(t, account, region)
		bed.Needs = map[string][]string{"AWS::KMS::Key": {scalingRole}}
		expect.Same(t, "roles", bed.DeployTwice(t, source), scalingRole)

		expect.NoError(t, bed.Stack("third").Deploy(source, nil))
		r, _ := account.Role(scalingRole)
		expect.Same(t, "attributes", strings.Fields(bed.Stack("third").Outputs["All"]), r.Name, account.ARN(r.Path, r.Name), account.ARN("/", r.Name), r.ID)
	}
}

func TestTokensAsInputs(t *testing.T) {
	source := synthesize(t, func(stack awscdk.Stack) {
		cdk.NewServiceLinkedRole(stack, new("One"), &roleProps{
			AwsServiceName:  parameter(stack, "Service", "String").ValueAsString(),
			CustomSuffix:    parameter(stack, "Suffix", "String").ValueAsString(),
			Description:     parameter(stack, "Text", "String").ValueAsString(),
			PropagationWait: awscdk.Duration_Seconds(parameter(stack, "Wait", "Number").ValueAsNumber()),
			RemovalPolicy:   awscdk.RemovalPolicy_DESTROY,
		})
		cdk.NewServiceLinkedRoles(stack, new("Many"), &cdk.ServiceLinkedRolesProps{
			AwsServiceNames: parameter(stack, "Services", "CommaDelimitedList").ValueAsList(),
		})
	})
	virtual(t, "deploy", func(t *testing.T, bed *testbed.Virtual) {
		given := parameters{"Service": scaling, "Suffix": "web", "Text": "old", "Wait": "600", "Services": ecs + "," + spot}
		expect.NoError(t, bed.Stack("app").Deploy(source, given))
		given["Text"] = "new"
		expect.NoError(t, bed.Stack("app").Deploy(source, given))
		r, _ := bed.IAM.Role(webRole)
		expect.Equal(t, "description", r.Description, "new")
		expect.NoError(t, bed.Stack("app").Delete())
		expect.Same(t, "roles", bed.IAM.Names(), spotRole, ecsRole)
	})
}

func TestConstructEnsuresTheWholeCatalogue(t *testing.T) {
	source := synthesize(t, func(stack awscdk.Stack) {
		cdk.NewServiceLinkedRoles(stack, new("All"), &cdk.ServiceLinkedRolesProps{AwsServiceNames: jsii.Strings(wholeCatalogue()...)})
	})
	virtual(t, "throttled", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.RateLimit = 5
		expect.NoError(t, bed.Stack("app").Deploy(source, nil))
		expect.Equal(t, "roles", len(bed.IAM.Names()), len(wholeCatalogue()))
	})
}

func TestConstructDeletesInTheCleanUp(t *testing.T) {
	for name, provide := range map[string]func(awscdk.Stack){
		"a new role": func(awscdk.Stack) {},
		"an existing role": func(s awscdk.Stack) {
			cdk.NewProvider(s, &cdk.ProviderProps{Role: cdk.ImportRole(s, new("Own"), new("arn:aws:iam::111122223333:role/team/own"))})
		},
	} {
		with := func(id string) []byte {
			return synthesize(t, func(stack awscdk.Stack) {
				provide(stack)
				declareEcs(stack)
				if id != "" {
					declareWeb(stack, id)
				}
			})
		}
		first, renamed, removed := with("Web"), with("Renamed"), with("")
		virtual(t, name, func(t *testing.T, bed *testbed.Virtual) {
			bed.IAM.Lag, bed.IAM.Deletion = 2*time.Second, 10*time.Second
			stack := bed.Stack("app")
			expect.NoError(t, stack.Deploy(first, nil))
			expect.NoError(t, stack.Deploy(renamed, nil))
			expect.Same(t, "roles after a rename", bed.IAM.Names(), webRole, ecsRole)
			expect.NoError(t, stack.Deploy(removed, nil))
			expect.Equal(t, "abandoned", fmt.Sprint(stack.Abandoned), "[]")
			expect.Same(t, "roles after removal", bed.IAM.Names(), ecsRole)
		})
	}
}

func TestMoveToASharedProviderAndBack(t *testing.T) {
	own := synthesize(t, declareEcs)
	shared := synthesize(t, func(stack awscdk.Stack) {
		cdk.NewProvider(stack, &cdk.ProviderProps{ServiceToken: awscdk.Fn_ImportValue(new("ensure-slr-service-token"))})
		declareEcs(stack)
	})
	virtual(t, "deploy", func(t *testing.T, bed *testbed.Virtual) {
		bed.WithProvider(t, "template.yaml", nil)
		stack := bed.Stack("app")
		for i, source := range [][]byte{own, shared, own} {
			expect.NoError(t, stack.Deploy(source, nil))
			expect.Equal(t, "resources", len(stack.Resources), []int{4, 1, 4}[i])
			expect.Equal(t, "abandoned", fmt.Sprint(stack.Abandoned), "[]")
		}
		expect.Same(t, "roles", bed.IAM.Names(), ecsRole)
	})
}

func TestImportRoleNamesATokenARN(t *testing.T) {
	source := synthesize(t, func(stack awscdk.Stack) {
		r := cdk.ImportRole(stack, new("Role"), parameter(stack, "Arn", "String").ValueAsString())
		r.GrantPassRole(awsiam.NewUser(stack, new("User"), nil))
		output(stack, "Name", r.RoleName())
		output(stack, "Whole", r.RoleArn())
	})
	virtual(t, "deploy", func(t *testing.T, bed *testbed.Virtual) {
		for depth := range 9 {
			arn := bed.IAM.ARN("/"+strings.Repeat("team/", depth), "app")
			stack := bed.Stack(fmt.Sprint("app", depth))
			expect.NoError(t, stack.Deploy(source, parameters{"Arn": arn}))
			expect.Equal(t, "name", stack.Outputs["Name"], "app")
			expect.Equal(t, "ARN", stack.Outputs["Whole"], arn)
		}
	})
}

func TestAnOptionalRoleThatIsDeniedFailsNothing(t *testing.T) {
	source := synthesize(t, func(stack awscdk.Stack) {
		cdk.NewProvider(stack, sharedProvider(stack))
		roles := cdk.NewServiceLinkedRoles(stack, new("Roles"), &cdk.ServiceLinkedRolesProps{OptionalServiceNames: jsii.Strings(ecs, spot)})
		output(stack, "NotEnsured", roles.NotEnsured())
	})
	virtual(t, "deploy", func(t *testing.T, bed *testbed.Virtual) {
		bed.WithProvider(t, "template.yaml", parameters{"AllowedServices": ecs})
		expect.NoError(t, bed.Stack("app").Deploy(source, nil))
		expect.Same(t, "roles", bed.IAM.Names(), ecsRole)
		expect.Equal(t, "NotEnsured", bed.Stack("app").Outputs["NotEnsured"], spot)
	})
}

func TestTheProviderMayEnsureOptionalRoles(t *testing.T) {
	source := synthesize(t, func(stack awscdk.Stack) {
		cdk.NewServiceLinkedRoles(stack, new("Roles"), &cdk.ServiceLinkedRolesProps{
			AwsServiceNames:      jsii.Strings(ecs),
			OptionalServiceNames: parameter(stack, "Services", "CommaDelimitedList").ValueAsList(),
		})
	})
	virtual(t, "deploy", func(t *testing.T, bed *testbed.Virtual) {
		expect.NoError(t, bed.Stack("app").Deploy(source, parameters{"Services": scaling + "," + spot}))
		expect.Same(t, "roles", bed.IAM.Names(), scalingRole, spotRole, ecsRole)
	})
}
