package ensure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// Role is a service-linked role as IAM reported it.
type Role struct {
	Name, ID, ARN, Path string
	// Created is true if this client surely made the role.
	Created bool

	description string
	tags        map[string]string
	readAt      time.Time     // by the local clock
	iamTime     time.Time     // readAt, by IAM's clock
	minAge      time.Duration // the least that its age can have been at readAt
}

// now returns the time by IAM's clock, which every stack shares.
func (r Role) now() time.Time {
	return r.iamTime.Add(time.Since(r.readAt))
}

// read returns the role of that name, or [ErrNotFound].
func (c *Client) read(ctx context.Context, name string) (r Role, err error) {
	err = c.retry(ctx, func() (err error) {
		r, err = c.get(ctx, name)
		return err
	})
	if err != nil && !errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("reading role %s: %w", name, err)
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
		if r = latest; !shows(r) {
			return callError{"GetRole", change}
		}
		return nil
	})
	if err != nil {
		err = fmt.Errorf("reading role %s: %w", r.Name, err)
	}
	return r, err
}

// reread is one read of the very same role, or else [errGone].
func (c *Client) reread(ctx context.Context, r Role) (Role, error) {
	latest, err := c.get(ctx, r.Name)
	if errors.Is(err, ErrNotFound) || err == nil && latest.ID != r.ID {
		return Role{}, errGone
	}
	latest.Created = r.Created
	return latest, err
}

// get is one read.
func (c *Client) get(ctx context.Context, name string) (Role, error) {
	out, err := send(ctx, "GetRole", c.IAM.GetRole, &iam.GetRoleInput{RoleName: &name})
	if is(err, codeNoSuchEntity) {
		return Role{}, ErrNotFound
	}
	if err != nil {
		return Role{}, err
	}
	got := out.Role
	if got == nil || got.RoleName == nil || got.RoleId == nil || got.Arn == nil || got.Path == nil || got.CreateDate == nil {
		return Role{}, callError{"GetRole", errIncomplete}
	}

	r := Role{
		Name:        *got.RoleName,
		ID:          *got.RoleId,
		ARN:         *got.Arn,
		Path:        *got.Path,
		description: aws.ToString(got.Description),
		tags:        map[string]string{},
		readAt:      time.Now(),
	}
	for _, tag := range got.Tags {
		r.tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}

	// Age is measured on IAM's clock alone, so that ours may be wrong.
	var ok bool
	if r.iamTime, ok = awsmiddleware.GetServerTime(out.ResultMetadata); !ok {
		r.iamTime = r.readAt
	}
	// CreateDate is rounded down to the second.
	r.minAge = max(r.iamTime.Sub(*got.CreateDate)-time.Second, 0)
	return r, nil
}

func (r Role) outcome() string {
	if r.Created {
		return "created"
	}
	return "adopted"
}
