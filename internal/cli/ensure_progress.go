package cli

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/ensureslr/ensure-slr/internal/ensure"
)

// retryProgress returns a function that prints a retry, unless it has just printed another.
func retryProgress(progress io.Writer) func(ensure.Retry) {
	const every = 5 * time.Second
	var mu sync.Mutex
	var printedAt time.Time
	return func(r ensure.Retry) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(printedAt) >= every {
			printedAt = time.Now()
			printLine(progress, "Retrying iam:%s for %s: %s", r.Action, r.Spec, r.Cause)
		}
	}
}

// waitWithProgress returns once every role is age old, and prints the time that is left.
func waitWithProgress(ctx context.Context, client *ensure.Client, age time.Duration, roles []ensure.Role, progress io.Writer) error {
	const every = 10 * time.Second
	for {
		left := ensure.Remaining(age, roles...)
		if left == 0 {
			return nil
		}
		printLine(progress, "Waiting for IAM to propagate: %v left", left.Round(time.Second))
		step, cancel := context.WithTimeout(ctx, every)
		err := client.Wait(step, age, roles...)
		cancel()
		if ctx.Err() != nil {
			return err
		}
	}
}
