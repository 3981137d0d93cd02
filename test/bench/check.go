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

// checker measures "slr check" on inputs that it writes to a folder.
type checker struct{ slr, dir string }

func check() error {
	slr, err := testbed.Build("cmd/slr")
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	c := checker{slr, dir}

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
	if err := c.small(); err != nil {
		return err
	}
	return c.folder()
}

func (c checker) shape(s shape, sizes []int) error {
	path, row := filepath.Join(c.dir, "input"), fmt.Sprintf("  %-31s", s.name)
	for _, size := range sizes {
		if err := os.WriteFile(path, s.text(size), 0o644); err != nil {
			return err
		}
		figures, err := c.measure(path)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		row += fmt.Sprintf(" | %5g MB: %s", float64(size)/megabyte, figures)
	}
	fmt.Println(row)
	return nil
}

// small measures templates of a few kilobytes whose values have very many choices.
func (c checker) small() error {
	paths, err := filepath.Glob(filepath.Join(testbed.Root(), "test/bench/testdata/limits/*"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		figures, err := c.measure(path)
		if err != nil {
			return err
		}
		fmt.Printf("  %-31s | %s\n", filepath.Base(path), figures)
	}
	return nil
}

func (c checker) folder() error {
	const files, size = 500, 20 * kilobyte
	dir := filepath.Join(c.dir, "folder")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for i := range files {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), ordinary[0].text(size), 0o644); err != nil {
			return err
		}
	}
	oneCore, err := c.measure(dir, "GOMAXPROCS=1")
	if err != nil {
		return err
	}
	allCores, err := c.measure(dir)
	fmt.Printf("  %d templates of %d KB | one core: %s | all cores: %s\n", files, size/kilobyte, oneCore, allCores)
	return err
}

// measure returns the time and peak memory of a check, and says if slr refused it.
func (c checker) measure(path string, env ...string) (string, error) {
	const limit, unusable = time.Minute, 2
	var status int
	m, err := alternate(3, func() (s sample, err error) {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		cmd := exec.CommandContext(ctx, c.slr, "check", path)
		cmd.Env = append(cmd.Environ(), env...)
		s, err = watch(cmd)
		if status = cmd.ProcessState.ExitCode(); status < 0 {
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
