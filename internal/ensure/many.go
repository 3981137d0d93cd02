package ensure

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// IAM's rate limit is shared by the whole account, so few calls run at once.
const concurrency = 4

// Result is the outcome for one role of many.
type Result struct {
	Spec role.Spec
	Role Role
	Err  error
}

// EnsureAll ensures every role that it can, and returns the results in order.
func (c *Client) EnsureAll(ctx context.Context, specs []role.Spec) []Result {
	results := validated(specs)
	// Every create comes before any confirmation, so that IAM's lag is paid once.
	c.each(results, func(r Result) (Role, error) { return c.findOrCreate(ctx, r.Spec, "") })
	c.each(results, func(r Result) (Role, error) { return c.confirm(ctx, r.Spec, r.Role) })
	return results
}

// FindAll is [Client.Find] for many roles.
func (c *Client) FindAll(ctx context.Context, specs []role.Spec) []Result {
	results := validated(specs)
	c.each(results, func(r Result) (Role, error) { return c.Find(ctx, r.Spec) })
	return results
}

// Roles returns the roles of the results that succeeded.
func Roles(results []Result) []Role {
	var roles []Role
	for _, r := range results {
		if r.Err == nil {
			roles = append(roles, r.Role)
		}
	}
	return roles
}

func validated(specs []role.Spec) []Result {
	results := make([]Result, len(specs))
	for i, spec := range specs {
		results[i] = Result{Spec: spec, Err: spec.Validate()}
	}
	return results
}

// each takes every result that has not failed through one more step.
func (c *Client) each(results []Result, step func(Result) (Role, error)) {
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i := range results {
		r := &results[i]
		if r.Err != nil {
			continue
		}
		group.Go(func() error {
			// A panic here would end the process before anyone had an answer.
			defer func() {
				if p := recover(); p != nil {
					c.Log.Error("panic", "stack", string(debug.Stack()))
					r.Err = fmt.Errorf("internal error on %s, please report it: %v", r.Spec, p)
				}
			}()
			r.Role, r.Err = step(*r)
			return nil
		})
	}
	_ = group.Wait() // Each error is in its result.
}
