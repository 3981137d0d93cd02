package install

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// inspect reads the stack, waits until it is at rest, and refuses one that an
// install must not or cannot change.
func (s *stack) inspect(ctx context.Context) error {
	if err := s.read(ctx); err != nil || s.described.StackId == nil {
		return err
	}
	status := s.described.StackStatus
	switch {
	case status == types.StackStatusReviewInProgress:
		return fmt.Errorf("the stack %s holds only a change set that was never run. Run that change set or delete the stack, then install again", s.name)
	case !isOurs(s.described):
		return fmt.Errorf("the stack %s exists and was not made by ensure-slr, so it was left alone. Give another --stack-name", s.name)
	case s.described.ParentId != nil || s.inStackSet():
		return fmt.Errorf("the stack %s belongs to a parent stack or a stack set. Update that instead", s.name)
	case inProgress(string(status)):
		if err := s.waitUntilAtRest(ctx); err != nil {
			return err
		}
		s.described = types.Stack{} // It may have gone, or have another template.
		return s.inspect(ctx)
	case s.live(), neverRan(status):
		return nil
	}
	return fmt.Errorf("the stack %s is %s, and cannot be updated. %s, then install again", s.name, status, remedyFor(status))
}

// stackSetPrefix starts the name of every stack that a stack set creates.
const stackSetPrefix = "StackSet-"

// inStackSet reports whether a stack set created the stack. One that it imported
// keeps its name, and is known by where its code is.
func (s *stack) inStackSet() bool {
	return strings.HasPrefix(s.name, stackSetPrefix) || hasSettings(s.described) && organizationBuckets.MatchString(s.parameters()[codeBucketPrefix])
}

// waitUntilAtRest waits for an operation that another run started.
func (s *stack) waitUntilAtRest(ctx context.Context) error {
	s.progress(fmt.Sprintf("Waiting for the stack %s, which is %s", s.name, s.described.StackStatus))
	if err := s.skipEvents(ctx); err != nil {
		return err
	}
	return poll(ctx, "the stack "+s.name, stackLimit, func() (bool, error) {
		if err := s.read(ctx); err != nil {
			return false, err
		}
		events, err := s.newEvents(ctx)
		for _, e := range events {
			s.report(e)
		}
		return !inProgress(string(s.described.StackStatus)), err
	})
}

func remedyFor(status types.StackStatus) string {
	switch status {
	case types.StackStatusUpdateRollbackFailed:
		return `Run "aws cloudformation continue-update-rollback"`
	case types.StackStatusUpdateFailed:
		return `Run "aws cloudformation rollback-stack"`
	default:
		return "Delete it"
	}
}
