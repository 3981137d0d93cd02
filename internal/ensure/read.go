package ensure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// usualLag is how long to look for a write that may never show, because another
// stack can undo it.
const usualLag = 15 * time.Second

// Find reads the role by the catalogue's name. It returns [ErrNotFound] if
// there is no such role, or no such name.
func (c *Client) Find(ctx context.Context, spec role.Spec) (Role, error) {
	return findWith(ctx, spec, c.read)
}

func findWith(ctx context.Context, spec role.Spec, read func(ctx context.Context, name string) (Role, error)) (Role, error) {
	name, ok := spec.Name()
	if !ok {
		return Role{}, errNameUnknown
	}
	r, err := read(ctx, name)
	if err == nil && !spec.HasPath(r.Path) {
		return Role{}, errNameUnknown
	}
	return r, err
}

// read returns the role of that name, or [ErrNotFound].
func (c *Client) read(ctx context.Context, name string) (Role, error) {
	r, err := retryFor(ctx, c, func() (Role, error) { return c.getRole(ctx, name) })
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Role{}, fmt.Errorf("reading role %s: %w", name, err)
	}
	return r, err
}

// await reads a role until it shows a change, since IAM's reads lag behind its
// writes. It returns [errGone] if the role goes, or another takes its name.
func (c *Client) await(ctx context.Context, r Role, change notYet, shows func(Role) bool) (Role, error) {
	err := c.retry(ctx, func() error {
		latest, err := c.reread(ctx, r)
		if err != nil {
			return err
		}
		r = latest
		if !shows(r) {
			return callError{"GetRole", change}
		}
		return nil
	})
	if err != nil {
		return r, fmt.Errorf("reading role %s: %w", r.Name, err)
	}
	return r, nil
}

// reread reads a role once more. It returns [errGone] unless the role still has the same ID.
func (c *Client) reread(ctx context.Context, r Role) (Role, error) {
	latest, err := c.getRole(ctx, r.Name)
	switch {
	case errors.Is(err, ErrNotFound):
		return Role{}, errGone
	case err != nil:
		return Role{}, err
	case latest.ID != r.ID:
		return Role{}, errGone
	}
	latest.Created = r.Created
	return latest, nil
}
