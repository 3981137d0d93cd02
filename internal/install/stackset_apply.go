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

// Apply installs the provider with code, the function's zip. An account that
// fails is in the result, and is no error.
func (p *StackSetPlan) Apply(ctx context.Context, code []byte) (StackSetResult, error) {
	key := keyOf(p.Version, code)
	// A new stack set has no instances, so it needs no code yet. Creating it first
	// means that no bucket is left behind if the caller may not have one.
	if !p.Upgrade {
		if err := p.createStackSet(ctx, key); err != nil {
			return StackSetResult{}, err
		}
	}
	stored, err := p.storeCode(ctx, key, code)
	if err != nil {
		return StackSetResult{}, err
	}
	if err := p.waitForOperations(ctx); err != nil {
		return StackSetResult{}, err
	}

	held, err := p.deploy(ctx, key)
	if err != nil {
		return StackSetResult{}, err
	}
	result := p.set.result(held)
	result.Changed = stored || p.Busy || p.set.operations > 0
	return result, nil
}

// deploy runs the operations that are needed, and returns the stacks that stay held back.
func (p *StackSetPlan) deploy(ctx context.Context, key string) (map[location]Failure, error) {
	heldBefore := p.set.heldAccounts()
	// Overrides come first, so that a looser value never reaches a stack that must not have it.
	if err := p.setOverrides(ctx, p.wantedOverrides()); err != nil {
		return nil, err
	}
	if p.Upgrade && (p.changesStackSet(key) || slices.ContainsFunc(p.set.instances, needsRetry)) {
		if err := p.updateStackSet(ctx, key); err != nil {
			return nil, err
		}
	}
	for _, batch := range p.newInstances() {
		if err := p.createInstances(ctx, batch); err != nil {
			return nil, err
		}
	}

	if err := p.set.readInstances(ctx); err != nil {
		return nil, err
	}
	wanted := p.wantedOverrides()
	held := p.release(wanted, heldBefore)
	return held, p.setOverrides(ctx, wanted)
}

func (p *StackSetPlan) parameters(key string) []types.Parameter {
	return append(p.Settings.parameters(), given(codeBucketPrefix, p.bucketPrefix), given(codeKey, key))
}

func (p *StackSetPlan) createStackSet(ctx context.Context, key string) error {
	p.set.progress("Creating the stack set " + p.Name)
	_, err := p.set.client.CreateStackSet(ctx, &cloudformation.CreateStackSetInput{
		StackSetName: &p.Name, CallAs: p.set.callAs, ClientRequestToken: new(newToken()),
		TemplateBody: new(stackSetTemplate().body), Parameters: p.parameters(key), Tags: tagList(p.Tags), Capabilities: capabilities,
		PermissionModel: types.PermissionModelsServiceManaged,
		// An account that leaves keeps its provider, because its stacks still use it.
		AutoDeployment: &types.AutoDeployment{Enabled: new(true), RetainStacksOnAccountRemoval: new(true)},
	})
	if err != nil {
		return stackSetFailure("creating the stack set "+p.Name, err)
	}
	return nil
}

// storeCode must succeed in every region, since an update of the stack set reaches them all.
func (p *StackSetPlan) storeCode(ctx context.Context, key string, code []byte) (changed bool, err error) {
	changes := make([]bool, len(p.buckets))
	var regions errgroup.Group
	for i, b := range p.buckets {
		regions.Go(func() error {
			changed, err := b.store(ctx, key, code)
			if err != nil {
				return fmt.Errorf("%s: %w", b.stack.region, err)
			}
			changes[i] = changed
			return nil
		})
	}
	err = regions.Wait()
	return slices.Contains(changes, true), err
}

// waitForOperations follows those that were under way when the plan was made, and reads what they left.
func (p *StackSetPlan) waitForOperations(ctx context.Context) error {
	if !p.Busy && !slices.ContainsFunc(p.set.instances, isDeploying) {
		return nil
	}
	for _, id := range p.underWay {
		p.set.progress(fmt.Sprintf("Waiting for the operation %s, which is under way", id))
		if _, _, err := p.set.follow(ctx, "waiting for the stack set "+p.Name, id); err != nil {
			return err
		}
	}
	err := poll(ctx, "the instances of the stack set "+p.Name, stackSetLimit, func() (bool, error) {
		err := p.set.readInstances(ctx)
		return !slices.ContainsFunc(p.set.instances, isDeploying), err
	})
	if err != nil {
		return err
	}
	if err := p.set.readOverrides(ctx); err != nil {
		return err
	}
	return p.set.readTargets(ctx)
}

// changesStackSet reports whether an update has anything new. CloudFormation would run it in any case.
func (p *StackSetPlan) changesStackSet(key string) bool {
	present := p.set.parameters()
	return aws.ToString(p.set.described.TemplateBody) != stackSetTemplate().body ||
		present[codeKey] != key || present[codeBucketPrefix] != p.bucketPrefix ||
		!maps.Equal(p.OldTags, p.Tags) ||
		slices.ContainsFunc(p.Settings, func(s Setting) bool { return !sameValue(s.Key, s.Old, s.Value) })
}

// updateStackSet names no OU and no region, so it updates every instance and retries those that failed.
func (p *StackSetPlan) updateStackSet(ctx context.Context, key string) error {
	p.set.progress("Updating the stack set " + p.Name)
	return p.set.run(ctx, "updating the stack set "+p.Name, func(id *string) (*string, error) {
		out, err := p.set.client.UpdateStackSet(ctx, &cloudformation.UpdateStackSetInput{
			StackSetName: &p.Name, CallAs: p.set.callAs, OperationId: id, OperationPreferences: everywhereAtOnce,
			TemplateBody: new(stackSetTemplate().body), Parameters: p.parameters(key), Tags: tagList(p.Tags),
			Capabilities: sortedSet(capabilities, p.set.described.Capabilities),
		})
		if err != nil {
			return nil, err
		}
		return out.OperationId, nil
	})
}
