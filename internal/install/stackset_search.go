package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// findStackSets returns the provider's stack sets in some regions, whatever their names, without their instances.
func (in *Installer) findStackSets(ctx context.Context, regions []string, r Request) ([]*stackSet, []RegionError) {
	return search(ctx, regions, r.Regions, func(ctx context.Context, region string) ([]*stackSet, error) {
		var sets []*stackSet
		pages := cloudformation.NewListStackSetsPaginator(in.cloudFormation(region),
			&cloudformation.ListStackSetsInput{Status: types.StackSetStatusActive, CallAs: r.callAs()})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, stackSetFailure("listing the stack sets", err)
			}
			for _, summary := range page.Summaries {
				set := in.stackSet(region, aws.ToString(summary.StackSetName), r)
				if err := set.describe(ctx); err != nil {
					return nil, err
				}
				if set.isOurs() {
					sets = append(sets, set)
				}
			}
		}
		return sets, nil
	})
}

// chooseStackSet returns the stack set that the request names, in whichever region it is.
// If there is none, it returns one to create.
func (in *Installer) chooseStackSet(ctx context.Context, found []*stackSet, r Request) (*stackSet, error) {
	local := in.stackSet(in.Config.Region, r.Stack, r)
	if err := local.describe(ctx); err != nil || local.exists() {
		return local, err
	}
	named := slices.DeleteFunc(slices.Clone(found), func(set *stackSet) bool { return set.name != r.Stack })
	switch len(named) {
	case 0:
		return local, nil
	case 1:
		return named[0], nil
	}
	return nil, fmt.Errorf("both %s and %s have a stack set %s. Give the region of the one that you mean as the first --region", named[0].region, named[1].region, r.Stack)
}

// checkOtherStackSets refuses to deploy to accounts that another stack set of the provider serves.
// IAM is global, so the looser of the two would undo the limits of the other.
func (p *StackSetPlan) checkOtherStackSets(ctx context.Context, org *organization, found []*stackSet) error {
	for _, other := range found {
		if other.name == p.Name && other.region == p.Region {
			continue
		}
		served, err := other.servedOUsAndAccounts(ctx, org)
		if err != nil {
			return err
		}
		for _, ou := range p.OUs {
			if slices.ContainsFunc(slices.Concat(ou.tree, ou.Accounts), func(id string) bool { return slices.Contains(served, id) }) {
				return fmt.Errorf("the stack set %s in %s already deploys the provider in %s, and a second one could undo its limits. To upgrade or extend it, give --stack-name %[1]s",
					other.name, other.region, ou.ID)
			}
		}
	}
	return nil
}

// servedOUsAndAccounts returns the IDs of the accounts that have an instance, and of the OUs in which a new account gets one.
func (s *stackSet) servedOUsAndAccounts(ctx context.Context, org *organization) ([]string, error) {
	if err := s.readInstances(ctx); err != nil {
		return nil, err
	}
	if err := s.readTargets(ctx); err != nil {
		return nil, err
	}
	var ids []string
	for _, instance := range s.instances {
		ids = append(ids, locationOf(instance).account)
	}
	for target := range s.targets {
		ou, err := org.readOU(ctx, target)
		if err != nil && !errors.Is(err, errNoSuchOU) { // A target may have been deleted.
			return nil, err
		}
		ids = append(ids, ou.tree...)
	}
	return ids, nil
}
