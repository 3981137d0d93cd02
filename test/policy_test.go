package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

// powers lists what the role of a stack's function may do to a sample of roles.
func powers(account *fakeiam.Account, stack *fakecfn.Stack) []string {
	var caller string
	for _, r := range stack.Resources {
		if r.Type == "AWS::IAM::Role" {
			caller = r.PhysicalID
		}
	}
	var allowed []string
	for _, action := range []string{
		"GetRole", "CreateServiceLinkedRole", "UpdateRole", "TagRole", "UntagRole", "DeleteServiceLinkedRole", "GetServiceLinkedRoleDeletionStatus",
		"CreateRole", "DeleteRole", "PassRole", "PutRolePolicy", "AttachRolePolicy", "ListRoles",
	} {
		var on []string
		for _, r := range []struct{ label, service, name string }{
			{"plain", scaling, scalingRole}, {"suffixed", scaling, webRole}, {"missing", "", webRole},
			{"other", spot, spotRole}, {"other-suffixed", spot, spotRole + "_a"}, {"ordinary", "", "Admin"},
		} {
			path, key := "/", ""
			if r.service != "" {
				path = "/aws-service-role/" + r.service + "/"
			}
			if action == "CreateServiceLinkedRole" {
				key = r.service
			}
			if account.Allows(caller, "iam:"+action, account.ARN(path, r.name), key) {
				on = append(on, r.label)
			}
		}
		if len(on) > 0 {
			allowed = append(allowed, action+": "+strings.Join(on, " "))
		}
	}
	return allowed
}

func TestEveryProviderHasTheSamePolicy(t *testing.T) {
	ensures := []string{
		"GetRole: plain suffixed missing other other-suffixed",
		"CreateServiceLinkedRole: plain suffixed",
		"UpdateRole: plain suffixed",
	}
	deletes := slices.Concat(ensures, []string{
		"TagRole: suffixed missing",
		"UntagRole: suffixed missing",
		"DeleteServiceLinkedRole: suffixed missing",
		"GetServiceLinkedRoleDeletionStatus: suffixed missing",
	})
	for deletion, want := range map[bool][]string{false: ensures, true: deletes} {
		source := synthesize(t, func(stack awscdk.Stack) {
			cdk.NewServiceLinkedRole(stack, new("Scaling"), &roleProps{AwsServiceName: new(scaling), Description: new("scales")})
			if deletion {
				declareWeb(stack, "Web")
			}
		})
		virtual(t, fmt.Sprint("CDK, deletion ", deletion), func(t *testing.T, bed *testbed.Virtual) {
			expect.NoError(t, bed.Stack("app").Deploy(source, nil))
			expect.Same(t, "powers", powers(bed.IAM, bed.Stack("app")), want...)
		})
		for _, path := range testbed.ProviderTemplates() {
			virtual(t, fmt.Sprint(path, ", deletion ", deletion), func(t *testing.T, bed *testbed.Virtual) {
				stack, err := bed.DeployProvider(t, path, parameters{"AllowedServices": ecs + "," + scaling, "AllowDeletion": fmt.Sprint(deletion)})
				expect.NoError(t, err)
				expect.Same(t, "powers", powers(bed.IAM, stack), want...)
			})
		}
	}
}
