package ensure

import (
	"context"
	"fmt"
	"time"
)

// Remaining returns how long it is until every role is age old. That is never
// more than age.
func Remaining(age time.Duration, roles ...Role) time.Duration {
	var remaining time.Duration
	for _, r := range roles {
		remaining = max(remaining, age-r.minAge-time.Since(r.readAt))
	}
	return remaining
}

// Wait returns once every role is age old, whoever created it.
func (c *Client) Wait(ctx context.Context, age time.Duration, roles ...Role) error {
	remaining := Remaining(age, roles...)
	if remaining == 0 {
		return nil
	}
	c.Log.InfoContext(ctx, "waiting for IAM to propagate", "seconds", remaining.Round(time.Second).Seconds())
	if !sleep(ctx, remaining) {
		return fmt.Errorf("%w waiting for propagation: a new role exists, but is not yet %.0f s old", stopError{ctxErr: ctx.Err()}, age.Seconds())
	}
	return nil
}
