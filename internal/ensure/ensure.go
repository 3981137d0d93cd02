// Package ensure finds, creates, waits for and releases service-linked roles.
package ensure

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// usualLag is how long a write gets to show, where it may never show at all.
const usualLag = 15 * time.Second

// IAM has no error code for a role that exists: InvalidInput also covers a
// refused suffix. Only this message means "exists", and it carries the name.
var takenMessage = regexp.MustCompile(`(\S+) has been taken in this account`)

// Want is a role to ensure.
type Want struct {
	Spec role.Spec
	// Description is set only on a role that is created.
	Description string
	// Claim, if not nil, is put on the role unless somebody else made it.
	Claim *Claim
}

// Ensure returns the role once it exists and can be read. If time runs out
// after IAM has said that the role exists, the result still has its name.
func (c *Client) Ensure(ctx context.Context, want Want) (Role, error) {
	var made string // the ID of a role that an earlier round created
	// Once a claim may have been written, a check of the right to claim would overwrite it.
	checkClaim := want.Claim != nil
	for {
		r, err := c.findOrCreate(ctx, want, checkClaim)
		if r.Created = r.Created || err == nil && r.ID == made; r.Created {
			made = r.ID
		}
		if err == nil && r.beingLeft() {
			r, err = c.await(ctx, r, othersToLeave, func(r Role) bool { return !r.beingLeft() })
		}
		if err == nil && want.Claim != nil {
			r, err = c.join(ctx, r, *want.Claim)
			checkClaim = false
		}

		if err == nil {
			c.Log.InfoContext(ctx, "role ensured", "service", want.Spec.Service, "role", r.Name, "outcome", r.outcome())
		}
		if !errors.Is(err, errGone) {
			return r, err
		}
		// The role was deleted meanwhile, or IAM's reads disagree. Start again.
		if !sleep(ctx, time.Second) {
			return Role{}, fmt.Errorf("ensuring role %s: %w: IAM has not settled whether it exists", r.Name, stopError{ctxErr: ctx.Err()})
		}
	}
}

// Find reads the role by the catalogue's name. It returns [ErrNotFound] if
// there is no such role, or no such name.
func (c *Client) Find(ctx context.Context, spec role.Spec) (Role, error) {
	return find(ctx, spec, c.read)
}

func find(ctx context.Context, spec role.Spec, read func(context.Context, string) (Role, error)) (Role, error) {
	name, ok := spec.Name()
	if !ok {
		return Role{}, errMisnamed
	}
	r, err := read(ctx, name)
	if err == nil && !spec.HasPath(r.Path) {
		return Role{}, errMisnamed
	}
	return r, err
}

// findOrCreate reads first, so that an existing role needs no permission to create.
func (c *Client) findOrCreate(ctx context.Context, want Want, checkClaim bool) (Role, error) {
	r, err := c.Find(ctx, want.Spec)
	if !errors.Is(err, ErrNotFound) {
		return r, err
	}
	if checkClaim {
		if err := c.checkMayClaim(ctx, want, !errors.Is(err, errMisnamed)); err != nil {
			return Role{}, err
		}
	}

	err = c.retry(ctx, func() (err error) {
		r, err = c.create(ctx, want)
		if _, again := c.passing(err); again {
			// In a crowd, few creates get through, and one is enough for all.
			if found, err := find(ctx, want.Spec, c.get); err == nil {
				r = found
				return nil
			}
		}
		return err
	})
	switch {
	case err != nil:
		return Role{}, fmt.Errorf("creating the role for %s: %w", want.Spec, explainCreate(want.Spec, err))
	case r.readAt.IsZero():
		return c.confirm(ctx, want.Spec, r)
	}
	return r, nil
}

// create is one try. Of a role that exists already, it learns only the name.
func (c *Client) create(ctx context.Context, want Want) (Role, error) {
	const action = "CreateServiceLinkedRole"
	out, err := send(ctx, action, c.IAM.CreateServiceLinkedRole, &iam.CreateServiceLinkedRoleInput{
		AWSServiceName: &want.Spec.Service,
		CustomSuffix:   optional(want.Spec.Suffix),
		Description:    optional(want.Description),
	})
	if m := takenMessage.FindStringSubmatch(message(err, codeInvalidInput)); m != nil {
		return Role{Name: m[1]}, nil
	}
	if err != nil {
		return Role{}, err
	}
	if out.Role == nil || out.Role.RoleName == nil || out.Role.RoleId == nil {
		return Role{}, callError{action, errIncomplete}
	}
	return Role{Name: *out.Role.RoleName, ID: *out.Role.RoleId, Created: true}, nil
}

// confirm waits until the role that create returned can be read.
func (c *Client) confirm(ctx context.Context, spec role.Spec, r Role) (Role, error) {
	var firstMiss time.Time
	err := c.retry(ctx, func() error {
		got, err := c.get(ctx, r.Name)
		switch {
		case err == nil && (!r.Created || got.ID == r.ID): // A deleted role of that name may still show.
			got.Created = r.Created
			r = got
			return nil
		case err != nil && !errors.Is(err, ErrNotFound):
			return err
		case firstMiss.IsZero():
			firstMiss = time.Now()
		case !r.Created && time.Since(firstMiss) > usualLag:
			return errGone
		}
		return callError{"GetRole", notYet("it to become readable")}
	})
	if err != nil {
		return r, fmt.Errorf("reading role %s, which exists: %w", r.Name, err)
	}
	if !r.Created && !spec.HasPath(r.Path) {
		return Role{}, fmt.Errorf("the name %s is taken by a role under %s, which does not belong to %s: "+
			"delete that role, or use another suffix", r.Name, r.Path, spec.Service)
	}
	return r, nil
}

// optional omits an empty field, which IAM would refuse.
func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
