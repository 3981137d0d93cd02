// Package source finds the templates that a user names, and links them.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Broken is an input that could not be checked.
type Broken struct {
	File  string `json:"file"`
	Line  int    `json:"line,omitempty"`
	Cause string `json:"message"`
}

func (b Broken) Error() string {
	if b.Line == 0 {
		return b.File + ": " + b.Cause
	}
	return fmt.Sprintf("%s:%d: %s", b.File, b.Line, b.Cause)
}

type loader struct {
	stacks []*check.Stack
	broken []Broken
	byPath map[string]*check.Stack // nil for a broken file
}

// Load reads files, folders and "-", each file once.
func Load(paths []string, stdin io.Reader) ([]*check.Stack, []Broken) {
	l := loader{byPath: map[string]*check.Stack{}}
	for _, name := range paths {
		info, err := os.Stat(name)
		switch {
		case name == "-":
			err = l.read(name, stdin)
		case err == nil && info.IsDir():
			err = l.folder(name)
		case err == nil:
			err = l.file(name)
		}
		l.fail(name, err)
	}
	l.linkAssemblies()
	return l.stacks, l.broken
}

// folder reads every template under dir, and passes over other files.
func (l *loader) folder(dir string) error {
	files, found := os.DirFS(dir), false
	err := fs.WalkDir(files, ".", func(relative string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && relative != "." && foreign(path.Base(relative)) {
			return fs.SkipDir
		}
		name := filepath.Join(dir, relative)
		if err == nil {
			if info, err := fs.Stat(files, relative); err != nil || !info.Mode().IsRegular() {
				return nil //nolint:nilerr // A dangling link is no more a template than a socket is.
			}
			err = l.file(name)
		}
		if !errors.Is(err, template.ErrNotTemplate) {
			found = true
			l.fail(name, err)
		}
		return nil
	})
	if err == nil && !found {
		return errors.New(`no template in this folder: for a CDK app, run "cdk synth" and give cdk.out`)
	}
	return err
}

// foreign reports whether a folder holds other people's files, or copies.
func foreign(name string) bool {
	return name == "node_modules" || name == "vendor" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "asset.")
}

func (l *loader) file(name string) error {
	if _, seen := l.byPath[absolute(name)]; seen {
		return nil
	}
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	return l.read(name, f)
}

func (l *loader) read(name string, r io.Reader) error {
	t, err := template.Read(r)
	if err != nil {
		return err
	}
	stack := &check.Stack{Name: name, Template: t}
	l.stacks, l.byPath[absolute(name)] = append(l.stacks, stack), stack
	return nil
}

func (l *loader) fail(name string, err error) {
	if err == nil {
		return
	}
	broken := Broken{File: name, Cause: err.Error()}
	if e, ok := errors.AsType[*template.Error](err); ok {
		broken.Line, broken.Cause = e.Line, e.Cause
	} else if e, ok := errors.AsType[*fs.PathError](err); ok {
		broken.Cause = e.Err.Error()
	}
	l.broken, l.byPath[absolute(name)] = append(l.broken, broken), nil
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}
