package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
	"github.com/ensureslr/ensure-slr/internal/terraform"
)

// stdin is the name of standard input.
const stdin = "-"

// file is a file and what came of reading it.
type file struct {
	name   string
	named  bool           // by the user, so that it must be a template or a plan
	stacks []*stack.Stack // one for a template, and one for each account of a plan
	err    error
}

func (f *file) open(standardInput io.Reader) {
	if f.name == stdin {
		f.err = f.read(standardInput)
		return
	}
	r, err := os.Open(f.name)
	if f.err = err; err == nil {
		defer r.Close()
		f.err = f.read(r)
	}
}

func (f *file) read(r io.Reader) error {
	text := bufio.NewReader(r)
	head, _ := text.Peek(text.Size()) // A reader that has failed fails again below.
	isPlan, err := terraform.Sniff(f.name, head)
	if err != nil {
		return err
	}
	if isPlan {
		f.stacks, err = terraform.Read(text)
		for _, st := range f.stacks {
			st.Name = f.name
		}
		return err
	}
	t, err := template.Read(text)
	if err == nil {
		f.stacks = []*stack.Stack{{Name: f.name, Template: t}}
	}
	return err
}

// template returns the file's stack if it is a template, or else nil.
func (f *file) template() *stack.Stack {
	if f == nil || f.err != nil || f.stacks[0].Dialect == stack.Terraform {
		return nil
	}
	return f.stacks[0]
}

// meant reports whether the file is a template or a plan, even a broken one.
func (f *file) meant() bool {
	return !errors.Is(f.err, template.ErrNotTemplate) && !errors.Is(f.err, terraform.ErrNotPlan) && f.reason() == ""
}

// reason says why the file is passed over, if that is worth saying.
func (f *file) reason() string {
	for err, reason := range reasons {
		if errors.Is(f.err, err) {
			return reason
		}
	}
	return ""
}

// regular reports whether reading a file will end, unlike reading a pipe.
func regular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// readSmall reads a regular file that describes others.
func readSmall(name string) ([]byte, error) {
	const maxSize = 64 << 20
	info, err := os.Stat(name)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return nil, os.ErrNotExist
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is over the limit of %d MB", maxSize>>20)
	}
	return os.ReadFile(name)
}

// realPath is the same for all the names of a file.
func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil && name != stdin {
		name = absolute
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}
