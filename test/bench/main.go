// Command bench prints the figures of docs/performance.md. Give it the names of
// sections to run only those. It reads memory from /proc, so it needs Linux.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
)

func main() {
	log.SetFlags(0)
	testbed.Isolate()
	fmt.Printf("%s, %s/%s, %d cores. Every figure is a median.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, section := range []struct {
		name string
		run  func() error
	}{
		{"start", coldStart},
		{"lists", lists},
		{"crowd", crowd},
		{"macro", macro},
		{"check", withChecker(checker.files)},
		{"folders", withChecker(checker.folders)},
		{"linked", withChecker(checker.linked)},
		{"synth", synth},
	} {
		if len(os.Args) > 1 && !slices.Contains(os.Args[1:], section.name) {
			continue
		}
		fmt.Printf("\n%s\n", section.name)
		if err := section.run(); err != nil {
			log.Fatal(err)
		}
	}
}

// sample is one run.
type sample struct {
	took          time.Duration
	peakKB, calls int
}

// alternate runs the subjects in turn, so that noise falls on all alike, and
// returns the medians of each. A first round warms the caches and is dropped.
func alternate(rounds int, subjects ...func() (sample, error)) ([]sample, error) {
	runs := make([][]sample, len(subjects))
	for range rounds + 1 {
		for i, subject := range subjects {
			s, err := subject()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], s)
		}
	}
	var medians []sample
	for _, all := range runs {
		medians = append(medians, sample{
			took:   time.Duration(median(all[1:], func(s sample) int { return int(s.took) })),
			peakKB: median(all[1:], func(s sample) int { return s.peakKB }),
			calls:  median(all[1:], func(s sample) int { return s.calls }),
		})
	}
	return medians, nil
}

func median(samples []sample, value func(sample) int) int {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return value(a) - value(b) })
	return value(sorted[len(sorted)/2])
}

// timed is the subject that runs a command.
func timed(env []string, command ...string) func() (sample, error) {
	return func() (sample, error) {
		start := time.Now()
		_, err := testbed.Run(testbed.Root(), env, command...)
		return sample{took: time.Since(start)}, err
	}
}
