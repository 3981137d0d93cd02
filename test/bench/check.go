package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
)

const (
	kilobyte = 1000
	megabyte = 1000 * kilobyte
)

// checker measures slr on inputs that it writes to a folder.
type checker struct{ slr, dir string }

// withChecker returns a section that measures with a new checker.
func withChecker(section func(checker) error) func() error {
	return func() error {
		slr, err := testbed.Build("cmd/slr")
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		return section(checker{slr, dir})
	}
}

// files measures single files.
func (c checker) files() error {
	for _, series := range []struct {
		shapes []shape
		sizes  []int
	}{
		{ordinary, []int{100 * kilobyte, megabyte, 10 * megabyte}},
		{hostile, []int{100 * kilobyte, megabyte}},
		{[]shape{terraformPlan}, []int{10 * megabyte, 100 * megabyte}},
	} {
		for _, s := range series.shapes {
			if err := c.shape(s, series.sizes); err != nil {
				return err
			}
		}
	}
	return c.small()
}

func (c checker) shape(s shape, sizes []int) error {
	path := filepath.Join(c.dir, "input")
	fmt.Printf("  %-31s", s.name)
	for _, size := range sizes {
		if err := os.WriteFile(path, s.text(size), 0o644); err != nil {
			return err
		}
		figures, err := c.measure("check", path)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Printf(" | %5g MB: %s", float64(size)/megabyte, figures)
	}
	fmt.Println()
	return nil
}

// small measures templates of a few kilobytes whose values have very many choices.
func (c checker) small() error {
	paths, err := filepath.Glob(filepath.Join(testbed.Root(), "test/bench/testdata/limits/*"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		figures, err := c.measure("check", path)
		if err != nil {
			return err
		}
		fmt.Printf("  %-31s | %s\n", filepath.Base(path), figures)
	}
	return nil
}

// folders measures folders of templates that have nothing to do with each other.
func (c checker) folders() error {
	const size = 100 * kilobyte
	for _, s := range ordinary {
		text := string(s.text(size))
		fmt.Printf("  %-31s", "a folder of "+s.name)
		for _, n := range []int{100, 400} {
			files := map[string]string{}
			for i := range n {
				files[fileName(i)] = text
			}
			dir, err := c.writeFolder(files)
			if err != nil {
				return err
			}
			figures, err := c.measure("check", dir)
			if err != nil {
				return err
			}
			fmt.Printf(" | %5d MB: %s", n*size/megabyte, figures)
		}
		fmt.Println()
	}
	return nil
}

// writeFolder returns a folder that holds only these files.
func (c checker) writeFolder(files map[string]string) (string, error) {
	dir, err := os.MkdirTemp(c.dir, "folder")
	if err != nil {
		return "", err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// measure returns the time and peak memory of slr, and says if it refused its input.
func (c checker) measure(args ...string) (string, error) {
	const (
		limit    = time.Minute
		unusable = 2
	)
	var status int
	m, err := alternate(3, func() (s sample, err error) {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		cmd := exec.CommandContext(ctx, c.slr, args...)
		s, err = watch(cmd)
		status = cmd.ProcessState.ExitCode()
		if status < 0 {
			return s, fmt.Errorf("slr did not finish within %v: %w", limit, err)
		}
		return s, nil
	})
	if err != nil {
		return "", err
	}
	figures := fmt.Sprintf("%5d ms %4d MiB", m[0].took.Milliseconds(), m[0].peakKB/1024)
	if status == unusable {
		figures += ", refused"
	}
	return figures, nil
}

// watch runs a command, and reads its peak memory until it ends.
func watch(cmd *exec.Cmd) (s sample, err error) {
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return s, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			s.took = time.Since(start)
			return s, err
		case <-time.After(2 * time.Millisecond):
			kB, _ := peakKB(cmd.Process.Pid) // It fails only once the process has ended.
			s.peakKB = max(s.peakKB, kB)
		}
	}
}
