package ensure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

var errDeleting = errors.New("still waiting for IAM's deletion task")

// delete starts IAM's deletion task and follows it to its end. It returns
// [ErrNotFound] if the role had already gone.
func (c *Client) delete(ctx context.Context, name string) error {
	var task *string
	err := c.call(ctx, "DeleteServiceLinkedRole", func(ctx context.Context) error {
		out, err := c.IAM.DeleteServiceLinkedRole(ctx, &iam.DeleteServiceLinkedRoleInput{RoleName: &name}, noSDKRetries)
		if err != nil {
			return err
		}
		if task = out.DeletionTaskId; task == nil {
			return errIncomplete
		}
		return nil
	})
	if is(err, codeNoSuchEntity) {
		err = ErrNotFound
	}
	if err == nil {
		err = c.waitDeleted(ctx, name, task)
	}
	if err != nil {
		return fmt.Errorf("deleting role %s: %w", name, err)
	}
	c.Log.InfoContext(ctx, "role deleted", "role", name)
	return nil
}

func (c *Client) waitDeleted(ctx context.Context, name string, task *string) error {
	var refusal error
	err := c.call(ctx, "GetServiceLinkedRoleDeletionStatus", func(ctx context.Context) error {
		out, err := c.IAM.GetServiceLinkedRoleDeletionStatus(ctx,
			&iam.GetServiceLinkedRoleDeletionStatusInput{DeletionTaskId: task}, noSDKRetries)
		switch {
		case is(err, codeNoSuchEntity):
			// A new task may not be visible yet. Only the role's absence proves anything.
			if _, err := c.get(ctx, name); is(err, codeNoSuchEntity) {
				return nil
			}
			return errDeleting
		case err != nil:
			return err
		case out.Status == types.DeletionTaskStatusTypeFailed:
			refusal = inUse(cmp.Or(out.Reason, &types.DeletionTaskFailureReasonType{}))
		case out.Status != types.DeletionTaskStatusTypeSucceeded:
			return errDeleting
		}
		return nil
	})
	return cmp.Or(err, refusal)
}

// inUse words IAM's refusal to delete a role. Any part of it may be missing.
func inUse(failure *types.DeletionTaskFailureReasonType) error {
	var users []string
	for _, usage := range failure.RoleUsageList {
		users = append(users, fmt.Sprintf("%s in %s", strings.Join(usage.Resources, ", "), aws.ToString(usage.Region)))
	}
	return fmt.Errorf("IAM refused: remove what uses the role and retry, or turn DeleteOnRemoval off to keep it. Used by: %s. AWS said: %s",
		cmp.Or(strings.Join(users, "; "), "not stated"), cmp.Or(aws.ToString(failure.Reason), "nothing"))
}
