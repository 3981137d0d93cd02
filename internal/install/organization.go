package install

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/organizations/types"
)

// organization is the caller's organisation.
type organization struct {
	client                *organizations.Client
	id, managementAccount string
}

// organization reads the organisation, and refuses a caller who cannot have a stack set in it.
func (in *Installer) organization(ctx context.Context, who caller, delegatedAdmin bool) (*organization, error) {
	client := organizations.NewFromConfig(in.Config, func(o *organizations.Options) { o.RetryMaxAttempts = maxAttempts })
	out, err := client.DescribeOrganization(ctx, nil)
	if answered(err, "AWSOrganizationsNotInUseException", "") {
		return nil, fmt.Errorf("the account %s is in no organisation. Check --profile, or leave out --ou", who.account)
	}
	if err != nil {
		return nil, failure("reading the organisation", err)
	}
	o := &organization{client: client, id: aws.ToString(out.Organization.Id), managementAccount: aws.ToString(out.Organization.MasterAccountId)}

	isManagement := who.account == o.managementAccount
	switch {
	case isManagement && delegatedAdmin:
		return nil, errors.New("your credentials belong to the management account: leave out --delegated-admin")
	case !isManagement && !delegatedAdmin:
		return nil, fmt.Errorf("your credentials belong to the member account %s. Use the management account %s, or give --delegated-admin if this account is a delegated administrator of StackSets",
			who.account, o.managementAccount)
	}
	return o, nil
}

var errNoSuchOU = errors.New("the organisation has no such OU")

// readOU finds the OUs below an OU, and the accounts that a stack set deploys to in them all.
func (o *organization) readOU(ctx context.Context, id string) (OU, error) {
	ou := OU{ID: id, tree: []string{id}}
	accounts := organizations.NewListAccountsForParentPaginator(o.client, &organizations.ListAccountsForParentInput{ParentId: &id})
	for accounts.HasMorePages() {
		page, err := accounts.NextPage(ctx)
		if answered(err, "ParentNotFoundException", "") {
			return OU{}, errNoSuchOU
		}
		if err != nil {
			return OU{}, failure("listing the accounts of "+id, err)
		}
		for _, account := range page.Accounts {
			if isUsable(account) && aws.ToString(account.Id) != o.managementAccount {
				ou.Accounts = append(ou.Accounts, aws.ToString(account.Id))
			}
		}
	}

	children := organizations.NewListOrganizationalUnitsForParentPaginator(o.client, &organizations.ListOrganizationalUnitsForParentInput{ParentId: &id})
	for children.HasMorePages() {
		page, err := children.NextPage(ctx)
		if err != nil {
			return OU{}, failure("listing the OUs of "+id, err)
		}
		for _, child := range page.OrganizationalUnits {
			below, err := o.readOU(ctx, aws.ToString(child.Id))
			if err != nil {
				return OU{}, err
			}
			ou.Accounts = append(ou.Accounts, below.Accounts...)
			ou.tree = append(ou.tree, below.tree...)
		}
	}
	return ou, nil
}

func isUsable(account types.Account) bool {
	switch account.State {
	case types.AccountStateSuspended, types.AccountStateClosed, types.AccountStatePendingClosure, types.AccountStatePendingActivation:
		return false
	default:
		return true
	}
}
