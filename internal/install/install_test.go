package install_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/install"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestInstall(t *testing.T) {
	inRegion(t, "in a new account", func(t *testing.T, r *region) {
		plan, err := r.prepare(t.Context(), parameters{"RolePath": "/team/"})
		expect.NoError(t, err)
		expect.Equal(t, "the account", plan.Account, r.IAM.ID)
		expect.Equal(t, "an upgrade", plan.Upgrade, false)
		expect.Contains(t, fmt.Sprint(plan.Settings), "{RolePath /team/ given}", "{AllowDeletion false default}")
		expect.Same(t, "a plan's writes", r.writes())

		result := r.install(t, "v1", nil)
		expect.Equal(t, "the result", result, install.Result{Token: r.stack.Outputs["ServiceToken"], Changed: true, Macro: true})
		expect.Same(t, "writes", r.writes(), "CreateStack", "PutObject", "CreateStack")
		expect.Contains(t, r.progress.String(), "Bucket CREATE_COMPLETE\n", "Uploading s3://", "ProviderMacro CREATE_COMPLETE\nensure-slr CREATE_COMPLETE\n")

		bucket := r.Stack("ensure-slr-code").Resources["Bucket"].Properties
		expect.Equal(t, "the bucket", fmt.Sprint(bucket),
			"map[PublicAccessBlockConfiguration:map[BlockPublicAcls:true BlockPublicPolicy:true IgnorePublicAcls:true RestrictPublicBuckets:true]]")
	})
	inRegion(t, "a second run changes nothing", func(t *testing.T, r *region) {
		first := r.install(t, "v1", parameters{"AllowedServices": ecs})
		r.progress.Reset()
		expect.Equal(t, "the result", r.install(t, "v1", nil), install.Result{Token: first.Token, Macro: true})
		expect.Equal(t, "progress", r.progress.String(), "")
		expect.Same(t, "the stack", r.stack.History("ensure-slr"), "CREATE_IN_PROGRESS", "CREATE_COMPLETE")
	})
	inRegion(t, "an upgrade keeps the parameters and the old code", func(t *testing.T, r *region) {
		first := r.install(t, "v1", parameters{"AllowedServices": ecs})
		expect.Equal(t, "the result", r.install(t, "v2", parameters{"AllowDeletion": "true"}), first)
		expect.Equal(t, "may create ECS's role", r.mayCreate(ecs), true)
		expect.Equal(t, "may create Spot's role", r.mayCreate(spot), false)
		key := func(code string) string { return fmt.Sprintf("%x.zip", sha256.Sum256([]byte(code))) }
		expect.Same(t, "keys", r.Keys(r.Stack("ensure-slr-code").Outputs["Bucket"]), slices.Sorted(slices.Values([]string{key("v1"), key("v2")}))...)

		r.install(t, "v2", parameters{"AllowedServices": ""})
		expect.Equal(t, "may create Spot's role when asked", r.mayCreate(spot), true)
	})
	inRegion(t, "without an export", func(t *testing.T, r *region) {
		expect.Equal(t, "the macro", r.install(t, "v1", parameters{"ExportName": ""}).Macro, false)
		expect.Equal(t, "the macro after an upgrade", r.install(t, "v2", nil).Macro, false)
	})
}

func TestInstallOverEveryTemplateOfOurs(t *testing.T) {
	const app = `Resources: {Role: {Type: Custom::ServiceLinkedRole, Properties: {
  ServiceToken: !ImportValue ensure-slr-service-token, AWSServiceName: ecs.amazonaws.com}}}`
	stackSet := parameters{"AllowedServices": ecs, "Services": ecs, "CodeBucketPrefix": "code", "CodeKey": "v1/function.zip"}
	for path, given := range map[string]parameters{
		"test/testdata/release1/template.yaml": {"AllowedServices": ecs},
		"test/testdata/release1/stackset.yaml": stackSet,
		"template.yaml":                        {"AllowedServices": ecs},
		"stackset.yaml":                        stackSet,
	} {
		source := testbed.File(t, path)
		inRegion(t, path, func(t *testing.T, r *region) {
			expect.NoError(t, r.stack.Deploy(source, given))
			expect.NoError(t, r.Stack("app").Deploy([]byte(app), nil))
			before, token := r.stack.Resources, r.stack.Outputs["ServiceToken"]

			expect.Equal(t, "the result", r.install(t, "v2", nil), install.Result{Token: token, Changed: true, Macro: true})
			for id, old := range before {
				expect.Equal(t, id, r.stack.Resources[id].PhysicalID, old.PhysicalID)
				expect.Lacks(t, fmt.Sprint(r.stack.History(id)[1:]), "CREATE", "DELETE")
			}
			expect.Equal(t, "may create Spot's role", r.mayCreate(spot), false)
			expect.NoError(t, r.Stack("another").Deploy([]byte(app), nil))
		})
	}
}
