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

var (
	errMayBeDeleting = errors.New("IAM may still delete it")
	errClaimedAgain  = errors.New("another resource has claimed it meanwhile")
)

// delete deletes a role whose claim with this key is leaving, and follows IAM's
// task to its end. If that end is not known, the error is [errMayBeDeleting].
func (c *Client) delete(ctx context.Context, r Role, key string) error {
	task, mayRun, err := c.startDeletion(ctx, r, key)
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
func (c *Client) startDeletion(ctx context.Context, r Role, key string) (task string, mayRun bool, err error) {
	tried := false
	var lostAt time.Time // when the answer to a try was last lost
	task, err = retryFor(ctx, c, func() (string, error) {
		if tried {
			if err := c.checkMayDeleteAgain(ctx, r, key, lostAt); err != nil {
				return "", err
			}
		}
		tried = true
		task, err := c.deleteRole(ctx, r.Name)
		if mayHaveRun(err) {
			lostAt = time.Now()
		}
		return task, err
	})
	return task, err == nil || !lostAt.IsZero(), err
}

// checkMayDeleteAgain reads the role before another try. By now its name may
// belong to a new role, or another resource may have claimed it.
func (c *Client) checkMayDeleteAgain(ctx context.Context, r Role, key string, lostAt time.Time) error {
	latest, err := c.reread(ctx, r)
	switch {
	case err != nil:
		return err
	case !latest.hasTag(key): // A second run of this request has handed the role over.
		return errClaimedAgain
	case !latest.showsLeaving(key, leftAt(r.tags[key])):
		return callError{"GetRole", claimsToSettle}
	case latest.hasClaim(held):
		return errClaimedAgain
	// If a lost try may be running, a pending claim cannot be given the role. Its
	// resource waits for the deletion, and then creates the role again.
	case latest.hasClaim(pending) && lostAt.IsZero():
		return errClaimedAgain
	case !latest.isFirstToLeave(key):
		return callError{"GetRole", claimsToSettle}
	case time.Since(lostAt) < resendAfter:
		return callError{"DeleteServiceLinkedRole", deletionTask}
	}
	return nil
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
