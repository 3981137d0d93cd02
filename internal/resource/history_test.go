package resource_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

// foreignRole is in the account before any stack.
const foreignRole = scalingRole + "_theirs"

// TestHistories runs random stacks through Create, Update, rollback and Delete
// under random faults. Pass -rapid.seed and -rapid.checks to search further.
func TestHistories(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "1000"}
	if testing.Short() {
		defaults["rapid.checks"] = "100"
	}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		expect.NoError(t, flag.Set(name, value))
	}

	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) { runHistory(t, seen) })
	})
	for _, outcome := range []string{"Create SUCCESS", "Create FAILED", "Update SUCCESS", "Update FAILED", "Delete SUCCESS", "role deleted"} {
		if seen[outcome] == 0 {
			t.Errorf("no history had: %s", outcome)
		}
	}
	t.Log(seen)
}

func runHistory(t *rapid.T, seen map[string]int) {
	bed := testbed.InMemory(fakeiam.New())
	defer bed.Close()
	seconds := func(from, to int, label string) time.Duration {
		return time.Duration(rapid.IntRange(from*1000, to*1000).Draw(t, label)) * time.Millisecond
	}
	bed.IAM.Lag, bed.IAM.Skew, bed.IAM.Deletion = seconds(0, 3, "lag"), seconds(-200, 200, "skew"), seconds(0, 3, "deletion")
	bed.IAM.Add("/aws-service-role/"+scaling+"/", foreignRole, seconds(0, 100, "age"))

	h := history{t: t, account: bed.IAM, seen: seen, holders: map[string]map[string]bool{}}
	bed.Observe = h.observe

	// A short timeout lets a few faults use up the time for work.
	fn := admin
	fn.Timeout = rapid.SampledFrom([]time.Duration{role.FunctionTimeout(1, time.Minute), 35 * time.Second}).Draw(t, "timeout")
	token := bed.AddFunction("provider", fn)

	for range rapid.IntRange(1, 4).Draw(t, "steps") {
		iamFaults := inTurn(rapid.SliceOfN(anyFault, 0, 5).Draw(t, "IAM faults"))
		bed.IAM.Fault = func(fakeiam.Call) wire.Fault { return iamFaults() }
		bed.Fault = inTurn(rapid.SliceOfN(anyFault, 0, 2).Draw(t, "URL faults"))

		// A stack may fail; the invariants are about the answers.
		stack := bed.Stack(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "stack"))
		if action := rapid.SampledFrom([]string{"deploy", "deploy", "fail", "delete"}).Draw(t, "action"); action == "delete" {
			_ = stack.Delete()
		} else {
			_ = stack.Deploy(declare(token, action == "fail", anyDeclaration.Draw(t, "role")), nil)
		}
	}
}

var anyFault = rapid.SampledFrom([]wire.Fault{
	wire.None, wire.None, wire.Throttle, wire.ServerError, wire.Hang, wire.Drop, wire.LoseReply, wire.CutReply,
})

var anyDeclaration = rapid.Custom(func(t *rapid.T) declaration {
	d := rapid.SampledFrom([]declaration{
		{service: scaling, suffix: "web", claims: true},
		{service: scaling, suffix: "WEB", claims: true},
		{service: scaling, suffix: "web"},
		{service: scaling, suffix: "api", claims: true},
		{service: scaling, suffix: "theirs", claims: true},
		{service: scaling},
		{service: scaling, claims: true},
		{service: ecs},
		{service: ecs, suffix: "web", claims: true},
		{service: "ecs"},
	}).Draw(t, "spec")
	d.id = rapid.SampledFrom([]string{"Role", "Role", "Renamed"}).Draw(t, "id")
	d.wait = rapid.SampledFrom([]int{0, 7, 60}).Draw(t, "wait")
	return d
})

func inTurn(faults []wire.Fault) func() wire.Fault {
	return func() (next wire.Fault) {
		if len(faults) > 0 {
			next, faults = faults[0], faults[1:]
		}
		return next
	}
}

// history checks the invariants after every request, from the answers alone.
type history struct {
	t       *rapid.T
	account *fakeiam.Account
	seen    map[string]int
	holders map[string]map[string]bool // by role name, the live resources with DeleteOnRemoval
	deleted int
}

func (h *history) observe(x fakecfn.Exchange) {
	if x.Err != nil {
		h.t.Fatalf("%s got no valid answer in time: %v", x.Event.RequestType, x.Err)
	}
	h.seen[x.Event.RequestType+" "+x.Answer.Status]++
	var props struct{ PropagationSeconds, DeleteOnRemoval string }
	if err := json.Unmarshal(x.Event.ResourceProperties, &props); err != nil {
		h.t.Fatal(err)
	}
	holder := x.Event.StackID + x.Event.LogicalID

	if x.Event.RequestType == "Delete" {
		delete(h.holders[strings.ToLower(x.Event.PhysicalID)], holder)
	} else if x.Answer.Status == "SUCCESS" {
		r, ok := h.account.Role(x.Answer.PhysicalID)
		wait, _ := time.ParseDuration(props.PropagationSeconds + "s")
		if !ok || r.ID != x.Answer.Data["RoleId"] || h.account.Age(r) < wait {
			h.t.Fatalf("SUCCESS for %+v, %v old, with a wait of %v", r, h.account.Age(r), wait)
		}
		name := strings.ToLower(r.Name)
		if h.holders[name] == nil {
			h.holders[name] = map[string]bool{}
		}
		delete(h.holders[name], holder)
		if props.DeleteOnRemoval == "true" {
			h.holders[name][holder] = true
		}
	}

	for _, r := range h.account.Deleted()[h.deleted:] {
		h.deleted++
		h.seen["role deleted"]++
		holders := h.holders[strings.ToLower(r.Name)]
		if !strings.Contains(r.Name, "_") || r.Name == foreignRole || len(holders) > 0 ||
			x.Event.RequestType != "Delete" || props.DeleteOnRemoval != "true" {
			h.t.Fatalf("%s was deleted by %+v; holders: %v", r.Name, x.Event, holders)
		}
	}
}
