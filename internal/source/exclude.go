package source

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs name the files and folders to leave out. Each may match at any depth.
type Globs struct{ patterns []string }

// NewGlobs returns an error for a malformed pattern.
func NewGlobs(patterns []string) (Globs, error) {
	var g Globs
	for _, pattern := range patterns {
		if pattern == "" || !doublestar.ValidatePathPattern(pattern) {
			return g, fmt.Errorf("%q is not a pattern: give one such as 'test/**' or '*.draft.yaml'", pattern)
		}
		g.patterns = append(g.patterns, "**/"+slashed(pattern))
	}
	return g, nil
}

// match reports whether a pattern matches the end of a path.
func (g Globs) match(name string) bool {
	return slices.ContainsFunc(g.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, slashed(name)) })
}

// cover is match for a file that no walk has led to: its folders count too, as far
// as they are within the working folder.
func (g Globs) cover(name string) bool {
	if name == stdin || filepath.Clean(name) == "." {
		return false
	}
	return g.match(name) || filepath.IsLocal(name) && g.cover(filepath.Dir(filepath.Clean(name)))
}

func slashed(name string) string {
	return strings.TrimPrefix(path.Clean(filepath.ToSlash(name)), "/")
}
