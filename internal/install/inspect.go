package install

import (
	"context"
	"fmt"
	"maps"
	"slices"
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
	status := s.now.StackStatus
	if status == types.StackStatusReviewInProgress {
		return fmt.Errorf("the stack %s holds only a change set that was never run. Run that change set or delete the stack, then install again", s.name)
	}
	if err := s.checkOurs(ctx); err != nil {
		return err
	}

	switch {
	case s.busy():
		s.progress(fmt.Sprintf("Waiting for the stack %s, which is %s", s.name, status))
		if err := s.skipEvents(ctx); err != nil {
			return err
		}
		if _, err := s.watch(ctx); err != nil {
			return err
		}
		s.now = types.Stack{} // It may have gone, or have another template.
		return s.inspect(ctx)
	case s.live(), status == types.StackStatusRollbackComplete, status == types.StackStatusRollbackFailed:
		return nil
	default:
		return fmt.Errorf("the stack %s is %s, and cannot be updated. %s, then install again", s.name, status, wayOut(status))
	}
}

// checkOurs refuses another's stack, and one that has something which our template would remove.
func (s *stack) checkOurs(ctx context.Context) error {
	out, err := s.client.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: s.now.StackId, TemplateStage: types.TemplateStageProcessed})
	if err != nil {
		return failure("reading the template of the stack "+s.name, err)
	}
	deployed, err := readTemplate(aws.ToString(out.TemplateBody))
	if err != nil || !strings.HasSuffix(deployed.Description, provider.Mark) {
		return fmt.Errorf("the stack %s exists and was not made by ensure-slr, so it was left alone. Give another --stack-name", s.name)
	}
	if s.now.ParentId != nil || strings.HasPrefix(s.name, "StackSet-") {
		return fmt.Errorf("the stack %s belongs to a parent stack or a stack set. Update that instead", s.name)
	}

	maps.DeleteFunc(deployed.Parameters, func(key string, _ parameter) bool { return locatesCode(key) })
	if lost := slices.Concat(
		beyond("resource", deployed.Resources, s.template.Resources),
		beyond("parameter", deployed.Parameters, s.template.Parameters),
		beyond("output", deployed.Outputs, s.template.Outputs),
	); len(lost) > 0 {
		return fmt.Errorf("the stack %s was left alone, because an install would remove %s. "+
			"It comes from an edited template or a newer slr: update it in the way that it was deployed", s.name, strings.Join(lost, ", "))
	}
	return nil
}

// beyond names what a section of the deployed template has and ours lacks.
func beyond[T any](kind string, deployed, ours map[string]T) []string {
	var extra []string
	for _, name := range slices.Sorted(maps.Keys(deployed)) {
		if _, ok := ours[name]; !ok {
			extra = append(extra, "the "+kind+" "+name)
		}
	}
	return extra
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
