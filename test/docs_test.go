package test

import (
	"regexp"
	"testing"
)

// codeBlocks returns a page's fenced blocks in one language.
func codeBlocks(t *testing.T, page, language string) []string {
	t.Helper()
	var blocks []string
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllSubmatch(file(t, page), -1) {
		blocks = append(blocks, string(m[1]))
	}
	return blocks
}
