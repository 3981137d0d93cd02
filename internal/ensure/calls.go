package ensure

import (
	"context"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// Each function in this file makes one call to IAM, and does not retry it.

const callTimeout = 5 * time.Second

// IAM has no error code for a role that exists: InvalidInput also covers a
// refused suffix. Only this message means "exists", and it carries the name.
var takenMessage = regexp.MustCompile(`(\S+) has been taken in this account`)

// send makes a call. Its error is a [callError].
func send[In, Out any](ctx context.Context, action string, call func(context.Context, In, ...func(*iam.Options)) (Out, error), in In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	out, err := call(ctx, in, func(o *iam.Options) {
		// The SDK's own retrying stops after three tries.
		o.Retryer = aws.NopRetryer{}
		o.RetryMaxAttempts = 0
	})
	if err != nil {
		return out, callError{action, err}
	}
	return out, nil
}

// getRole returns [ErrNotFound] if there is no such role.
func (c *Client) getRole(ctx context.Context, name string) (Role, error) {
	const action = "GetRole"
	out, err := send(ctx, action, c.IAM.GetRole, &iam.GetRoleInput{RoleName: &name})
	if hasCode(err, codeNoSuchEntity) {
		return Role{}, ErrNotFound
	}
	if err != nil {
		return Role{}, err
	}
	got := out.Role
	if got == nil || got.RoleName == nil || got.RoleId == nil || got.Arn == nil || got.Path == nil || got.CreateDate == nil {
		return Role{}, callError{action, errIncomplete}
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
	r.iamTime = r.readAt
	if serverTime, ok := awsmiddleware.GetServerTime(out.ResultMetadata); ok {
		r.iamTime = serverTime
	}
	// CreateDate is rounded down to the second.
	r.minAge = max(r.iamTime.Sub(*got.CreateDate)-time.Second, 0)
	return r, nil
}

// createRole learns only the name of a role that exists already.
func (c *Client) createRole(ctx context.Context, want Want) (Role, error) {
	const action = "CreateServiceLinkedRole"
	out, err := send(ctx, action, c.IAM.CreateServiceLinkedRole, &iam.CreateServiceLinkedRoleInput{
		AWSServiceName: &want.Spec.Service,
		CustomSuffix:   omitEmpty(want.Spec.Suffix),
		Description:    omitEmpty(want.Description),
	})
	if taken := takenMessage.FindStringSubmatch(message(err, codeInvalidInput)); taken != nil {
		return Role{Name: taken[1]}, nil
	}
	if err != nil {
		return Role{}, err
	}
	if out.Role == nil || out.Role.RoleName == nil || out.Role.RoleId == nil {
		return Role{}, callError{action, errIncomplete}
	}
	return Role{Name: *out.Role.RoleName, ID: *out.Role.RoleId, Created: true}, nil
}

// deleteRole returns the ID of the deletion task, or [errGone] if there is no such role.
func (c *Client) deleteRole(ctx context.Context, name string) (string, error) {
	const action = "DeleteServiceLinkedRole"
	out, err := send(ctx, action, c.IAM.DeleteServiceLinkedRole, &iam.DeleteServiceLinkedRoleInput{RoleName: &name})
	switch {
	case hasCode(err, codeNoSuchEntity):
		return "", errGone
	case err != nil:
		return "", err
	case out.DeletionTaskId == nil:
		return "", callError{action, errIncomplete}
	}
	return *out.DeletionTaskId, nil
}

// omitEmpty leaves out an empty field, which IAM would refuse.
func omitEmpty(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
