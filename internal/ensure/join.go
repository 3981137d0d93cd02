package ensure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// creatorClaimsWithin is how old a role gets before its lack of claims shows
// that somebody else made it. A role cannot be created with tags, and a
// throttled creator may need all its time to add one.
var creatorClaimsWithin = contract.WorkBudget(1) + time.Minute

const othersToLeave notYet = "a resource with DeleteOnRemoval to finish deleting or leaving it: deploy again in 15 minutes"

// join puts a claim on a role, and returns once no other resource can delete it.
func (c *Client) join(ctx context.Context, r Role, claim Claim) (_ Role, err error) {
	if slices.Contains(r.claims(held), claim.key()) {
		return r, nil
	}
	if !r.Created {
		if !r.owned() && r.minAge >= creatorClaimsWithin {
			c.Log.WarnContext(ctx, "role not claimed: it was not made with DeleteOnRemoval, so it will be kept", "role", r.Name)
			return r, nil
		}
		if r, err = c.claimAs(ctx, r, claim, pending); err != nil {
			return r, err
		}
		// A resource that is leaving may not have seen this claim. And the winner of a
		// race to create the role may be about to claim it.
		first := r
		settled := func(r Role) bool {
			return r.tagged(claim.key()) && !r.beingLeft() && (r.owned() || Remaining(usualLag, first) == 0)
		}
		if !settled(r) {
			if r, err = c.await(ctx, r, othersToLeave, settled); err != nil {
				return r, err
			}
		}
		if !r.owned() {
			c.Log.WarnContext(ctx, "claim left pending: the role will be kept unless its creator claims it too", "role", r.Name)
			return r, nil
		}
	}
	return c.claimAs(ctx, r, claim, held)
}

// claimAs writes a claim, and returns a read that shows it. A duplicate of this
// request may have taken it further.
func (c *Client) claimAs(ctx context.Context, r Role, claim Claim, s state) (Role, error) {
	if err := c.tag(ctx, r.Name, claim.key(), claim.value(s)); err != nil {
		return r, err
	}
	// A later request that still read "pending" would write that over "held". But a
	// duplicate may have done just that, so this part of the wait has an end.
	written := time.Now()
	return c.await(ctx, r, "its claim tag to appear", func(r Role) bool {
		stale := s == held && slices.Contains(r.claims(pending), claim.key()) && time.Since(written) < usualLag
		return r.tagged(claim.key()) && !stale
	})
}

// checkMayClaim fails if the role that is about to be created could not be
// claimed, for then no later deploy could claim it. IAM checks the permission to
// tag before it finds that a role is missing. If the role has just been made
// after all, the tag is the one that join would write.
func (c *Client) checkMayClaim(ctx context.Context, want Want, nameIsFree bool) error {
	name, _ := want.Spec.Name()
	if !nameIsFree {
		name = role.NamePrefix + "EnsureSlr_PermissionCheck"
	}
	if err := c.tag(ctx, name, want.Claim.key(), want.Claim.value(pending)); err != nil && !errors.Is(err, errGone) {
		return fmt.Errorf("the role for %s was not created, because it could not be claimed: %w", want.Spec, err)
	}
	return nil
}
