package template

import (
	"bytes"
	"regexp"
)

// slips are the usual causes of a syntax error, which the parsers do not name.
// Each pattern is tried on the faulty line and the two before it.
var slips = []struct {
	pattern *regexp.Regexp
	remedy  string
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fence"},
	{regexp.MustCompile("\u00a0"), "replace the no-break spaces with plain ones"},
	{regexp.MustCompile(`(?m)^\s*/[/*]`), "if this is JSON, remove the comment"},
	{regexp.MustCompile(`,\s*[}\]]`), "remove the trailing comma"},
	{regexp.MustCompile(`(?m)^ *\t+[\w-]`), "indent with spaces, not tabs"},
}

// syntaxError is a parser's complaint about a line, with the remedy if it shows.
func syntaxError(text []byte, line int, complaint string) error {
	lines := bytes.SplitAfterN(text, []byte("\n"), line+1)
	end := min(line, len(lines))
	near := bytes.Join(lines[max(end-3, 0):end], nil)
	for _, slip := range slips {
		if slip.pattern.Match(near) {
			return &Error{line, complaint + ": " + slip.remedy}
		}
	}
	return &Error{line, complaint}
}
