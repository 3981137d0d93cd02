package install

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// Status is where the provider is installed.
type Status struct {
	// Account is the caller's, and Version is this program's.
	Account, Version string
	// Providers is sorted by account and region.
	Providers []Provider
	// Unread lists the regions that may hold more.
	Unread []RegionError
}

// Provider is the provider in one region of one account.
type Provider struct {
	Account, Region string
	// Stack is empty for an instance that has no stack yet, and StackSet for a stack of the account's own.
	Stack, StackSet string
	// Version is empty if it is not known.
	Version string
	// State is CloudFormation's status of the stack or the instance, and Reason is why it failed.
	State, Reason string
	OutOfDate     bool
	// Settings is nil unless the deploy that set them succeeded.
	Settings Settings
}

// Status finds the account's own providers, and the instances of its stack sets.
// Without regions, it reads them all. With anyName, a stack or stack set need not have the name in r.
func (in *Installer) Status(ctx context.Context, r Request, anyName bool) (Status, error) {
	who, err := in.caller(ctx, in.Config.Region)
	if err != nil {
		return Status{}, err
	}
	everywhere := in.regions(ctx, who, r)
	regions := r.Regions
	if len(regions) == 0 {
		regions = everywhere
	}

	sets, unreadForSets := in.findStackSets(ctx, everywhere, r)
	stacks, unreadForStacks := in.findProviders(ctx, regions, r.Regions)
	status := Status{Account: who.account, Version: in.version(), Unread: slices.Concat(unreadForStacks, unreadForSets)}
	for _, set := range sets {
		if !anyName && set.name != r.Stack {
			continue
		}
		instances, err := in.instancesOf(ctx, set, r.Regions)
		if err != nil {
			status.Unread = append(status.Unread, RegionError{set.region, err})
		}
		status.Providers = append(status.Providers, instances...)
	}
	for _, s := range stacks {
		// A delegated administrator sees its own instance as a stack too.
		listed := slices.ContainsFunc(status.Providers, func(p Provider) bool {
			return p.Account == who.account && p.Region == s.region && p.Stack == s.name
		})
		if !listed && (anyName || s.name == r.Stack) {
			status.Providers = append(status.Providers, in.ownProvider(who, s))
		}
	}
	slices.SortStableFunc(status.Providers, func(a, b Provider) int {
		return compareLocations(location{a.Account, a.Region}, location{b.Account, b.Region})
	})
	return status, ctx.Err()
}

func (in *Installer) ownProvider(who caller, s *stack) Provider {
	p := Provider{
		Account: who.account, Region: s.region, Stack: s.name,
		State: string(s.described.StackStatus), Version: versionOf(s.parameters()[codeKey]),
	}
	p.OutOfDate = in.isOutOfDate(p.Version)
	if !neverRan(s.described.StackStatus) {
		p.Settings = settingsOf(s.parameters())
	}
	if !s.live() {
		p.Reason = aws.ToString(s.described.StackStatusReason)
	}
	return p
}

// instancesOf returns a stack set's providers in some regions, or else in all.
func (in *Installer) instancesOf(ctx context.Context, set *stackSet, regions []string) ([]Provider, error) {
	if err := set.readInstances(ctx); err != nil {
		return nil, err
	}
	set.instances = slices.DeleteFunc(set.instances, func(instance types.StackInstanceSummary) bool {
		return len(regions) > 0 && !slices.Contains(regions, aws.ToString(instance.Region))
	})
	if err := set.readOverrides(ctx); err != nil {
		return nil, err
	}
	var providers []Provider
	for _, instance := range set.instances {
		providers = append(providers, in.instanceProvider(set, instance))
	}
	return providers, nil
}

func (in *Installer) instanceProvider(set *stackSet, instance types.StackInstanceSummary) Provider {
	at := locationOf(instance)
	p := Provider{Account: at.account, Region: at.region, Stack: stackNameOf(instance), StackSet: set.name}
	if instance.Status != types.StackInstanceStatusCurrent {
		// The stack set knows only what this instance should have, not what it has.
		p.State = string(stateOf(instance))
		p.Reason = aws.ToString(instance.StatusReason)
		p.OutOfDate = true
		return p
	}

	parameters := set.parameters()
	maps.Copy(parameters, set.overrides[at])
	p.State = string(instance.Status)
	p.Version = versionOf(parameters[codeKey])
	p.OutOfDate = in.isOutOfDate(p.Version)
	p.Settings = settingsOf(parameters)
	if set.overrides[at].isHeldBack() {
		p.Reason = `held back, so it may create no role. "slr install --ou" releases it, or says why it cannot`
	}
	return p
}
