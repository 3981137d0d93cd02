package resource_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

func TestClaims(t *testing.T) {
	type step struct {
		stack  string
		roles  []declaration // nil deletes the stack
		fails  bool
		claims int // afterwards; -1 if the role must be gone
	}
	on, off := []declaration{web("Role", true)}, []declaration{web("Role", false)}
	renamed := []declaration{web("Renamed", true)}
	moved := []declaration{{id: "Role", service: scaling, suffix: "api", claims: true}}

	for name, steps := range map[string][]step{
		"one stack":                 {{"a", on, false, 1}, {"a", nil, false, -1}},
		"without the option":        {{"a", off, false, 0}, {"a", nil, false, 0}},
		"two claiming stacks":       {{"a", on, false, 1}, {"b", on, false, 2}, {"a", nil, false, 1}, {"b", nil, false, -1}},
		"a renamed logical ID":      {{"a", on, false, 1}, {"a", renamed, false, 1}, {"a", nil, false, -1}},
		"a rename rolled back":      {{"a", on, false, 1}, {"a", renamed, true, 1}, {"a", nil, false, -1}},
		"a second stack rolls back": {{"a", on, false, 1}, {"b", on, true, 1}},
		"the creator rolls back":    {{"a", on, true, -1}},
		"a new suffix":              {{"a", on, false, 1}, {"a", moved, false, -1}},
		"a new suffix rolled back":  {{"a", on, false, 1}, {"a", moved, true, 1}},
		"made by somebody else":     {{"b", off, false, 0}, {"a", on, false, 0}, {"a", nil, false, 0}},
		"turned off":                {{"a", on, false, 1}, {"a", off, false, 0}, {"a", nil, false, 0}},
		"turned on, unclaimed":      {{"a", off, false, 0}, {"a", on, false, 0}, {"a", nil, false, 0}},
		"turned on, claimed":        {{"b", on, false, 1}, {"a", off, false, 1}, {"a", on, false, 2}, {"b", nil, false, 1}, {"a", nil, false, -1}},
		"turning on rolled back":    {{"b", on, false, 1}, {"a", off, false, 1}, {"a", on, true, 1}},
	} {
		testbed.OnVirtualTime(t, name, func(t *testing.T, bed *testbed.Virtual) {
			bed.IAM.Lag, bed.IAM.Deletion = 2*time.Second, 10*time.Second
			token := bed.AddFunction("provider", admin)
			for i, s := range steps {
				stack := bed.Stack(s.stack)
				switch {
				case s.roles == nil:
					expect.NoError(t, stack.Delete())
				case s.fails:
					expect.Error(t, stack.Deploy(declare(token, true, s.roles...), nil), "failed on purpose")
				default:
					expect.NoError(t, stack.Deploy(declare(token, false, s.roles...), nil))
				}
				claims := -1
				if r, ok := bed.IAM.Role(webRole); ok {
					claims = len(r.Tags)
				}
				expect.Equal(t, fmt.Sprint("claims after step ", i), claims, s.claims)
				expect.Equal(t, "abandoned resources", len(stack.Abandoned), 0)
			}
		})
	}
}

func TestRelease(t *testing.T) {
	const props = `{"AWSServiceName": "autoscaling.amazonaws.com", "CustomSuffix": "web", "DeleteOnRemoval": "true", "PropagationSeconds": "0"}`
	claimed := func(name string, test func(*testing.T, *testbed.Virtual)) {
		testbed.OnVirtualTime(t, name, func(t *testing.T, bed *testbed.Virtual) {
			bed.IAM.Deletion = 10 * time.Second
			succeeded(t, bed.Send(admin, create(props)))
			test(t, bed)
		})
	}

	// Deployed stacks hold this tag, so its key can never change.
	claimed("the tag", func(t *testing.T, bed *testbed.Virtual) {
		r, _ := bed.IAM.Role(webRole)
		expect.Same(t, "keys", slices.Collect(maps.Keys(r.Tags)), "ensure-slr:claim:5d06e8624f5b60dbf2373c3bb1a10129")
	})

	claimed("in use, then a retry", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.Use(webRole, "group-1", "group-2")
		failed(t, bed.Send(admin, remove(webRole, props)), "group-1, group-2 in us-east-1", "retry")
		bed.IAM.Use(webRole)
		succeeded(t, bed.Send(admin, remove(webRole, props)))
		expect.Same(t, "roles", bed.IAM.Names())
	})

	claimed("a first 404 is not success", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.TaskLag = 20 * time.Second
		bed.IAM.Use(webRole, "group-1")
		failed(t, bed.Send(admin, remove(webRole, props)), "group-1")
	})

	claimed("the task is never visible", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.TaskLag = time.Hour
		succeeded(t, bed.Send(admin, remove(webRole, props)))
		expect.Same(t, "roles", bed.IAM.Names())
	})

	claimed("the task never ends", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.Deletion = time.Hour
		failed(t, bed.Send(admin, remove(webRole, props)), "waiting for IAM's deletion task")
	})

	claimed("already gone", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.Remove(webRole)
		succeeded(t, bed.Send(admin, remove(webRole, props)))
	})

	claimed("deleted and made anew by somebody else", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.Add("/aws-service-role/"+scaling+"/", webRole, time.Hour)
		succeeded(t, bed.Send(admin, remove(webRole, props)))
		expect.Same(t, "roles", bed.IAM.Names(), webRole)
	})

	claimed("the Create was never answered", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.TakeActions()
		succeeded(t, bed.Send(admin, remove("app-Role-1ABCDEF", props)))
		expect.Same(t, "calls", bed.IAM.TakeActions())
	})
}

func TestClaimsRace(t *testing.T) {
	testbed.OnVirtualTime(t, "two stacks come and go together", func(t *testing.T, bed *testbed.Virtual) {
		// Each first write is slow, so that both stacks read before either writes.
		slow := map[string]func() wire.Fault{"TagRole": times(1, wire.Hang), "UntagRole": times(2, wire.Hang)}
		bed.IAM.Fault = func(call fakeiam.Call) wire.Fault {
			if next, ok := slow[call.Action]; ok {
				return next()
			}
			return wire.None
		}
		source := declare(bed.AddFunction("provider", admin), false, web("Role", true))
		together := func(do func(*fakecfn.Stack) error) {
			var wg sync.WaitGroup
			for _, name := range []string{"a", "b"} {
				wg.Go(func() {
					if err := do(bed.Stack(name)); err != nil {
						t.Error(err)
					}
				})
			}
			wg.Wait()
		}

		together(func(s *fakecfn.Stack) error { return s.Deploy(source, nil) })
		r, _ := bed.IAM.Role(webRole)
		expect.Equal(t, "claims", len(r.Tags), 2)
		together((*fakecfn.Stack).Delete)
		expect.Same(t, "roles", bed.IAM.Names())
	})
}
