package docs

import (
	"go/build"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// imports holds, by the last part of a package's path, those of ours that it imports.
type imports map[string][]string

func (all imports) read(t *testing.T, dir string) {
	t.Helper()
	if _, done := all[path.Base(dir)]; done {
		return
	}
	pkg, err := build.ImportDir(filepath.Join(testbed.Root(), dir), 0)
	expect.NoError(t, err)
	all[path.Base(dir)] = nil
	for _, imported := range pkg.Imports {
		if ours, ok := strings.CutPrefix(imported, testbed.Module+"/"); ok {
			all[path.Base(dir)] = append(all[path.Base(dir)], path.Base(ours))
			all.read(t, ours)
		}
	}
}

func (all imports) reaches(from, to string) bool {
	return slices.ContainsFunc(all[from], func(next string) bool { return next == to || all.reaches(next, to) })
}

func TestTheDiagramIsTrue(t *testing.T) {
	all := imports{}
	for _, dir := range []string{"cdk", "cmd/slr", "lambda"} {
		all.read(t, dir)
	}
	var want, drawn []string
	for from, imported := range all {
		for _, to := range imported {
			if !slices.ContainsFunc(imported, func(other string) bool { return all.reaches(other, to) }) {
				want = append(want, from+" --> "+to)
			}
		}
	}
	diagram := testbed.CodeBlocks(t, "docs/architecture.md", "mermaid")[0]
	for _, m := range regexp.MustCompile(`(\w+)\S* --> (.*)`).FindAllStringSubmatch(diagram, -1) {
		for to := range strings.SplitSeq(m[2], " & ") {
			drawn = append(drawn, m[1]+" --> "+to)
		}
	}
	slices.Sort(want)
	slices.Sort(drawn)
	expect.Same(t, "arrows", drawn, want...)
}
