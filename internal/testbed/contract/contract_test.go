package contract

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const (
	scaling     = "autoscaling.amazonaws.com"
	scalingRole = "AWSServiceRoleForAutoScaling"
	taken       = " has been taken in this account"
)

// TestContract touches only roles with a random suffix, and removes them.
func TestContract(t *testing.T) {
	a := open(t)
	t.Run("an unknown principal", a.unknownPrincipal)
	t.Run("a refused suffix", a.refusedSuffix)
	t.Run("a missing role", a.missingRole)
	t.Run("a role that exists", a.existingRole)
	t.Run("the description", a.description)
	t.Run("a list by path", a.list)
	t.Run("tags", a.tags)
	t.Run("the deletion task", a.deletion)
	t.Run("a race to create", a.race)
}

func (a account) create(t *testing.T, service, suffix string) (*iam.CreateServiceLinkedRoleOutput, error) {
	return a.CreateServiceLinkedRole(t.Context(),
		&iam.CreateServiceLinkedRoleInput{AWSServiceName: &service, CustomSuffix: &suffix, Description: new("first")})
}

// newRole returns a role once it can be read.
func (a account) newRole(t *testing.T) (suffix, name string) {
	suffix, name = a.reserve(t, scalingRole)
	created, err := a.create(t, scaling, suffix)
	expect.NoError(t, err)
	expect.Equal(t, "name", aws.ToString(created.Role.RoleName), name)
	read := a.read(t, name, "a new role to show", func(*types.Role) bool { return true })
	expect.Equal(t, "ID", aws.ToString(read.Role.RoleId), aws.ToString(created.Role.RoleId))
	expect.Equal(t, "path", aws.ToString(read.Role.Path), "/aws-service-role/"+scaling+"/")

	now, ok := awsmiddleware.GetServerTime(read.ResultMetadata)
	if age := now.Sub(*read.Role.CreateDate); !ok || age < -time.Second || age > 5*time.Minute {
		t.Errorf("by the Date header, a new role is %v old", age)
	}
	return suffix, name
}

func (a account) tag(t *testing.T, name string, tags ...types.Tag) error {
	_, err := a.TagRole(t.Context(), &iam.TagRoleInput{RoleName: &name, Tags: tags})
	return err
}

func (a account) unknownPrincipal(t *testing.T) {
	_, err := a.create(t, "no-such-service.amazonaws.com", "slr-test")
	expect.Error(t, err, "AccessDenied", "Cannot find Service Linked Role template")
}

func (a account) refusedSuffix(t *testing.T) {
	suffix, _ := a.reserve(t, "AWSServiceRoleForECS")
	_, err := a.create(t, "ecs.amazonaws.com", suffix)
	expect.Error(t, err, "InvalidInput", "suffix is not allowed")
}

func (a account) missingRole(t *testing.T) {
	_, name := a.reserve(t, scalingRole)
	_, err := a.GetRole(t.Context(), &iam.GetRoleInput{RoleName: &name})
	expect.Equal(t, "GetRole", code(err), "NoSuchEntity")
	expect.Equal(t, "TagRole", code(a.tag(t, name, types.Tag{Key: new("a"), Value: new("b")})), "NoSuchEntity")
}

func (a account) existingRole(t *testing.T) {
	suffix, name := a.newRole(t)
	_, err := a.create(t, scaling, suffix)
	expect.Error(t, err, "InvalidInput", " "+name+taken)

	_, err = a.GetRole(t.Context(), &iam.GetRoleInput{RoleName: new(strings.ToUpper(name))})
	expect.NoError(t, err)
	_, err = a.create(t, scaling, strings.ToUpper(suffix))
	expect.Error(t, err, "InvalidInput", taken)
}

func (a account) description(t *testing.T) {
	_, name := a.newRole(t)
	a.read(t, name, "the first description", func(r *types.Role) bool { return aws.ToString(r.Description) == "first" })
	_, err := a.UpdateRole(t.Context(), &iam.UpdateRoleInput{RoleName: &name, Description: new("second")})
	expect.NoError(t, err)
	a.read(t, name, "a new description", func(r *types.Role) bool { return aws.ToString(r.Description) == "second" })
}

func (a account) list(t *testing.T) {
	_, name := a.newRole(t)
	const path = "/aws-service-role/" + scaling + "/"
	a.eventually(t, "the role to be listed", func() bool {
		out, err := a.ListRoles(t.Context(), &iam.ListRolesInput{PathPrefix: new(path), MaxItems: new(int32(1000))})
		expect.NoError(t, err)
		return slices.ContainsFunc(out.Roles, func(r types.Role) bool { return *r.RoleName == name && *r.Path == path })
	})
}

func (a account) tags(t *testing.T) {
	_, name := a.newRole(t)
	claim := func(i int, state string) types.Tag {
		return types.Tag{Key: new(fmt.Sprintf("ensure-slr:claim:%032d", i)), Value: new(state + "Role in arn:aws:cloudformation:r:1:stack/a/1")}
	}
	has := func(want types.Tag) func(*types.Role) bool {
		return func(r *types.Role) bool {
			return slices.ContainsFunc(r.Tags, func(tag types.Tag) bool { return *tag.Key == *want.Key && *tag.Value == *want.Value })
		}
	}

	// The claims rest on this: a read that shows a write shows those before it.
	const writes = 5
	for i := range writes {
		expect.NoError(t, a.tag(t, name, claim(i, "")))
	}
	expect.Equal(t, "tags", len(a.read(t, name, "the last of several tags", has(claim(writes-1, ""))).Role.Tags), writes)

	_, err := a.UntagRole(t.Context(), &iam.UntagRoleInput{RoleName: &name, TagKeys: []string{*claim(1, "").Key, "absent"}})
	expect.NoError(t, err)
	leaving := claim(0, "leaving: 2000-01-01T00:00:00.1Z ")
	expect.NoError(t, a.tag(t, name, leaving))
	expect.Equal(t, "tags", len(a.read(t, name, "a new value", has(leaving)).Role.Tags), writes-1)

	var fifty []types.Tag
	for i := range 50 {
		fifty = append(fifty, claim(i, ""))
	}
	expect.NoError(t, a.tag(t, name, fifty...))
	expect.NoError(t, a.tag(t, name, leaving))
	expect.Equal(t, "a 51st tag", code(a.tag(t, name, claim(50, ""))), "LimitExceeded")
}

func (a account) deletion(t *testing.T) {
	suffix, name := a.newRole(t)
	task, err := a.DeleteServiceLinkedRole(t.Context(), &iam.DeleteServiceLinkedRoleInput{RoleName: &name})
	expect.NoError(t, err)
	a.eventually(t, "the task to succeed", func() bool {
		out, err := a.GetServiceLinkedRoleDeletionStatus(t.Context(), &iam.GetServiceLinkedRoleDeletionStatusInput{DeletionTaskId: task.DeletionTaskId})
		if code(err) == "NoSuchEntity" {
			return false
		}
		expect.NoError(t, err)
		if out.Status == types.DeletionTaskStatusTypeFailed {
			t.Fatalf("the task failed: %+v", out.Reason)
		}
		return out.Status == types.DeletionTaskStatusTypeSucceeded
	})

	// Writes do not lag: the name is free at once.
	expect.Equal(t, "TagRole", code(a.tag(t, name, types.Tag{Key: new("a"), Value: new("b")})), "NoSuchEntity")
	again, err := a.create(t, scaling, suffix)
	expect.NoError(t, err)
	a.read(t, name, "the role to show anew", func(r *types.Role) bool { return *r.RoleId == *again.Role.RoleId })
}

func (a account) race(t *testing.T) {
	suffix, name := a.reserve(t, scalingRole)
	errs := make([]error, 4)
	var racers sync.WaitGroup
	for i := range errs {
		racers.Go(func() { _, errs[i] = a.create(t, scaling, suffix) })
	}
	racers.Wait()
	a.read(t, name, "the winner's role to show", func(*types.Role) bool { return true })

	losers := slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil })
	expect.Equal(t, "winners", len(errs)-len(losers), 1)
	for _, err := range losers {
		expect.Error(t, err, "InvalidInput", " "+name+taken)
	}
}
