package template

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
)

// slips are the usual causes of a syntax error, which the parsers do not name.
// Each pattern is tried on the faulty line and the two before it.
var slips = []struct {
	pattern string
	remedy  string
}{
	{"(?m)^```", "remove the Markdown fence"},
	{"\u00a0", "replace the no-break spaces with plain ones"},
	{`(?m)^\s*/[/*]`, "if this is JSON, remove the comment"},
	{`,\s*[}\]]`, "remove the trailing comma"},
	{`(?m)^ *\t+[\w-]`, "indent with spaces, not tabs"},
}

// syntaxError is a parser's complaint about a line, with the remedy if it shows.
func syntaxError(text []byte, line int, complaint string) error {
	lines := bytes.SplitAfterN(text, []byte("\n"), line+1)
	end := min(line, len(lines))
	near := bytes.Join(lines[max(end-3, 0):end], nil)
	for _, slip := range slips {
		if regexp.MustCompile(slip.pattern).Match(near) {
			return &Error{line, complaint + ": " + slip.remedy}
		}
	}
	return &Error{line, complaint}
}

// maxReparsed bounds the bytes that are parsed again to find an error's line.
const maxReparsed = 1 << 20

var errorPrefix = lazyRegexp(`^(?:yaml: )?(?:line (\d+): )?`)

// locate finds the line of a YAML syntax error: the first by which the text
// fails in that way. The library gives the start of the enclosing value, which
// is right for an unclosed quote, but for a resource is the top of Resources. It
// reads only a few tokens past an error, so the search goes back from there.
func locate(read []byte, err error) error {
	ends := []int{0}
	for line := range bytes.Lines(read) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	prefix := errorPrefix().FindStringSubmatch(err.Error())
	complaint := err.Error()[len(prefix[0]):]
	line, _ := strconv.Atoi(prefix[1]) // Some errors have none.

	var where string
	passes, fails := 0, len(ends)-1
	for step, reparsed := 1, 0; fails-passes > 1; step = min(4*step, fails) {
		line = min(line, fails-1)
		if reparsed += ends[line]; reparsed > maxReparsed {
			where = " (here or on an earlier line)"
			break
		}
		switch _, partial := decodeYAML(bytes.NewReader(read[:ends[line]])); {
		case partial == nil || partial.Error() != err.Error():
			passes = line
		case step == 1:
			passes, fails = line-1, line
		default:
			fails = line
		}
		line = max(fails-step, (passes+fails)/2)
	}
	return syntaxError(read, fails, complaint+where)
}

// lineReader hands out text a line at a time, so that its offset shows how far
// a parser got.
type lineReader struct {
	text   []byte
	offset int
}

func (r *lineReader) Read(p []byte) (int, error) {
	rest := r.text[r.offset:]
	if len(rest) == 0 {
		return 0, io.EOF
	}
	rest = rest[:min(len(rest), len(p))]
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		rest = rest[:end+1]
	}
	r.offset += len(rest)
	return copy(p, rest), nil
}
