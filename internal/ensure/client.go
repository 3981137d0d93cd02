package ensure

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/cenkalti/backoff/v5"
)

const (
	callTimeout  = 5 * time.Second
	firstBackoff = 200 * time.Millisecond
	maxBackoff   = 3 * time.Second
)

// IAM is the part of [iam.Client] that this package uses.
type IAM interface {
	GetRole(context.Context, *iam.GetRoleInput, ...func(*iam.Options)) (*iam.GetRoleOutput, error)
	CreateServiceLinkedRole(context.Context, *iam.CreateServiceLinkedRoleInput, ...func(*iam.Options)) (*iam.CreateServiceLinkedRoleOutput, error)
	UpdateRole(context.Context, *iam.UpdateRoleInput, ...func(*iam.Options)) (*iam.UpdateRoleOutput, error)
	TagRole(context.Context, *iam.TagRoleInput, ...func(*iam.Options)) (*iam.TagRoleOutput, error)
	UntagRole(context.Context, *iam.UntagRoleInput, ...func(*iam.Options)) (*iam.UntagRoleOutput, error)
	DeleteServiceLinkedRole(context.Context, *iam.DeleteServiceLinkedRoleInput, ...func(*iam.Options)) (*iam.DeleteServiceLinkedRoleOutput, error)
	GetServiceLinkedRoleDeletionStatus(context.Context, *iam.GetServiceLinkedRoleDeletionStatusInput, ...func(*iam.Options)) (*iam.GetServiceLinkedRoleDeletionStatusOutput, error)
}

// Client works on the roles of one account. Its methods retry passing faults
// until their context ends, so give them a deadline.
type Client struct {
	IAM IAM
	Log *slog.Logger
	// RetryDenialsUntil is when the caller's own policy has surely propagated.
	// Before then, AccessDenied counts as a passing fault.
	RetryDenialsUntil time.Time
}

// call runs one IAM action until it succeeds, fails for good or ctx ends.
func (c *Client) call(ctx context.Context, action string, attempt func(context.Context) error) error {
	last := errNoAnswer
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		attemptCtx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()

		err := attempt(attemptCtx)
		switch {
		case err == nil:
			return struct{}{}, nil
		case !transient(err) && (!denied(err) || !time.Now().Before(c.RetryDenialsUntil)):
			return struct{}{}, backoff.Permanent(callError{action, err})
		case ctx.Err() == nil:
			last = callError{action, err}
			c.Log.Log(ctx, retryLevel(err), "retrying", "action", action, "cause", brief(err))
		}
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(0), backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval:     firstBackoff,
		MaxInterval:         maxBackoff,
		Multiplier:          backoff.DefaultMultiplier,
		RandomizationFactor: backoff.DefaultRandomizationFactor,
	}))
	if _, final := errors.AsType[callError](err); err != nil && !final {
		return fmt.Errorf("%s on iam:%s: %w", stopped(ctx), action, last)
	}
	return err
}

// stopped says why ctx ended.
func stopped(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "ran out of time"
	}
	return "interrupted"
}

// noSDKRetries leaves retrying to call. The SDK's own stops after three tries.
func noSDKRetries(o *iam.Options) {
	o.Retryer = aws.NopRetryer{}
	o.RetryMaxAttempts = 0
}
