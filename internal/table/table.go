// Package table reads the tables of facts about AWS that other packages embed.
package table

import (
	"iter"
	"strings"
)

// Rows yields the tab-separated fields of each line. It skips blank lines, and
// comments, which start with "#".
func Rows(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if line == "" || strings.HasPrefix(line, "#") {
				continue
			}
			if !yield(strings.Split(line, "\t")) {
				return
			}
		}
	}
}
