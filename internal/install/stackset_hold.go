package install

import (
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// An administrator cannot see a member account's own provider. It shows only when
// the stack set's stack fails in its region. By then the stacks in the account's other
// regions exist, and IAM is global, so they could undo that provider's limits.
//
// So every new stack is first held back: its provider may create no role. It is
// released once its account has shown no provider of its own. The hold is an override,
// so it outlasts an interruption, and the next run goes on from there.

// heldBack is the value of AllowedServices in a stack that is held back. No service has this name.
const heldBack = "held-back.invalid"

func (o overrides) isHeldBack() bool { return o[allowedServices] == heldBack }

func (o overrides) withHold() overrides {
	held := overrides{}
	maps.Copy(held, o)
	held[allowedServices] = heldBack
	held[services] = ""
	return held
}

func (o overrides) withoutHold() overrides {
	released := maps.Clone(o)
	delete(released, allowedServices)
	delete(released, services)
	return released
}

// wantedOverrides returns the overrides that each instance should have, short of releasing any.
// In an account with its own provider, it holds back the stacks that have no limits of their own.
func (p *StackSetPlan) wantedOverrides() map[location]overrides {
	hasOwnProvider := map[string]bool{}
	for at, reason := range p.set.reasons() {
		if showsOwnProvider(reason) {
			hasOwnProvider[at.account] = true
		}
	}

	wanted := map[location]overrides{}
	for _, instance := range p.set.instances {
		if isSuspended(instance) || instance.Status == types.StackInstanceStatusInoperable {
			continue
		}
		at := locationOf(instance)
		present := p.set.overrides[at]
		if present.isHeldBack() {
			wanted[at] = present
			continue
		}
		wanted[at] = present.adjustedTo(p.Settings)
		if hasOwnProvider[at.account] && !isImported(instance) && len(wanted[at].roleSettings()) == 0 {
			wanted[at] = wanted[at].withHold()
		}
	}
	return wanted
}

// heldAccounts returns the accounts in which a working stack is held back.
func (s *stackSet) heldAccounts() map[string]bool {
	accounts := map[string]bool{}
	for at, reason := range s.reasons() {
		if reason == "" && s.overrides[at].isHeldBack() {
			accounts[at.account] = true
		}
	}
	return accounts
}

// release takes the hold out of wanted wherever that is safe, and returns the stacks that stay held back.
// An account that was held before must have no failure at all, since a new one may hide the old.
func (p *StackSetPlan) release(wanted map[location]overrides, heldBefore map[string]bool) map[location]Failure {
	reasons := p.set.reasons()
	blockedBy := map[string]location{}
	for _, at := range sortedLocations(reasons) {
		reason := reasons[at]
		if showsOwnProvider(reason) || isValidationFailure(reason) || reason != "" && heldBefore[at.account] {
			blockedBy[at.account] = at
		}
	}
	for at, present := range p.set.overrides {
		if present.isHeldBack() { // The list of instances may still lack a new one.
			wanted[at] = present
		}
	}
	limits, disputed := limitsOfAccounts(wanted, p.Settings)

	stillHeld := map[location]Failure{}
	for at, reason := range reasons {
		if reason != "" || !wanted[at].isHeldBack() {
			continue
		}
		held := Failure{Account: at.account, Region: at.region}
		blocker, blocked := blockedBy[at.account]
		switch {
		case blocked:
			held.Reason = "held back, so it may create no role: it could undo the limits of a provider in " + blocker.region
			held.Remedy = remedyForAccount(reasons[blocker])
			stillHeld[at] = held
		case disputed[at.account]:
			held.Reason = "held back, so it may create no role: the account's other stacks have different limits"
			held.Remedy = `Give those stacks the same overrides with "aws cloudformation update-stack-instances".`
			stillHeld[at] = held
		default:
			released := wanted[at].withoutHold()
			maps.Copy(released, limits[at.account])
			wanted[at] = released.adjustedTo(p.Settings)
		}
	}
	return stillHeld
}

// limitsOfAccounts returns the overrides that a new stack takes from the other stacks of
// its account, and the accounts whose stacks disagree. None is looser than the stack set.
func limitsOfAccounts(all map[location]overrides, settings Settings) (limits map[string]overrides, disputed map[string]bool) {
	binding := slices.Clone(settings)
	for i := range binding {
		binding[i].Origin = Given
	}
	limits = map[string]overrides{}
	disputed = map[string]bool{}
	for at, present := range all {
		own := present.adjustedTo(binding).roleSettings()
		if present.isHeldBack() || len(own) == 0 {
			continue
		}
		if other, ok := limits[at.account]; ok && !other.equal(own) {
			disputed[at.account] = true
		}
		limits[at.account] = own
	}
	return limits, disputed
}
