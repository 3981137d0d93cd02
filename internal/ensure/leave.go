package ensure

import (
	"context"
	"errors"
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
	if !r.tagged(key) {
		return nil
	}
	if !r.owned() {
		return c.untag(ctx, r.Name, key)
	}

	// Other stacks wait while a claim is leaving, so time is kept to take that back.
	work := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		work, cancel = context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/10))
		defer cancel()
	}

	r, err := c.announce(work, r, claim, deleteIfLast)
	switch {
	case errors.Is(err, errGone):
		// The announcement may have reached a new role of the same name.
		return c.untag(ctx, r.Name, key)
	case err != nil:
	case r.wanted():
		err = c.handOver(work, r, key)
	case deleteIfLast:
		err = c.delete(work, r)
	default:
		err = c.untag(work, r.Name, key, ownedKey)
	}
	if err != nil && !errors.Is(err, errMayBeDeleting) {
		c.stay(ctx, r, claim)
	}
	return err
}

// wanted reports whether any claimant means to keep the role.
func (r Role) wanted() bool {
	return len(r.claims(held))+len(r.claims(pending)) > 0
}

// announce marks a claim as leaving, and returns a read that shows the mark. IAM
// deletes by name, so a second, late deletion could hit a new role. Of several
// that leave together, all but the first by key therefore wait.
func (c *Client) announce(ctx context.Context, r Role, claim Claim, mayDelete bool) (Role, error) {
	key, now := claim.key(), r.now()
	if err := c.tag(ctx, r.Name, key, claim.value(leavingAt(now))); err != nil {
		return r, err
	}
	return c.await(ctx, r, "its claims to settle", func(r Role) bool {
		shown := !leftAt(r.tags[key]).Before(now)
		return shown && (!mayDelete || r.wanted() || r.claims(leaving)[0] == key)
	})
}

// handOver leaves the role to the other claimants. If none of them knows that a
// claimant made it, a tag tells them.
func (c *Client) handOver(ctx context.Context, r Role, key string) error {
	if len(r.claims(held)) == 0 {
		err := c.tag(ctx, r.Name, ownedKey, "This role is deleted with its last claim.")
		// With no room for the tag, the role is kept.
		if err != nil && !errors.Is(err, errGone) && !is(err, codeLimitExceeded) {
			return err
		}
	}
	return c.untag(ctx, r.Name, key)
}

// stay takes back an announcement, if the role is still the same one.
func (c *Client) stay(ctx context.Context, r Role, claim Claim) {
	err := c.retry(ctx, func() error {
		_, err := c.reread(ctx, r)
		return err
	})
	if err == nil {
		err = c.tag(ctx, r.Name, claim.key(), claim.value(held))
	}
	if err != nil && !errors.Is(err, errGone) {
		c.Log.WarnContext(ctx, "the claim may still be marked as leaving", "role", r.Name, "error", err)
	}
}
