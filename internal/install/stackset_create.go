package install

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// createBatch is one call that adds some regions to some OUs.
type createBatch struct {
	ous, regions []string
	// missing accounts lack an instance in those regions, and present accounts have one.
	missing, present []string
}

// newInstances returns the calls for the OUs and regions in which an account
// lacks the provider, or a new account would not get it.
func (p *StackSetPlan) newInstances() []createBatch {
	var batches []createBatch
	for _, region := range p.Regions {
		batch := p.newInstancesIn(region)
		if len(batch.ous) == 0 {
			continue
		}
		i := slices.IndexFunc(batches, func(b createBatch) bool {
			return slices.Equal(b.ous, batch.ous) && slices.Equal(b.present, batch.present)
		})
		if i < 0 {
			batches = append(batches, batch)
		} else {
			batches[i].regions = append(batches[i].regions, region)
		}
	}
	return batches
}

func (p *StackSetPlan) newInstancesIn(region string) createBatch {
	batch := createBatch{regions: []string{region}}
	for _, ou := range p.OUs {
		missing := p.set.accountsWithout(region, ou.Accounts)
		untargeted := p.set.deploysToNewAccounts() && !slices.Contains(p.set.targets[ou.ID], region)
		if !untargeted && len(missing) == 0 {
			continue
		}
		present := slices.DeleteFunc(slices.Clone(ou.Accounts), func(account string) bool { return slices.Contains(missing, account) })
		batch.ous = append(batch.ous, ou.ID)
		batch.missing = sortedSet(batch.missing, missing)
		batch.present = sortedSet(batch.present, present)
	}
	for _, instance := range p.set.instances { // The OUs' lists leave out suspended accounts.
		if at := locationOf(instance); at.region == region && isSuspended(instance) {
			batch.present = sortedSet(batch.present, []string{at.account})
		}
	}
	return batch
}

// accountsWithout returns those of some accounts that have no instance in a region.
func (s *stackSet) accountsWithout(region string, accounts []string) []string {
	present := map[location]bool{}
	for _, instance := range s.instances {
		present[locationOf(instance)] = true
	}
	return slices.DeleteFunc(slices.Clone(accounts), func(account string) bool { return present[location{account, region}] })
}

// createInstances creates the missing stacks, held back.
func (p *StackSetPlan) createInstances(ctx context.Context, batch createBatch) error {
	s := p.set
	input := &cloudformation.CreateStackInstancesInput{
		StackSetName: &s.name, CallAs: s.callAs, OperationPreferences: everywhereAtOnce,
		DeploymentTargets: &types.DeploymentTargets{OrganizationalUnitIds: batch.ous}, Regions: batch.regions,
	}
	hold := overrides{}.withHold()
	if len(batch.missing) > 0 {
		input.ParameterOverrides = hold.parameters()
		// The overrides would also replace those of an instance that exists.
		if len(batch.present) > 0 {
			input.DeploymentTargets.Accounts = batch.present
			input.DeploymentTargets.AccountFilterType = types.AccountFilterTypeDifference
		}
	}

	s.progress(fmt.Sprintf("Deploying to %s in %s", join(batch.ous), join(batch.regions)))
	earlierResults := len(s.results)
	err := s.run(ctx, "deploying the stack set "+s.name, func(id *string) (*string, error) {
		input.OperationId = id
		out, err := s.client.CreateStackInstances(ctx, input)
		if err != nil {
			return nil, err
		}
		return out.OperationId, nil
	})
	if err != nil || len(batch.missing) == 0 {
		return err
	}

	created := slices.Clone(batch.missing)
	for _, r := range s.results[earlierResults:] { // An account may have joined since the plan was made.
		created = append(created, aws.ToString(r.Account))
	}
	for _, account := range created {
		for _, region := range batch.regions {
			s.overrides[location{account, region}] = hold
		}
	}
	return nil
}
