package install

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/ensureslr/ensure-slr/internal/provider"
)

// inspect reads the stack, waits until it is at rest, and refuses one that an
// install must not or cannot change.
func (s *stack) inspect(ctx context.Context) error {
	if err := s.read(ctx); err != nil || s.now.StackId == nil {
		return err
	}
	switch {
	case s.now.StackStatus == types.StackStatusReviewInProgress:
		return fmt.Errorf("the stack %s holds only a change set that was never run. Run that change set or delete the stack, then install again", s.name)
	case !strings.HasSuffix(aws.ToString(s.now.Description), provider.Mark):
		return fmt.Errorf("the stack %s exists and was not made by ensure-slr, so it was left alone. Give another --stack-name", s.name)
	case s.now.ParentId != nil || strings.HasPrefix(s.name, "StackSet-"):
		return fmt.Errorf("the stack %s belongs to a parent stack or a stack set. Update that instead", s.name)
	}

	if s.busy() {
		s.progress(fmt.Sprintf("Waiting for the stack %s, which is %s", s.name, s.now.StackStatus))
		if err := s.skipEvents(ctx); err != nil {
			return err
		}
		if _, err := s.watch(ctx); err != nil {
			return err
		}
	}
	switch status := s.now.StackStatus; {
	case status == types.StackStatusDeleteComplete:
		s.now = types.Stack{}
		return nil
	case s.live(), status == types.StackStatusRollbackComplete, status == types.StackStatusRollbackFailed:
		return s.refuseAdditions(ctx)
	default:
		return fmt.Errorf("the stack %s is %s, and cannot be updated. %s, then install again", s.name, status, wayOut(status))
	}
}

// refuseAdditions refuses a stack that has something which our template would remove.
func (s *stack) refuseAdditions(ctx context.Context) error {
	out, err := s.client.DescribeStackResources(ctx, &cloudformation.DescribeStackResourcesInput{StackName: s.now.StackId})
	if err != nil {
		return failure("reading the resources of the stack "+s.name, err)
	}
	var extra []string
	for _, r := range out.StackResources {
		if _, ours := s.template.Resources[aws.ToString(r.LogicalResourceId)]; !ours {
			extra = append(extra, "the resource "+aws.ToString(r.LogicalResourceId))
		}
	}
	for _, p := range s.now.Parameters {
		key := aws.ToString(p.ParameterKey)
		if _, ours := s.template.Parameters[key]; !ours && !locatesCode(key) {
			extra = append(extra, "the parameter "+key)
		}
	}
	if len(extra) > 0 {
		return fmt.Errorf("the stack %s was left alone, because an install would remove %s. "+
			"It comes from an edited template or a newer slr: update it in the way that it was deployed", s.name, strings.Join(extra, " and "))
	}
	return nil
}

func wayOut(status types.StackStatus) string {
	switch status {
	case types.StackStatusUpdateRollbackFailed:
		return `Run "aws cloudformation continue-update-rollback"`
	case types.StackStatusUpdateFailed:
		return `Run "aws cloudformation rollback-stack"`
	default:
		return "Delete it"
	}
}
