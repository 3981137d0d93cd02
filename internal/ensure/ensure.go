// Package ensure finds, creates, waits for and releases service-linked roles.
package ensure

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// IAM has no error code for a role that exists: InvalidInput also covers a
// refused suffix. Only this message means "exists", and it carries the name.
var takenMessage = regexp.MustCompile(`(\S+) has been taken in this account`)

// Ensure returns the role once it exists and can be read. It sets the
// description only on a role that it creates.
func (c *Client) Ensure(ctx context.Context, spec role.Spec, description string) (Role, error) {
	r, err := c.findOrCreate(ctx, spec, description)
	if err != nil {
		return Role{}, err
	}
	return c.confirm(ctx, spec, r)
}

// Find reads the role by the catalogue's name. It returns [ErrNotFound] if
// there is no such role, or no such name.
func (c *Client) Find(ctx context.Context, spec role.Spec) (Role, error) {
	name, ok := spec.Name()
	if !ok {
		return Role{}, ErrNotFound
	}
	r, err := c.read(ctx, name)
	if err == nil && !spec.HasPath(r.Path) {
		return Role{}, ErrNotFound
	}
	return r, err
}

// findOrCreate reads first, so that an existing role needs no permission to
// create. Of a role that it did not find, it returns only Name and Created.
func (c *Client) findOrCreate(ctx context.Context, spec role.Spec, description string) (Role, error) {
	if r, err := c.Find(ctx, spec); !errors.Is(err, ErrNotFound) {
		return r, err
	}

	var r Role
	err := c.call(ctx, "CreateServiceLinkedRole", func(ctx context.Context) error {
		out, err := c.IAM.CreateServiceLinkedRole(ctx, &iam.CreateServiceLinkedRoleInput{
			AWSServiceName: &spec.Service,
			CustomSuffix:   optional(spec.Suffix),
			Description:    optional(description),
		}, noSDKRetries)
		if err != nil {
			return err
		}
		if out.Role == nil || out.Role.RoleName == nil {
			return errIncomplete
		}
		r = Role{Name: *out.Role.RoleName, Created: true}
		return nil
	})
	if m := takenMessage.FindStringSubmatch(message(err, codeInvalidInput)); m != nil {
		return Role{Name: m[1]}, nil
	}
	if err != nil {
		return Role{}, fmt.Errorf("creating the role for %s: %w", spec, explainCreate(spec, err))
	}
	return r, nil
}

// confirm waits until a role known only by name can be read.
func (c *Client) confirm(ctx context.Context, spec role.Spec, r Role) (Role, error) {
	if r.ID == "" {
		read, err := c.readUntil(ctx, r.Name, "it to become readable", func(Role) bool { return true })
		if err != nil {
			return Role{}, err
		}
		if !r.Created && !spec.HasPath(read.Path) {
			return Role{}, fmt.Errorf("the name %s is taken by a role under %s, which does not belong to %s: "+
				"delete that role, or use another suffix", read.Name, read.Path, spec.Service)
		}
		read.Created = r.Created
		r = read
	}

	outcome := "adopted"
	if r.Created {
		outcome = "created"
	}
	c.Log.InfoContext(ctx, "role ensured", "service", spec.Service, "role", r.Name, "outcome", outcome)
	return r, nil
}

// Describe sets the role's description, unless it already has that one.
func (c *Client) Describe(ctx context.Context, r Role, description string) error {
	if r.description == description {
		return nil
	}
	err := c.call(ctx, "UpdateRole", func(ctx context.Context) error {
		_, err := c.IAM.UpdateRole(ctx, &iam.UpdateRoleInput{RoleName: &r.Name, Description: &description}, noSDKRetries)
		return err
	})
	if err != nil {
		return fmt.Errorf("changing the description of role %s: %w", r.Name, err)
	}
	return nil
}

// optional omits an empty field, which IAM would refuse.
func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
