package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/source"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// style is a terminal's code for a look.
type style int

const (
	bold   style = 1
	red    style = 31
	green  style = 32
	yellow style = 33
)

// printer writes what was found in templates, for people.
type printer struct {
	io.Writer
	colour bool
}

// newPrinter uses colour on a terminal, unless the user says not to.
func newPrinter(w io.Writer) printer {
	wanted := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return printer{Writer: w, colour: wanted && isTerminal(w)}
}

// isTerminal reports whether a command's input or output is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// paint returns [plain] text in a style.
func (p printer) paint(s style, text string) string {
	if !p.colour {
		return plain(text)
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", s, plain(text))
}

func (p printer) finding(st *stack.Stack, f check.Finding) {
	fmt.Fprintln(p, p.paint(bold, place(st, f.Line)), p.paint(red, f.Rule+":"), plain(about(st, f.Resource, f.Message())))
}

func (p printer) note(st *stack.Stack, n stack.Note) {
	fmt.Fprintln(p, p.paint(bold, place(st, n.Line)), p.paint(yellow, "note:"), plain(about(st, n.Resource, n.Message)))
}

// passed writes a line for each reason to pass over a file or, if each is true,
// for each file.
func (p printer) passed(files []source.Passed, each bool) {
	for rest := slices.Clone(files); len(rest) > 0; {
		first, before := rest[0], len(rest)
		if rest = rest[1:]; !each {
			rest = slices.DeleteFunc(rest, func(f source.Passed) bool { return f.Reason == first.Reason })
		}
		if more := before - len(rest) - 1; more > 0 {
			first.File += " and " + count(more, "other file")
		}
		printLine(p, "Passed over %s: %s", first.File, first.Reason)
	}
}

// place is the start of a line that editors can follow. A plan has no lines.
func place(st *stack.Stack, line int) string {
	if line == 0 {
		return st.Name + ":"
	}
	return fmt.Sprintf("%s:%d:", st.Name, line)
}

// about puts before a message the resource that it is about, if there is one.
func about(st *stack.Stack, id, message string) string {
	if r := st.Template.Resource(id); r != nil {
		return r.Label() + ": " + message
	}
	return message
}
