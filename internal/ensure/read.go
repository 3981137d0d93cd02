package ensure

import (
	"context"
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
	tagKeys     []string
	readAt      time.Time     // by the local clock
	minAge      time.Duration // the least that its age can have been at readAt
}

// read returns the role of that name, or [ErrNotFound].
func (c *Client) read(ctx context.Context, name string) (r Role, err error) {
	err = c.call(ctx, "GetRole", func(ctx context.Context) (err error) {
		r, err = c.get(ctx, name)
		return err
	})
	if is(err, codeNoSuchEntity) {
		return Role{}, ErrNotFound
	}
	if err != nil {
		return Role{}, fmt.Errorf("reading role %s: %w", name, err)
	}
	return r, nil
}

// readUntil reads a role until it shows a change, since IAM's reads lag behind
// its writes.
func (c *Client) readUntil(ctx context.Context, name, change string, shows func(Role) bool) (r Role, err error) {
	err = c.call(ctx, "GetRole", func(ctx context.Context) (err error) {
		r, err = c.get(ctx, name)
		if is(err, codeNoSuchEntity) || err == nil && !shows(r) {
			return fmt.Errorf("still waiting for %s", change)
		}
		return err
	})
	if err != nil {
		return Role{}, fmt.Errorf("reading role %s: %w", name, err)
	}
	return r, nil
}

func (c *Client) get(ctx context.Context, name string) (Role, error) {
	out, err := c.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &name}, noSDKRetries)
	if err != nil {
		return Role{}, err
	}
	got := out.Role
	if got == nil || got.RoleName == nil || got.RoleId == nil || got.Arn == nil || got.Path == nil || got.CreateDate == nil {
		return Role{}, errIncomplete
	}

	r := Role{
		Name:        *got.RoleName,
		ID:          *got.RoleId,
		ARN:         *got.Arn,
		Path:        *got.Path,
		description: aws.ToString(got.Description),
		readAt:      time.Now(),
	}
	for _, tag := range got.Tags {
		r.tagKeys = append(r.tagKeys, aws.ToString(tag.Key))
	}

	// Age is measured on IAM's clock alone, so that ours may be wrong.
	now, ok := awsmiddleware.GetServerTime(out.ResultMetadata)
	if !ok {
		now = r.readAt
	}
	// CreateDate is rounded down to the second.
	r.minAge = max(now.Sub(*got.CreateDate)-time.Second, 0)
	return r, nil
}
