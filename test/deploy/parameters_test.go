package deploy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

func TestProviderParameters(t *testing.T) {
	const (
		boundary = "arn:aws:iam::111122223333:policy/limit"
		existing = "arn:aws:iam::111122223333:role/team/" + fakeiam.Admin
	)
	catalogue := slices.Sorted(maps.Keys(fakeiam.New().Services))
	for _, path := range testbed.ProviderTemplates() {
		// Deployed stacks depend on these names.
		virtual(t, path+" defaults", func(t *testing.T, bed *testbed.Virtual) {
			stack, err := bed.DeployProvider(t, path, nil)
			expect.NoError(t, err)
			expect.Equal(t, "resources", len(stack.Resources), 4)
			expect.Equal(t, "token", stack.Outputs["ServiceToken"], stack.Resources["ProviderFunction"].Attributes["Arn"])
			expect.Equal(t, "RoleName", stack.Resources["ProviderRole"].Properties["RoleName"], nil)
			expect.Equal(t, "boundary", stack.Resources["ProviderRole"].Properties["PermissionsBoundary"], nil)
		})
		virtual(t, path+" allowed services", func(t *testing.T, bed *testbed.Virtual) {
			bed.WithProvider(t, path, parameters{"AllowedServices": ecs + "," + scaling})
			expect.NoError(t, bed.Stack("a").Deploy(declare("AWSServiceName: "+scaling), nil))
			expect.Error(t, bed.Stack("b").Deploy(declare("AWSServiceName: "+spot), nil), "iam:CreateServiceLinkedRole was denied")
			expect.Same(t, "roles", bed.IAM.Names(), scalingRole)
		})
		virtual(t, path+" deletion", func(t *testing.T, bed *testbed.Virtual) {
			bed.IAM.Lag, bed.IAM.Deletion = 2*time.Second, 10*time.Second
			bed.WithProvider(t, path, parameters{"AllowDeletion": "true"})
			expect.NoError(t, bed.Stack("app").Deploy(declare(claimed), nil))
			expect.NoError(t, bed.Stack("app").Delete())
			expect.Same(t, "roles", bed.IAM.Names())

			bed.WithProvider(t, path, nil)
			expect.Error(t, bed.Stack("app").Deploy(declare(claimed), nil), "iam:TagRole was denied")
		})
		virtual(t, path+" boundary and path", func(t *testing.T, bed *testbed.Virtual) {
			stack, err := bed.DeployProvider(t, path, parameters{"PermissionsBoundary": boundary, "RolePath": "/team/"})
			expect.NoError(t, err)
			expect.Equal(t, "boundary", fmt.Sprint(stack.Resources["ProviderRole"].Properties["PermissionsBoundary"]), boundary)
			expect.Contains(t, fmt.Sprint(stack.Resources["ProviderFunction"].Properties["Role"]), ":role/team/")
		})
		virtual(t, path+" log", func(t *testing.T, bed *testbed.Virtual) {
			const key = "arn:aws:kms:us-east-1:111122223333:key/1234abcd"
			logs := func() string { return fmt.Sprint(bed.Stack("provider").Resources["ProviderLogs"].Properties) }
			bed.WithProvider(t, path, nil)
			expect.Equal(t, "by default", logs(), "map[RetentionInDays:30]")
			bed.WithProvider(t, path, parameters{"LogRetentionDays": "365", "LogKeyArn": key})
			expect.Equal(t, "when given", logs(), "map[KmsKeyId:"+key+" RetentionInDays:365]")
		})
		virtual(t, path+" existing role", func(t *testing.T, bed *testbed.Virtual) {
			for name, value := range (parameters{"RolePath": "/a/", "PermissionsBoundary": boundary, "AllowDeletion": "true", "AllowedServices": ecs}) {
				_, err := bed.DeployProvider(t, path, parameters{"ExistingRoleArn": existing, name: value})
				expect.Error(t, err, name, "no effect with ExistingRoleArn")
			}
			stack, err := bed.DeployProvider(t, path, parameters{"ExistingRoleArn": existing})
			expect.NoError(t, err)
			expect.Equal(t, "role", stack.Resources["ProviderRole"], nil)
			expect.Equal(t, "Role", fmt.Sprint(stack.Resources["ProviderFunction"].Properties["Role"]), existing)
			expect.Same(t, "roles", bed.DeployTwice(t, testbed.File(t, "examples/cloudformation/template.yaml")), ecsRole)
		})
		// docs/install.md gives these sizes.
		virtual(t, path+" long lists", func(t *testing.T, bed *testbed.Virtual) {
			bed.WithProvider(t, path, parameters{"AllowedServices": strings.Join(catalogue[:80], ",")})
			bed.WithProvider(t, path, parameters{"AllowedServices": strings.Join(catalogue[:40], ","), "AllowDeletion": "true"})
		})
	}
	virtual(t, "as many services as a parameter holds", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.RateLimit = 5
		bed.WithProvider(t, "stackset.yaml", parameters{"Services": strings.Join(catalogue[:120], ",")})
		expect.Equal(t, "roles", len(bed.IAM.Names()), 120)
	})
}

func TestOnlyTheDefaultExportHasTheMacro(t *testing.T) {
	for _, path := range testbed.ProviderTemplates() {
		for _, name := range []string{"", "mine"} {
			virtual(t, path+" "+name, func(t *testing.T, bed *testbed.Virtual) {
				bed.WithProvider(t, path, parameters{"ExportName": name})
				expect.Error(t, bed.Stack("app").Deploy([]byte("Transform: EnsureServiceLinkedRoles"), nil), "no transform named")
				err := bed.Stack("app").Deploy([]byte("Outputs: {Token: {Value: !ImportValue '"+name+"'}}"), nil)
				expect.Equal(t, "exported", err == nil, name != "")
			})
		}
	}
}
