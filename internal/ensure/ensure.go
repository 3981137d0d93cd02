// Package ensure finds, creates, waits for and releases service-linked roles.
// Start with this file, which holds the whole upsert.
package ensure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// Want is a role to ensure.
type Want struct {
	Spec role.Spec
	// Description is set only on a role that is created.
	Description string

	// beforeCreate, if set, can stop the creation of a missing role. It is given the error of Find.
	beforeCreate func(notFound error) error
}

// Ensure returns the role once it exists and can be read. If time runs out
// after IAM has said that the role exists, the result still has its name.
func (c *Client) Ensure(ctx context.Context, want Want) (Role, error) {
	for {
		r, err := c.upsert(ctx, want)
		if err == nil {
			r, err = c.awaitLeavingClaims(ctx, r)
		}
		if err == nil {
			c.Log.InfoContext(ctx, "role ensured", "service", want.Spec.Service, "role", r.Name, "outcome", r.outcome())
		}
		if !errors.Is(err, errGone) {
			return r, err
		}
		if err := pauseToStartAgain(ctx, r); err != nil {
			return Role{}, err
		}
	}
}

// upsert reads first, so that an existing role needs no permission to create.
func (c *Client) upsert(ctx context.Context, want Want) (Role, error) {
	r, err := c.Find(ctx, want.Spec)
	if !errors.Is(err, ErrNotFound) {
		return r, err
	}
	if want.beforeCreate != nil {
		if err := want.beforeCreate(err); err != nil {
			return Role{}, err
		}
	}
	r, err = c.create(ctx, want)
	if err != nil {
		return Role{}, fmt.Errorf("creating the role for %s: %w", want.Spec, explainCreate(want.Spec, err))
	}
	if r.wasRead() {
		return r, nil
	}
	return c.confirm(ctx, want.Spec, r)
}

// create returns once the role exists, whoever made it.
func (c *Client) create(ctx context.Context, want Want) (Role, error) {
	return retryFor(ctx, c, func() (Role, error) {
		r, err := c.createRole(ctx, want)
		if c.shouldRetry(err) {
			// When many stacks create one role, IAM throttles most of them. One may have got through.
			if found, err := findWith(ctx, want.Spec, c.getRole); err == nil {
				return found, nil
			}
		}
		return r, err
	})
}

// confirm waits until the role that create returned can be read.
func (c *Client) confirm(ctx context.Context, spec role.Spec, r Role) (Role, error) {
	var firstMiss time.Time
	got, err := retryFor(ctx, c, func() (Role, error) {
		got, err := c.getRole(ctx, r.Name)
		switch {
		case err == nil && (!r.Created || got.ID == r.ID): // A deleted role of that name may still show.
			return got, nil
		case err != nil && !errors.Is(err, ErrNotFound):
			return Role{}, err
		case firstMiss.IsZero():
			firstMiss = time.Now()
		case !r.Created && time.Since(firstMiss) > usualLag:
			return Role{}, errGone
		}
		return Role{}, callError{"GetRole", notYet("it to become readable")}
	})
	if err != nil {
		return r, fmt.Errorf("reading role %s, which exists: %w", r.Name, err)
	}
	if !r.Created && !spec.HasPath(got.Path) {
		return Role{}, fmt.Errorf("the name %s is taken by a role under %s, which does not belong to %s: "+
			"delete that role, or use another suffix", got.Name, got.Path, spec.Service)
	}
	got.Created = r.Created
	return got, nil
}

// pauseToStartAgain follows [errGone]: the role was deleted meanwhile, or IAM's reads disagree.
func pauseToStartAgain(ctx context.Context, r Role) error {
	if !sleep(ctx, time.Second) {
		return fmt.Errorf("ensuring role %s: %w: IAM has not settled whether it exists", r.Name, stopError{ctxErr: ctx.Err()})
	}
	return nil
}
