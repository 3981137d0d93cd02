package test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func listOf(services ...string) string {
	data, _ := json.Marshal(map[string][]string{"AWSServiceNames": services})
	return string(data)
}

func wholeCatalogue() []string {
	var services []string
	for _, entry := range role.Catalogue() {
		services = append(services, entry.Service)
	}
	return services
}

func TestList(t *testing.T) {
	virtual(t, "one wait, one ID and no deletion", func(t *testing.T, bed *testbed.Virtual) {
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

	virtual(t, "only blanks", func(t *testing.T, bed *testbed.Virtual) {
		succeeded(t, bed.Send(admin, create(listOf(""))))
		expect.Same(t, "calls", bed.IAM.TakeActions())
	})

	virtual(t, "some fail", func(t *testing.T, bed *testbed.Virtual) {
		failed(t, bed.Send(admin, create(listOf("apigateway.amazonaws.com", ecs, "a b", spot))),
			"2 of 4 roles failed (apigateway.amazonaws.com, a b)", "ops.apigateway.amazonaws.com", `contains " "`)
		expect.Same(t, "roles", bed.IAM.Names(), spotRole, ecsRole)
	})

	virtual(t, "denials share one grace period", func(t *testing.T, bed *testbed.Virtual) {
		bed.IAM.AddOld(spot)
		bed.IAM.Deny = deny(createRole, bySCP)
		services := bed.IAM.Invent(100)
		x := bed.Send(admin, create(listOf(append(services, spot)...)))
		failed(t, x, append(services, "100 of 101 roles failed", bySCP)...)
		if x.Took > 35*time.Second {
			t.Errorf("answered after %v of virtual time", x.Took)
		}
	})

	for _, n := range []int{len(wholeCatalogue()), 300} {
		virtual(t, fmt.Sprint(n, " roles at 5 calls a second"), func(t *testing.T, bed *testbed.Virtual) {
			bed.IAM.RateLimit, bed.IAM.Lag = 5, 4*time.Second
			services := slices.Concat(wholeCatalogue(), bed.IAM.Invent(n-len(wholeCatalogue())))
			succeeded(t, bed.Send(admin, create(listOf(services...))))
			expect.Equal(t, "roles", len(bed.IAM.Names()), n)
		})
	}

	virtual(t, "the catalogue's names are IAM's", func(t *testing.T, bed *testbed.Virtual) {
		for _, service := range wholeCatalogue() {
			bed.IAM.AddOld(service)
		}
		succeeded(t, bed.Send(admin, create(listOf(wholeCatalogue()...))))
		expect.Equal(t, "calls", len(bed.IAM.TakeActions()), len(wholeCatalogue()))
	})

	virtual(t, "over the limit", func(t *testing.T, bed *testbed.Virtual) {
		failed(t, bed.Send(admin, create(listOf(bed.IAM.Invent(301)...))), "301 principals", "at most 300")
		expect.Same(t, "calls", bed.IAM.TakeActions())
	})
}
