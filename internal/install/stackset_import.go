package install

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// importedStack is an account's own provider that the user imported into the stack set.
// An import turns all its parameters into overrides, also the place of its code,
// so that no upgrade would reach it.
type importedStack struct {
	location
	ou string
	// ownSettings names the overrides to keep: the settings that differ from the stack set's.
	ownSettings []string
}

// importedStacks returns the imported stacks that still override the place of their code.
func (s *stackSet) importedStacks(ctx context.Context) ([]importedStack, error) {
	shared := Request{}.settings(s.parameters())
	var all []importedStack
	for _, instance := range s.instances {
		name := stackNameOf(instance)
		if name == "" || strings.HasPrefix(name, stackSetPrefix) || instance.Status == types.StackInstanceStatusInoperable {
			continue
		}
		overrides, err := s.overrides(ctx, locationOf(instance))
		if err != nil {
			return nil, err
		}
		if _, ok := overrides[codeKey]; !ok {
			continue
		}
		imported := importedStack{location: locationOf(instance), ou: aws.ToString(instance.OrganizationalUnitId)}
		for _, key := range slices.Sorted(maps.Keys(overrides)) {
			if !locatesCode(key) && !sameValue(key, overrides[key], shared.get(key).Value) {
				imported.ownSettings = append(imported.ownSettings, key)
			}
		}
		all = append(all, imported)
	}
	return all, nil
}

// dropOverrides makes an imported stack follow the stack set in all but its own settings.
func (s *stackSet) dropOverrides(ctx context.Context, imported importedStack) ([]accountResult, error) {
	overrides := []types.Parameter{} // An empty list drops every override, and no list drops none.
	for _, key := range imported.ownSettings {
		overrides = append(overrides, kept(key))
	}
	return s.run(ctx, "updating the imported stack of the account "+imported.account, func(id *string) (*string, error) {
		out, err := s.client.UpdateStackInstances(ctx, &cloudformation.UpdateStackInstancesInput{
			StackSetName: &s.name, CallAs: s.callAs, OperationId: id, OperationPreferences: everywhereAtOnce,
			ParameterOverrides: overrides,
			Regions:            []string{imported.region},
			DeploymentTargets: &types.DeploymentTargets{
				OrganizationalUnitIds: []string{imported.ou},
				Accounts:              []string{imported.account},
				AccountFilterType:     types.AccountFilterTypeIntersection,
			},
		})
		if err != nil {
			return nil, err
		}
		return out.OperationId, nil
	})
}
