package ensure

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Release drops the claim, and deletes the role if that claim was the last. If
// the role cannot be deleted, the claim is kept so that a retry works.
func (c *Client) Release(ctx context.Context, name string, claim Claim) error {
	r, err := c.read(ctx, name)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return c.leave(ctx, r, claim, true)
}

// Unclaim drops the claim, if there is one, and keeps the role.
func (c *Client) Unclaim(ctx context.Context, r Role, claim Claim) error {
	return c.leave(ctx, r, claim, false)
}

func (c *Client) leave(ctx context.Context, r Role, claim Claim, deleteIfLast bool) error {
	key := claim.key()
	if !r.hasTag(key) {
		return nil
	}
	if !r.owned() {
		return c.untag(ctx, r.Name, key)
	}

	// Other stacks wait while a claim is leaving. So a tenth of the time is kept for
	// restoring the claim after a failure.
	work := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		work, cancel = context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/10))
		defer cancel()
	}

	r, err := c.markLeaving(work, r, claim, deleteIfLast)
	if errors.Is(err, errGone) {
		// The mark may have reached a new role of the same name.
		return c.untag(ctx, r.Name, key)
	}
	if err == nil {
		err = c.finishLeaving(work, r, key, deleteIfLast)
	}
	if err != nil && !errors.Is(err, errMayBeDeleting) {
		c.restoreClaim(ctx, r, claim)
	}
	return err
}

// markLeaving marks a claim as leaving, and returns a read that shows the mark.
func (c *Client) markLeaving(ctx context.Context, r Role, claim Claim, deleteIfLast bool) (Role, error) {
	key := claim.key()
	now := r.now()
	if err := c.tag(ctx, r.Name, key, claim.value(leavingAt(now))); err != nil {
		return r, err
	}
	return c.await(ctx, r, claimsToSettle, func(r Role) bool {
		if !r.showsLeaving(key, now) {
			return false
		}
		return !deleteIfLast || r.wanted() || r.isFirstToLeave(key)
	})
}

const claimsToSettle notYet = "its claims to settle"

// showsLeaving reports whether this read is recent enough to show a mark that was made at a given time.
func (r Role) showsLeaving(key string, since time.Time) bool {
	return !leftAt(r.tags[key]).Before(since)
}

// isFirstToLeave picks the one resource that deletes the role, of several that
// leave together. IAM deletes by name, so a second, late deletion could hit a new role.
func (r Role) isFirstToLeave(key string) bool {
	return slices.Index(r.claims(leaving), key) == 0
}

// finishLeaving removes a claim that is marked as leaving, and the role if it should go too.
func (c *Client) finishLeaving(ctx context.Context, r Role, key string, deleteIfLast bool) error {
	if r.wanted() {
		return c.handOver(ctx, r, key)
	}
	if !deleteIfLast {
		return c.untag(ctx, r.Name, key, ownedKey)
	}
	err := c.delete(ctx, r, key)
	if errors.Is(err, errClaimedAgain) && !errors.Is(err, errMayBeDeleting) {
		return c.handOver(ctx, r, key)
	}
	return err
}

// handOver leaves the role to the other claims. If they are all pending, a tag
// records that the role was made with a claim.
func (c *Client) handOver(ctx context.Context, r Role, key string) error {
	if !r.hasClaim(held) {
		err := c.tag(ctx, r.Name, ownedKey, "This role is deleted with its last claim.")
		// With no room for the tag, the role is kept.
		if err != nil && !errors.Is(err, errGone) && !hasCode(err, codeLimitExceeded) {
			return err
		}
	}
	return c.untag(ctx, r.Name, key)
}

// restoreClaim turns a leaving claim back into a held one, if the role is still the same.
func (c *Client) restoreClaim(ctx context.Context, r Role, claim Claim) {
	_, err := retryFor(ctx, c, func() (Role, error) { return c.reread(ctx, r) })
	if err == nil {
		err = c.tag(ctx, r.Name, claim.key(), claim.value(held))
	}
	if err != nil && !errors.Is(err, errGone) {
		c.Log.WarnContext(ctx, "the claim may still be marked as leaving", "role", r.Name, "error", err)
	}
}
