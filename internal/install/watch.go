package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// The pause between two looks at a busy stack doubles from the first to the last.
const (
	firstPause = 50 * time.Millisecond
	lastPause  = 3 * time.Second
)

// await waits for the operation that was just started to end in want.
func (s *stack) await(ctx context.Context, want types.StackStatus) error {
	events, err := s.watch(ctx)
	if err != nil || s.now.StackStatus == want {
		return err
	}
	return fmt.Errorf("the stack %s is %s: %s", s.name, s.now.StackStatus, cmp.Or(cause(events), aws.ToString(s.now.StackStatusReason)))
}

// cause returns the reason of the first event that went wrong. The later
// failures only follow from it. An export that is refused has no failed event,
// so there the rollback gives the reason.
func cause(events []types.StackEvent) string {
	for _, e := range events {
		status := string(e.ResourceStatus)
		if e.ResourceStatusReason != nil && (strings.HasSuffix(status, "_FAILED") || strings.Contains(status, "ROLLBACK")) {
			return aws.ToString(e.LogicalResourceId) + " failed: " + *e.ResourceStatusReason
		}
	}
	return ""
}

// watch reports the stack's events until it is at rest, and returns them.
func (s *stack) watch(ctx context.Context) ([]types.StackEvent, error) {
	var all []types.StackEvent
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		// The status comes first, so that the events reach up to it.
		if err := s.read(ctx); err != nil {
			return nil, err
		}
		events, err := s.newEvents(ctx)
		if err != nil {
			return nil, err
		}
		for _, e := range events {
			s.progress(aws.ToString(e.LogicalResourceId) + " " + string(e.ResourceStatus))
		}
		if all = append(all, events...); !s.busy() {
			return all, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *stack) busy() bool { return strings.HasSuffix(string(s.now.StackStatus), "_IN_PROGRESS") }

// newEvents returns the events after s.seen, the oldest first.
func (s *stack) newEvents(ctx context.Context) ([]types.StackEvent, error) {
	var events []types.StackEvent
	for pages := s.eventPages(); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, failure("reading the events of the stack "+s.name, err)
		}
		events = append(events, page.StackEvents...)
		if i := slices.IndexFunc(events, func(e types.StackEvent) bool { return aws.ToString(e.EventId) == s.seen }); i >= 0 {
			events = events[:i]
			break
		}
	}
	s.see(events)
	slices.Reverse(events)
	return events, nil
}

// skipEvents passes over the events so far, which may hold an earlier failure.
func (s *stack) skipEvents(ctx context.Context) error {
	page, err := s.eventPages().NextPage(ctx)
	if err != nil {
		return failure("reading the events of the stack "+s.name, err)
	}
	s.see(page.StackEvents)
	return nil
}

func (s *stack) see(newestFirst []types.StackEvent) {
	if len(newestFirst) > 0 {
		s.seen = aws.ToString(newestFirst[0].EventId)
	}
}

func (s *stack) eventPages() *cloudformation.DescribeStackEventsPaginator {
	return cloudformation.NewDescribeStackEventsPaginator(s.client, &cloudformation.DescribeStackEventsInput{StackName: s.now.StackId})
}
