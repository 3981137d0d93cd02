package ensure

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// claimPrefix starts the key of every claim tag. Deployed stacks depend on it.
const claimPrefix = "ensure-slr:claim:"

// creatorClaimsWithin is how old a role gets before its lack of claims shows
// that somebody else made it: a role cannot be created with tags.
const creatorClaimsWithin = 15 * time.Second

// Claim is one resource's hold on a role. The role is deleted when its last
// claim is released.
type Claim struct {
	StackID, LogicalID string
}

// key is a hash because a stack's ARN overruns the 128 characters of a tag key.
func (c Claim) key() string {
	sum := sha256.Sum256([]byte(c.StackID + "\n" + c.LogicalID))
	return fmt.Sprintf("%s%x", claimPrefix, sum[:16])
}

// value tells a reader who holds the claim. Nothing depends on it.
func (c Claim) value() string {
	const maxLength = 256
	value := c.LogicalID + " in " + c.StackID
	return value[:min(len(value), maxLength)]
}

func (c Claim) heldOn(r Role) bool {
	return slices.Contains(r.tagKeys, c.key())
}

func (c Claim) sharedOn(r Role) bool {
	return slices.ContainsFunc(r.tagKeys, func(key string) bool {
		return strings.HasPrefix(key, claimPrefix) && key != c.key()
	})
}

// Claim claims a role that this client created or that already bears a claim.
// It leaves alone a role that somebody else made.
func (c *Client) Claim(ctx context.Context, r Role, claim Claim) (err error) {
	if claim.heldOn(r) {
		return nil
	}
	if !r.Created && !claim.sharedOn(r) && r.minAge < creatorClaimsWithin {
		// The winner of a race to create the role may be about to claim it.
		if err := c.Wait(ctx, creatorClaimsWithin, r); err != nil {
			return err
		}
		if r, err = c.read(ctx, r.Name); err != nil {
			return fmt.Errorf("looking for claims: %w", err)
		}
	}
	if !r.Created && !claim.sharedOn(r) {
		c.Log.WarnContext(ctx, "role not claimed: it was not made with DeleteOnRemoval, so it will be kept", "role", r.Name)
		return nil
	}
	if err := c.tag(ctx, r.Name, claim); err != nil {
		return err
	}
	// Until the claim can be read, another holder takes its own for the last.
	_, err = c.readUntil(ctx, r.Name, "its claim tag to appear", claim.heldOn)
	return err
}

// Unclaim drops the claim, if it is held, and keeps the role.
func (c *Client) Unclaim(ctx context.Context, r Role, claim Claim) error {
	if !claim.heldOn(r) {
		return nil
	}
	err := c.call(ctx, "UntagRole", func(ctx context.Context) error {
		_, err := c.IAM.UntagRole(ctx, &iam.UntagRoleInput{RoleName: &r.Name, TagKeys: []string{claim.key()}}, noSDKRetries)
		return err
	})
	if err != nil && !is(err, codeNoSuchEntity) {
		return fmt.Errorf("dropping the claim on role %s: %w", r.Name, err)
	}
	return nil
}

// Release drops the claim, and deletes the role if that claim was the last. If
// the role cannot be deleted, the claim is kept so that a retry works.
func (c *Client) Release(ctx context.Context, name string, claim Claim) error {
	if err := c.release(ctx, name, claim); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

func (c *Client) release(ctx context.Context, name string, claim Claim) error {
	r, err := c.read(ctx, name)
	if err != nil || !claim.heldOn(r) {
		return err
	}
	if claim.sharedOn(r) {
		if err := c.Unclaim(ctx, r, claim); err != nil {
			return err
		}
		// Two holders that leave at once each saw the other's claim. Look again, so
		// that one of them deletes the role.
		if r, err = c.read(ctx, name); err != nil || claim.sharedOn(r) {
			return err
		}
		if err := c.tag(ctx, name, claim); err != nil {
			return err
		}
	}
	return c.delete(ctx, name)
}

func (c *Client) tag(ctx context.Context, name string, claim Claim) error {
	err := c.call(ctx, "TagRole", func(ctx context.Context) error {
		tags := []types.Tag{{Key: new(claim.key()), Value: new(claim.value())}}
		_, err := c.IAM.TagRole(ctx, &iam.TagRoleInput{RoleName: &name, Tags: tags}, noSDKRetries)
		return err
	})
	if is(err, codeNoSuchEntity) {
		err = ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("claiming role %s: %w", name, err)
	}
	return nil
}
