package ensure

import (
	"context"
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

	// turns, if set, limits how many attempts run at once.
	turns chan struct{}
}

// send makes one call to IAM. Its error is a [callError].
func send[In, Out any](ctx context.Context, action string, call func(context.Context, In, ...func(*iam.Options)) (Out, error), in In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	out, err := call(ctx, in, func(o *iam.Options) {
		// The SDK's own retrying stops after three tries.
		o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0
	})
	if err != nil {
		return out, callError{action, err}
	}
	return out, nil
}

// retry runs attempt until it succeeds, fails for good or ctx ends.
func (c *Client) retry(ctx context.Context, attempt func() error) error {
	pauses := backoff.ExponentialBackOff{
		InitialInterval:     firstBackoff,
		MaxInterval:         maxBackoff,
		Multiplier:          backoff.DefaultMultiplier,
		RandomizationFactor: backoff.DefaultRandomizationFactor,
	}
	var last callError
	for ctx.Err() == nil {
		var err error
		again := true
		c.inTurn(ctx, func() {
			err = attempt()
			var fault callError
			if fault, again = c.passing(err); !again {
				return
			}
			// A call that ctx cut short says nothing of IAM.
			if ctx.Err() == nil {
				last = fault
				c.Log.Log(ctx, retryLevel(fault), "retrying", "action", fault.action, "cause", brief(fault.err))
			}
			// The pause is part of the turn, so that a long list backs off as a whole.
			sleep(ctx, pauses.NextBackOff())
		})
		if !again {
			return err
		}
	}
	return stopError{ctx.Err(), last}
}

// inTurn runs do when its turn comes, unless ctx ends first. Turns are given in
// the order of asking, so a role that keeps failing holds up no other.
func (c *Client) inTurn(ctx context.Context, do func()) {
	if c.turns != nil {
		select {
		case c.turns <- struct{}{}:
			defer func() { <-c.turns }()
		case <-ctx.Done():
			return
		}
	}
	do()
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
