package ensure

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// Describe sets the role's description, unless it already has that one.
func (c *Client) Describe(ctx context.Context, r Role, description string) error {
	described := func(r Role) bool { return r.description == description }
	if described(r) {
		return nil
	}
	err := c.retry(ctx, func() error {
		_, err := send(ctx, "UpdateRole", c.IAM.UpdateRole, &iam.UpdateRoleInput{RoleName: &r.Name, Description: &description})
		return err
	})
	if err != nil {
		return fmt.Errorf("changing the description of role %s: %w", r.Name, err)
	}

	// A rollback that still read the old description would not restore it.
	ctx, cancel := context.WithTimeout(ctx, usualLag)
	defer cancel()
	_, _ = c.await(ctx, r, "its description to change", described) // Another stack may have changed it again.
	return nil
}
