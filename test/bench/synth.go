package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/testbed"
)

func synth() error {
	app, err := testbed.Build("test/bench/app")
	if err != nil {
		return err
	}
	for _, c := range []struct {
		size, with string
		rounds     int
	}{
		{"-stacks=1 -resources=1", "-declare", 9},
		{"-stacks=1 -resources=450", "-ensure", 9},
		{"-stacks=10 -resources=450", "-ensure", 3},
	} {
		// As under "cdk synth", each run finds the output of the one before.
		subject := func(out, flags string) func() (sample, error) {
			return timed([]string{"CDK_OUTDIR=" + filepath.Join(testbed.Root(), "build", out)}, append([]string{app}, strings.Fields(flags)...)...)
		}
		m, err := alternate(c.rounds, subject("without", c.size), subject("with", c.size+" "+c.with))
		if err != nil {
			return err
		}
		without, more := m[0].took.Seconds(), (m[1].took - m[0].took).Seconds()
		fmt.Printf("  %-26s %5.2f s, and %5.2f s (%.0f%%) more with %s\n", c.size, without, more, 100*more/without, c.with)
	}
	return nil
}
