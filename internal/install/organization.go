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

// accountsIn returns the accounts that a stack set deploys to in an OU, and in the OUs below it.
func (o *organization) accountsIn(ctx context.Context, ou string) ([]string, error) {
	var ids []string
	accounts := organizations.NewListAccountsForParentPaginator(o.client, &organizations.ListAccountsForParentInput{ParentId: &ou})
	for accounts.HasMorePages() {
		page, err := accounts.NextPage(ctx)
		if answered(err, "ParentNotFoundException", "") {
			return nil, fmt.Errorf("the organisation %s has no %s. Check --ou and --profile", o.id, ou)
		}
		if err != nil {
			return nil, failure("listing the accounts of "+ou, err)
		}
		for _, account := range page.Accounts {
			if id := aws.ToString(account.Id); isUsable(account) && id != o.managementAccount {
				ids = append(ids, id)
			}
		}
	}

	children := organizations.NewListOrganizationalUnitsForParentPaginator(o.client, &organizations.ListOrganizationalUnitsForParentInput{ParentId: &ou})
	for children.HasMorePages() {
		page, err := children.NextPage(ctx)
		if err != nil {
			return nil, failure("listing the OUs of "+ou, err)
		}
		for _, child := range page.OrganizationalUnits {
			below, err := o.accountsIn(ctx, aws.ToString(child.Id))
			if err != nil {
				return nil, err
			}
			ids = append(ids, below...)
		}
	}
	return ids, nil
}

func isUsable(account types.Account) bool {
	switch account.State {
	case types.AccountStateSuspended, types.AccountStateClosed, types.AccountStatePendingClosure, types.AccountStatePendingActivation:
		return false
	default:
		return true
	}
}
