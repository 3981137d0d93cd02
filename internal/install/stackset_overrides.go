package install

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"golang.org/x/sync/errgroup"
)

// overrides are the parameters that one instance has in place of the stack set's.
// An update of the stack set does not change them.
type overrides map[string]string

func (o overrides) equal(other overrides) bool {
	for key, value := range o {
		if otherValue, ok := other[key]; !ok || !sameValue(key, value, otherValue) {
			return false
		}
	}
	return len(o) == len(other)
}

func (o overrides) parameters() []types.Parameter {
	list := []types.Parameter{} // An empty list drops every override, and no list drops none.
	for _, key := range slices.Sorted(maps.Keys(o)) {
		list = append(list, given(key, o[key]))
	}
	return list
}

// readOverrides reads those of every instance, which takes a call for each.
func (s *stackSet) readOverrides(ctx context.Context) error {
	const callsAtOnce = 4 // More would be throttled.
	all := make([]overrides, len(s.instances))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(callsAtOnce)
	for i, instance := range s.instances {
		group.Go(func() error {
			at := locationOf(instance)
			out, err := s.client.DescribeStackInstance(ctx, &cloudformation.DescribeStackInstanceInput{
				StackSetName: &s.name, CallAs: s.callAs, StackInstanceAccount: &at.account, StackInstanceRegion: &at.region,
			})
			if err != nil {
				return failure(fmt.Sprintf("reading the instance in the account %s, region %s", at.account, at.region), err)
			}
			all[i] = readParameters(out.StackInstance.ParameterOverrides)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	clear(s.overrides)
	for i, instance := range s.instances {
		s.overrides[locationOf(instance)] = all[i]
	}
	return nil
}

// overrideBatch is one call that gives the same overrides to some regions of some accounts.
type overrideBatch struct {
	overrides              overrides
	ous, accounts, regions []string
}

// setOverrides gives instances the overrides that they do not have yet.
func (p *StackSetPlan) setOverrides(ctx context.Context, wanted map[location]overrides) error {
	s := p.set
	for _, batch := range p.batches(wanted) {
		s.progress("Setting the parameters of single stacks in " + join(batch.regions))
		err := s.run(ctx, "setting parameters in the stack set "+s.name, func(id *string) (*string, error) {
			out, err := s.client.UpdateStackInstances(ctx, &cloudformation.UpdateStackInstancesInput{
				StackSetName: &s.name, CallAs: s.callAs, OperationId: id, OperationPreferences: everywhereAtOnce,
				ParameterOverrides: batch.overrides.parameters(), Regions: batch.regions,
				DeploymentTargets: &types.DeploymentTargets{
					OrganizationalUnitIds: batch.ous, Accounts: batch.accounts, AccountFilterType: types.AccountFilterTypeIntersection,
				},
			})
			if err != nil {
				return nil, err
			}
			return out.OperationId, nil
		})
		if err != nil {
			return err
		}
	}
	maps.Copy(s.overrides, wanted)
	return nil
}

// batches groups the changes into few calls, because a stack set runs one operation at a time.
func (p *StackSetPlan) batches(wanted map[location]overrides) []*overrideBatch {
	ouOf := p.ouOfAccounts()
	var ofOneAccount []*overrideBatch
	for _, at := range sortedLocations(wanted) {
		if wanted[at].equal(p.set.overrides[at]) {
			continue
		}
		i := slices.IndexFunc(ofOneAccount, func(b *overrideBatch) bool { return b.accounts[0] == at.account && b.overrides.equal(wanted[at]) })
		if i >= 0 {
			ofOneAccount[i].regions = append(ofOneAccount[i].regions, at.region)
			continue
		}
		ofOneAccount = append(ofOneAccount, &overrideBatch{
			overrides: wanted[at], ous: []string{ouOf[at.account]}, accounts: []string{at.account}, regions: []string{at.region},
		})
	}

	var merged []*overrideBatch
	for _, one := range ofOneAccount {
		i := slices.IndexFunc(merged, func(b *overrideBatch) bool {
			return slices.Equal(b.regions, one.regions) && b.overrides.equal(one.overrides)
		})
		if i < 0 {
			merged = append(merged, one)
			continue
		}
		merged[i].ous = sortedSet(merged[i].ous, one.ous)
		merged[i].accounts = append(merged[i].accounts, one.accounts...)
	}
	return merged
}

// ouOfAccounts returns the OU through which the stack set reaches each account.
func (p *StackSetPlan) ouOfAccounts() map[string]string {
	ouOf := map[string]string{}
	for _, instance := range p.set.instances {
		ouOf[locationOf(instance).account] = aws.ToString(instance.OrganizationalUnitId)
	}
	for _, ou := range p.OUs {
		for _, account := range ou.Accounts {
			ouOf[account] = ou.ID
		}
	}
	return ouOf
}
