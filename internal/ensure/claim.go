package ensure

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// A claim is a tag on a role, and only its own resource writes it. IAM has no
// lock, but a read that shows one write also shows the writes before it. So a
// resource writes its claim, reads until it sees it, and only then decides. Of
// two resources that race, at least one sees the other.
//
// join.go and leave.go hold the two halves. docs/resources.md tells users.

const (
	// claimPrefix starts the key of every claim. Deployed stacks depend on it. The
	// first release reads no value, so it respects a claim in any state.
	claimPrefix = "ensure-slr:claim:"
	// ownedKey says that a claimant made the role, when no claim is left to say so.
	ownedKey = "ensure-slr:owned"

	// leavingLasts is the longest that a function can run. After that, a claim that
	// is still leaving belongs to a Delete that failed, and counts as held.
	leavingLasts = 15 * time.Minute
)

// state starts a claim's value.
type state string

const (
	// held keeps the role, and says that a claimant made it.
	held state = ""
	// pending keeps the role, which somebody else may have made.
	pending state = "pending: "
	// leaving says that a claimant made the role, and may be about to delete it.
	// The time follows.
	leaving state = "leaving: "
)

// Claim is one resource's hold on a role. A role that a claimant made is deleted
// when its last claim is released.
type Claim struct {
	StackID, LogicalID string
}

// key is a hash because a stack's ARN overruns the 128 characters of a tag key.
func (c Claim) key() string {
	sum := sha256.Sum256([]byte(c.StackID + "\n" + c.LogicalID))
	return fmt.Sprintf("%s%x", claimPrefix, sum[:16])
}

// value gives the state, and tells a reader who holds the claim.
func (c Claim) value(s state) string {
	const maxLength = 256
	value := string(s) + c.LogicalID + " in " + c.StackID
	return value[:min(len(value), maxLength)]
}

func leavingAt(t time.Time) state {
	return leaving + state(t.UTC().Format(time.RFC3339Nano)) + " "
}

// leftAt returns the time in a leaving claim's value, or else zero.
func leftAt(value string) time.Time {
	rest, ok := strings.CutPrefix(value, string(leaving))
	if !ok {
		return time.Time{}
	}
	stamp, _, _ := strings.Cut(rest, " ")
	t, _ := time.Parse(time.RFC3339Nano, stamp)
	return t
}

// claims returns the keys of the role's claims in one state, sorted.
func (r Role) claims(want state) []string {
	var keys []string
	for key, value := range r.tags {
		s := held
		if strings.HasPrefix(value, string(pending)) {
			s = pending
		} else if r.iamTime.Sub(leftAt(value)) < leavingLasts {
			s = leaving
		}
		if s == want && strings.HasPrefix(key, claimPrefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (r Role) tagged(key string) bool {
	_, ok := r.tags[key]
	return ok
}

func (r Role) beingLeft() bool {
	return len(r.claims(leaving)) > 0
}

// owned reports whether the role is known to have been made by a claimant.
func (r Role) owned() bool {
	return len(r.claims(held)) > 0 || r.beingLeft() || r.tagged(ownedKey)
}

// tag returns [errGone] if there is no such role.
func (c *Client) tag(ctx context.Context, name, key, value string) error {
	err := c.retry(ctx, func() error {
		_, err := send(ctx, "TagRole", c.IAM.TagRole, &iam.TagRoleInput{RoleName: &name, Tags: []types.Tag{{Key: &key, Value: &value}}})
		return err
	})
	switch {
	case err == nil:
		return nil
	case is(err, codeNoSuchEntity):
		err = errGone
	case is(err, codeLimitExceeded):
		err = fmt.Errorf("a role takes at most 50 tags, and each resource with DeleteOnRemoval needs one: "+
			"give this resource another CustomSuffix, turn DeleteOnRemoval off, or remove a tag from the role. %s: %w", awsSaid, err)
	}
	return fmt.Errorf("tagging role %s: %w", name, err)
}

func (c *Client) untag(ctx context.Context, name string, keys ...string) error {
	err := c.retry(ctx, func() error {
		_, err := send(ctx, "UntagRole", c.IAM.UntagRole, &iam.UntagRoleInput{RoleName: &name, TagKeys: keys})
		return err
	})
	if err != nil && !is(err, codeNoSuchEntity) {
		return fmt.Errorf("dropping the claim on role %s: %w", name, err)
	}
	return nil
}
