package source

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/stack"
)

var errOutside = errors.New("it is outside the paths that you gave: to have it changed, give its own path too")

// notOwned returns the templates that a nested stack's path or a link has led to,
// but that are not the user's to change. The user's own are those under a named
// folder, or beside or below a named file, unless they are in an installed module.
func notOwned(files []*file, folders []*folder) map[*stack.Stack]error {
	owned := map[string]bool{}
	for _, f := range folders {
		owned[realPath(f.name)] = true
	}
	for _, f := range files {
		if f.named {
			owned[realPath(filepath.Dir(f.name))] = true
		}
	}

	reasons := map[*stack.Stack]error{}
	for _, f := range files {
		st := f.template()
		if st == nil || f.name == stdin {
			continue
		}
		if err := checkOwned(f, owned); err != nil {
			reasons[st] = err
		}
	}
	return reasons
}

func checkOwned(f *file, owned map[string]bool) error {
	dir := filepath.Dir(f.path)
	top := dir
	for !owned[top] && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	if !owned[top] {
		if !f.named {
			return errOutside
		}
		top = realPath(filepath.Dir(f.name)) // The user named a link, which may lead anywhere.
	}

	relative, _ := filepath.Rel(top, dir)
	steps := strings.Split(relative, string(filepath.Separator))
	i := slices.IndexFunc(steps, func(step string) bool { return step != "." && step != ".." && holdsCopies(step) })
	if i >= 0 {
		return fmt.Errorf("it is in %s, so a tool may have installed it, and would undo a change", steps[i])
	}
	return nil
}
