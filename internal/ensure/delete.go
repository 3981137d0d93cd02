package ensure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// resendAfter is how long a deletion whose answer was lost gets to take effect.
// IAM deletes by name, so one that is sent again too soon could hit a new role.
const resendAfter = 30 * time.Second

const deletionTask notYet = "IAM's deletion task"

var errMayBeDeleting = errors.New("IAM may still delete it")

// delete starts IAM's deletion task and follows it to its end. If that end is
// not known, the error is [errMayBeDeleting].
func (c *Client) delete(ctx context.Context, r Role) error {
	task, mayRun, err := c.startDeletion(ctx, r)
	var failure *types.DeletionTaskFailureReasonType
	if err == nil {
		failure, err = c.followDeletion(ctx, r, task)
	}
	switch {
	case failure != nil:
		return fmt.Errorf("deleting role %s: %w", r.Name, refusal(failure))
	case err == nil || errors.Is(err, errGone):
		c.Log.InfoContext(ctx, "role deleted", "role", r.Name)
		return nil
	case mayRun:
		return fmt.Errorf("deleting role %s (%w): %w", r.Name, errMayBeDeleting, err)
	}
	return fmt.Errorf("deleting role %s: %w", r.Name, err)
}

// startDeletion returns the task's ID. Even with an error, a task may be running.
func (c *Client) startDeletion(ctx context.Context, r Role) (task string, mayRun bool, err error) {
	var lostAt time.Time // when the answer to a try was last lost
	task, err = retryFor(ctx, c, func() (string, error) {
		if !lostAt.IsZero() {
			if _, err := c.reread(ctx, r); err != nil {
				return "", err
			}
			if time.Since(lostAt) < resendAfter {
				return "", callError{"DeleteServiceLinkedRole", deletionTask}
			}
		}
		task, err := c.deleteRole(ctx, r.Name)
		if mayHaveRun(err) {
			lostAt = time.Now()
		}
		return task, err
	})
	return task, err == nil || !lostAt.IsZero(), err
}

// followDeletion returns why the task failed, or nil if it succeeded.
func (c *Client) followDeletion(ctx context.Context, r Role, task string) (*types.DeletionTaskFailureReasonType, error) {
	const action = "GetServiceLinkedRoleDeletionStatus"
	return retryFor(ctx, c, func() (*types.DeletionTaskFailureReasonType, error) {
		out, err := send(ctx, action, c.IAM.GetServiceLinkedRoleDeletionStatus,
			&iam.GetServiceLinkedRoleDeletionStatusInput{DeletionTaskId: &task})
		switch {
		case hasCode(err, codeNoSuchEntity):
			// A new task may not be visible yet. Only the role's absence proves anything.
			if _, err := c.reread(ctx, r); errors.Is(err, errGone) {
				return nil, err
			}
		case err != nil:
			return nil, err
		case out.Status == types.DeletionTaskStatusTypeFailed:
			return cmp.Or(out.Reason, &types.DeletionTaskFailureReasonType{}), nil
		case out.Status == types.DeletionTaskStatusTypeSucceeded:
			return nil, nil
		}
		return nil, callError{action, deletionTask}
	})
}

// refusal words IAM's refusal to delete a role. Any part of it may be missing.
func refusal(failure *types.DeletionTaskFailureReasonType) error {
	var users []string
	for _, usage := range failure.RoleUsageList {
		users = append(users, fmt.Sprintf("%s in %s", strings.Join(usage.Resources, ", "), aws.ToString(usage.Region)))
	}
	return fmt.Errorf("IAM refused: remove what uses the role and retry, or turn DeleteOnRemoval off to keep it. Used by: %s. AWS said: %s",
		cmp.Or(strings.Join(users, "; "), "not stated"), cmp.Or(aws.ToString(failure.Reason), "nothing"))
}
