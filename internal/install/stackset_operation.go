package install

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// stackSetLimit is how long to wait for an operation on a stack set.
const stackSetLimit = 12 * time.Hour

// everywhereAtOnce keeps one account's failure from stopping or slowing the others.
// The operation then succeeds whatever happens, so only its results tell.
var everywhereAtOnce = &types.StackSetOperationPreferences{
	RegionConcurrencyType:      types.RegionConcurrencyTypeParallel,
	ConcurrencyMode:            types.ConcurrencyModeSoftFailureTolerance,
	MaxConcurrentPercentage:    aws.Int32(100),
	FailureTolerancePercentage: aws.Int32(100),
}

// accountResult is how an operation went in one region of one account.
type accountResult = types.StackSetOperationResultSummary

// run starts an operation, as soon as the stack set is free, and adds its results to s.results.
// The function start makes the call with an operation ID, and returns the ID from the answer.
func (s *stackSet) run(ctx context.Context, doing string, start func(id *string) (*string, error)) error {
	id := newToken()
	began := time.Now()
	saidBusy := false
	err := poll(ctx, "the stack set "+s.name+" to be free", stackSetLimit, func() (bool, error) {
		started, err := start(&id)
		switch {
		case err == nil:
			id = aws.ToString(started)
			return true, nil
		case answered(err, "OperationIdAlreadyExistsException", ""): // An attempt that seemed to fail took effect.
			return true, nil
		case answered(err, "OperationInProgressException", ""):
			if !saidBusy {
				s.progress("Waiting for another operation on the stack set " + s.name)
			}
			saidBusy = true
			return false, nil
		case stackSetIsMissing(err) && time.Since(began) < staleLimit: // It is too new to be found.
			return false, nil
		}
		return false, stackSetFailure(doing, err)
	})
	if err != nil {
		return err
	}

	operation, results, err := s.follow(ctx, doing, id)
	if err != nil {
		return err
	}
	explained := operation.Status == types.StackSetOperationStatusFailed && countResults(results).failed > 0
	if operation.Status != types.StackSetOperationStatusSucceeded && !explained {
		return fmt.Errorf("%s: the operation %s is %s. %s", doing, id, operation.Status, aws.ToString(operation.StatusReason))
	}
	s.operations++
	s.results = append(s.results, results...)
	return nil
}

// follow reports an operation's progress until it has ended, and its results have caught up with that.
func (s *stackSet) follow(ctx context.Context, doing, id string) (operation types.StackSetOperation, results []accountResult, err error) {
	lastBusy := time.Now()
	var reported resultCounts
	err = poll(ctx, "the operation "+id, stackSetLimit, func() (bool, error) {
		mayBeStale := time.Since(lastBusy) < staleLimit
		var err error
		operation, results, err = s.readOperation(ctx, id)
		if answered(err, "OperationNotFoundException", "") && mayBeStale {
			return false, nil
		}
		if err != nil {
			return false, failure("reading the operation "+id, err)
		}

		counts := countResults(results)
		if counts != reported {
			s.progress(fmt.Sprintf("Stack set %s: %d succeeded, %d failed, %d to go", s.name, counts.succeeded, counts.failed, counts.unfinished))
			reported = counts
		}
		if isUnderWay(operation.Status) {
			lastBusy = time.Now()
			return false, nil
		}
		caughtUp := counts.unfinished == 0 && (operation.StatusDetails == nil || counts.failed >= int(aws.ToInt32(operation.StatusDetails.FailedStackInstancesCount)))
		if !caughtUp && !mayBeStale {
			return false, fmt.Errorf(`%s: the operation %s has ended, but its results are incomplete. See "slr status"`, doing, id)
		}
		return caughtUp, nil
	})
	return operation, results, err
}

func (s *stackSet) readOperation(ctx context.Context, id string) (types.StackSetOperation, []accountResult, error) {
	// The status comes first, so that the results reach up to it.
	out, err := s.client.DescribeStackSetOperation(ctx, &cloudformation.DescribeStackSetOperationInput{StackSetName: &s.name, OperationId: &id, CallAs: s.callAs})
	if err != nil {
		return types.StackSetOperation{}, nil, err
	}
	var results []accountResult
	pages := cloudformation.NewListStackSetOperationResultsPaginator(s.client,
		&cloudformation.ListStackSetOperationResultsInput{StackSetName: &s.name, OperationId: &id, CallAs: s.callAs})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return types.StackSetOperation{}, nil, err
		}
		results = append(results, page.Summaries...)
	}
	return *out.StackSetOperation, results, nil
}

type resultCounts struct{ succeeded, failed, unfinished int }

func countResults(results []accountResult) resultCounts {
	var counts resultCounts
	for _, r := range results {
		switch r.Status {
		case types.StackSetOperationResultStatusSucceeded:
			counts.succeeded++
		case types.StackSetOperationResultStatusPending, types.StackSetOperationResultStatusRunning:
			counts.unfinished++
		default:
			counts.failed++
		}
	}
	return counts
}

func isUnderWay(status types.StackSetOperationStatus) bool {
	return slices.Contains([]types.StackSetOperationStatus{
		types.StackSetOperationStatusQueued, types.StackSetOperationStatusRunning, types.StackSetOperationStatusStopping,
	}, status)
}

// operationsUnderWay returns the IDs of the operations that have not ended.
func (s *stackSet) operationsUnderWay(ctx context.Context) ([]string, error) {
	var ids []string
	pages := cloudformation.NewListStackSetOperationsPaginator(s.client, &cloudformation.ListStackSetOperationsInput{StackSetName: &s.name, CallAs: s.callAs})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, failure("listing the operations of the stack set "+s.name, err)
		}
		for _, operation := range page.Summaries {
			if isUnderWay(operation.Status) {
				ids = append(ids, aws.ToString(operation.OperationId))
			}
		}
	}
	return ids, nil
}
