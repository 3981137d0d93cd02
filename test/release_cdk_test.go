package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

func synthesizedByRelease(t *testing.T, name string) []byte {
	t.Helper()
	return testbed.File(t, "test/testdata/release1/cdk/"+name+".json")
}

// physicalIDs lists a stack's resources, with the function that serves each.
func physicalIDs(stack *fakecfn.Stack) []string {
	var all []string
	for id, r := range stack.Resources {
		all = append(all, fmt.Sprint(id, " ", r.Type, " ", r.PhysicalID, " ", r.Properties["ServiceToken"]))
	}
	slices.Sort(all)
	return all
}

// rolesAndClaims lists an account's roles. One that is made again has another ID.
func rolesAndClaims(account *fakeiam.Account) []string {
	var all []string
	for _, name := range account.Names() {
		r, _ := account.Role(name)
		all = append(all, fmt.Sprint(name, " ", r.ID, " ", r.Tags))
	}
	return all
}

func TestStacksOfTheReleaseUpdateInPlace(t *testing.T) {
	for name, tc := range map[string]struct {
		build       func(awscdk.Stack)
		roles, left []string
	}{
		"role":     {declareEcs, []string{ecsRole}, []string{ecsRole}},
		"suffixed": {func(s awscdk.Stack) { declareWeb(s, "Web") }, []string{webRole}, nil},
		"list": {func(s awscdk.Stack) {
			cdk.NewServiceLinkedRoles(s, new("Roles"), &cdk.ServiceLinkedRolesProps{AwsServiceNames: jsii.Strings(ecs, spot)})
		}, []string{spotRole, ecsRole}, []string{spotRole, ecsRole}},
		"line": {func(s awscdk.Stack) {
			cdk.EnsureServiceLinkedRoles(awscdk.App_Of(s), nil)
			awsecs.NewCfnCluster(s, new("Cluster"), nil)
		}, []string{ecsRole}, []string{ecsRole}},
		"shared": {func(s awscdk.Stack) {
			cdk.NewProvider(s, &cdk.ProviderProps{ServiceToken: awscdk.Fn_ImportValue(new("ensure-slr-service-token"))})
			declareEcs(s)
			declareWeb(s, "Web")
		}, []string{webRole, ecsRole}, []string{ecsRole}},
	} {
		today := synthesize(t, tc.build)
		virtual(t, name, func(t *testing.T, bed *testbed.Virtual) {
			bed.WithProvider(t, "template.yaml", parameters{"AllowDeletion": "true"})
			stack := bed.Stack("app")
			expect.NoError(t, stack.Deploy(synthesizedByRelease(t, name), nil))
			expect.Same(t, "the release's roles", bed.IAM.Names(), tc.roles...)
			resources, roles := physicalIDs(stack), rolesAndClaims(bed.IAM)

			expect.NoError(t, stack.Deploy(today, nil))
			expect.Same(t, "resources", physicalIDs(stack), resources...)
			expect.Same(t, "roles and claims", rolesAndClaims(bed.IAM), roles...)

			expect.NoError(t, stack.Delete())
			expect.Same(t, "roles left", bed.IAM.Names(), tc.left...)
		})
	}
}

func TestStacksOfTheReleaseDropARoleThatAnotherProvides(t *testing.T) {
	app := awscdk.NewApp(nil)
	cdk.EnsureServiceLinkedRoles(app, nil)
	base, later := awscdk.NewStack(app, new("Base"), nil), awscdk.NewStack(app, new("Later"), nil)
	nested := awscdk.NewNestedStack(base, new("Nested"), nil)
	later.AddDependency(base, nil)
	for _, stack := range []awscdk.Stack{base, later, nested} {
		awsecs.NewCfnCluster(stack, new("Cluster"), nil)
	}
	assembly := *app.Synth(nil).Directory()

	logicalIDs := func(source []byte) []string {
		var template struct{ Resources map[string]json.RawMessage }
		expect.NoError(t, json.Unmarshal(source, &template))
		return slices.Sorted(maps.Keys(template.Resources))
	}
	expect.Same(t, "the base's resources", logicalIDs(templateIn(t, assembly, "Base")), logicalIDs(synthesizedByRelease(t, "reuse-base"))...)

	for name, stack := range map[string]awscdk.Stack{"reuse-later": later, "reuse-nested": nested} {
		today := templateIn(t, assembly, strings.TrimSuffix(*stack.TemplateFile(), ".template.json"))
		virtual(t, name, func(t *testing.T, bed *testbed.Virtual) {
			bed.Needs = needs{"AWS::ECS::Cluster": {ecsRole}}
			stack := bed.Stack("app")
			expect.NoError(t, stack.Deploy(synthesizedByRelease(t, name), nil))
			cluster, roles := stack.Resources["Cluster"].PhysicalID, rolesAndClaims(bed.IAM)

			expect.NoError(t, stack.Deploy(today, nil))
			expect.Same(t, "resources", physicalIDs(stack), "Cluster AWS::ECS::Cluster "+cluster+" <nil>")
			expect.Same(t, "roles", rolesAndClaims(bed.IAM), roles...)
		})
	}
}
