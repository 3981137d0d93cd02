package resource_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func listOf(services ...string) string {
	data, _ := json.Marshal(map[string][]string{"AWSServiceNames": services})
	return string(data)
}

func TestList(t *testing.T) {
	testbed.OnVirtualTime(t, "one wait, one ID and no deletion", func(t *testing.T, bed *testbed.Virtual) {
		props := listOf(" "+ecs+" ", "", spot, ecs)
		x := bed.Send(admin, create(props))
		id := succeeded(t, x).PhysicalID
		expect.Equal(t, "wait", x.Took, time.Minute)
		expect.Equal(t, "physical ID", id, "ServiceLinkedRoles")
		expect.Equal(t, "attributes", len(x.Answer.Data), 0)
		expect.Equal(t, "calls", len(bed.IAM.TakeActions()), 6)

		expect.Equal(t, "physical ID", succeeded(t, bed.Send(admin, update(id, props, listOf(scaling)))).PhysicalID, id)
		succeeded(t, bed.Send(admin, remove(id, listOf(scaling))))
		expect.Same(t, "roles", bed.IAM.Names(), scalingRole, spotRole, ecsRole)
	})

	testbed.OnVirtualTime(t, "only blanks", func(t *testing.T, bed *testbed.Virtual) {
		succeeded(t, bed.Send(admin, create(listOf(""))))
		expect.Same(t, "calls", bed.IAM.TakeActions())
	})

	testbed.OnVirtualTime(t, "some fail", func(t *testing.T, bed *testbed.Virtual) {
		failed(t, bed.Send(admin, create(listOf("apigateway.amazonaws.com", ecs, "a b", spot))),
			"2 of 4 roles failed (apigateway.amazonaws.com, a b)", "ops.apigateway.amazonaws.com", `contains " "`)
		expect.Same(t, "roles", bed.IAM.Names(), spotRole, ecsRole)
	})

	testbed.OnVirtualTime(t, "denials share one grace period", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.AddOld(spot)
		bed.IAM.Deny = deny(createRole, bySCP)
		services := bed.IAM.Invent(100)
		x := bed.Send(admin, create(listOf(append(services, spot)...)))
		failed(t, x, append(services, "100 of 101 roles failed", bySCP)...)
		if x.Took > 35*time.Second {
			t.Errorf("answered after %v of virtual time", x.Took)
		}
	})

	testbed.OnVirtualTime(t, "300 roles at 5 calls a second", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.RateLimit, bed.IAM.Lag = 5, 4*time.Second
		bed.IAM.Invent(300 - len(bed.IAM.Services))
		succeeded(t, bed.Send(admin, create(listOf(slices.Collect(maps.Keys(bed.IAM.Services))...))))
		expect.Equal(t, "roles", len(bed.IAM.Names()), 300)
	})

	testbed.OnVirtualTime(t, "over the limit", func(t *testing.T, bed *testbed.Virtual) {
		failed(t, bed.Send(admin, create(listOf(bed.IAM.Invent(301)...))), "301 principals", "at most 300")
		expect.Same(t, "calls", bed.IAM.TakeActions())
	})
}
