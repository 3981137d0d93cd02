package ensure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"sync"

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
	return c.each(specs, func(c *Client, spec role.Spec) (Role, error) { return c.Ensure(ctx, Want{Spec: spec}) })
}

// FindAll is [Client.Find] for many roles.
func (c *Client) FindAll(ctx context.Context, specs []role.Spec) []Result {
	return c.each(specs, func(c *Client, spec role.Spec) (Role, error) { return c.Find(ctx, spec) })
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

// each works on all the valid specs together, and they take turns to call IAM.
func (c *Client) each(specs []role.Spec, do func(*Client, role.Spec) (Role, error)) []Result {
	shared := *c
	shared.turns = make(chan struct{}, concurrency)

	results := make([]Result, len(specs))
	var workers sync.WaitGroup
	// Stacks with the same list would otherwise all race for its first roles.
	for _, i := range rand.Perm(len(specs)) {
		r := &results[i]
		if *r = (Result{Spec: specs[i], Err: specs[i].Validate()}); r.Err != nil {
			continue
		}
		workers.Go(func() {
			// A panic here would end the process before anyone had an answer.
			defer func() {
				if p := recover(); p != nil {
					c.Log.Error("panic", "stack", string(debug.Stack()))
					r.Err = fmt.Errorf("internal error on %s, please report it: %v", r.Spec, p)
				}
			}()
			r.Role, r.Err = do(&shared, r.Spec)
		})
	}
	workers.Wait()
	return results
}
