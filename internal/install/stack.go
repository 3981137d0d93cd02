package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// stack is one of the two stacks of an install.
type stack struct {
	client   *cloudformation.Client
	progress func(string)
	name     string
	template template

	// now is the stack as it was last read. It has no ID if there is none.
	now types.Stack
	// seen is the ID of the last event that needs no report.
	seen string
}

// deploy creates or updates the stack, and waits for the result.
func (s *stack) deploy(ctx context.Context, parameters []types.Parameter) (changed bool, err error) {
	capabilities := []types.Capability{types.CapabilityCapabilityIam}
	if s.live() {
		if err := s.skipEvents(ctx); err != nil {
			return false, err
		}
		_, err := s.client.UpdateStack(ctx, &cloudformation.UpdateStackInput{
			StackName: s.now.StackId, TemplateBody: &s.template.body, Parameters: parameters, Capabilities: capabilities,
		})
		if answered(err, "ValidationError", "No updates are to be performed") {
			return false, nil
		}
		if err != nil {
			return false, failure("updating the stack "+s.name, err)
		}
		return true, s.await(ctx, types.StackStatusUpdateComplete)
	}

	if s.now.StackId != nil {
		if err := s.deleteRemains(ctx); err != nil {
			return false, err
		}
	}
	created, err := s.client.CreateStack(ctx, &cloudformation.CreateStackInput{
		StackName: &s.name, TemplateBody: &s.template.body, Parameters: parameters, Capabilities: capabilities,
	})
	if err != nil {
		return false, failure("creating the stack "+s.name, err)
	}
	s.now, s.seen = types.Stack{StackId: created.StackId}, ""
	return true, s.await(ctx, types.StackStatusCreateComplete)
}

// deleteRemains deletes a stack whose create failed, which cannot be updated.
func (s *stack) deleteRemains(ctx context.Context) error {
	s.progress(fmt.Sprintf("Deleting the stack %s, whose create failed", s.name))
	if err := s.skipEvents(ctx); err != nil {
		return err
	}
	if _, err := s.client.DeleteStack(ctx, &cloudformation.DeleteStackInput{StackName: s.now.StackId}); err != nil {
		return failure("deleting the stack "+s.name, err)
	}
	return s.await(ctx, types.StackStatusDeleteComplete)
}

// read refreshes s.now. Once it has the ID, it follows the stack through a delete.
func (s *stack) read(ctx context.Context) error {
	out, err := s.client.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: cmp.Or(s.now.StackId, &s.name)})
	if s.now.StackId == nil && answered(err, "ValidationError", "does not exist") {
		return nil
	}
	if err != nil {
		return failure("reading the stack "+s.name, err)
	}
	for _, found := range out.Stacks {
		s.now = found
	}
	return nil
}

// live reports whether the stack exists and can be updated.
func (s *stack) live() bool {
	return slices.Contains([]types.StackStatus{
		types.StackStatusCreateComplete, types.StackStatusUpdateComplete, types.StackStatusUpdateRollbackComplete,
		types.StackStatusImportComplete, types.StackStatusImportRollbackComplete,
	}, s.now.StackStatus)
}

// parameters returns a live stack's values. Those of a failed create may be why it failed.
func (s *stack) parameters() map[string]string {
	if !s.live() {
		return nil
	}
	values := map[string]string{}
	for _, p := range s.now.Parameters {
		values[aws.ToString(p.ParameterKey)] = aws.ToString(p.ParameterValue)
	}
	return values
}

func (s *stack) output(key string) string {
	for _, o := range s.now.Outputs {
		if aws.ToString(o.OutputKey) == key {
			return aws.ToString(o.OutputValue)
		}
	}
	return ""
}
