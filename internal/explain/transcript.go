package explain

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// A message ends with its line, or this far from what was found in it, since
// some logs are one line of JSON.
const reach = 400

// transcript is a log, prepared so that a phrase is found however a terminal
// wrapped, boxed or coloured it.
type transcript struct {
	text   string // printable ASCII, with one space or line break between words
	folded string // text, byte for byte, as fold gives it
	read   []bool // the bytes that belong to a message already found
}

// message is the part of a transcript around a phrase.
type message struct {
	start int
	text  string
	next  string // the line after, where a wrapped message goes on
}

func newTranscript(log string) *transcript {
	log = regexp.MustCompile(`\x1b\[[\d;]*[A-Za-z]`).ReplaceAllString(log, "")
	log = regexp.MustCompile(`[\r\v\f\x{85}\x{2028}\x{2029}]|\\[nr]`).ReplaceAllString(log, "\n")
	log = strings.NewReplacer(`\t`, " ", `\"`, `"`, `\/`, "/").Replace(log)
	var clean strings.Builder
	for line := range strings.Lines(log) {
		if words := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }); len(words) > 0 {
			clean.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return &transcript{text: clean.String(), folded: fold(clean.String()), read: make([]bool, clean.Len())}
}

// fold hides letter case, wrapping, and whether "service-linked" has its hyphen.
func fold(text string) string {
	return strings.NewReplacer("\n", " ", "-", " ").Replace(strings.ToLower(text))
}

func (t *transcript) isOneLine() bool { return strings.Count(t.text, "\n") == 1 }

// unread yields the messages that hold a phrase and are not yet marked as read.
func (t *transcript) unread(phrase string) iter.Seq[message] {
	phrase = fold(phrase)
	return func(yield func(message) bool) {
		for end := 0; ; {
			i := strings.Index(t.folded[end:], phrase)
			if i < 0 {
				return
			}
			start := end + i
			end = start + len(phrase)
			if !t.read[start] && !t.read[end-1] && !yield(t.around(start, end)) {
				return
			}
		}
	}
}

func (t *transcript) around(start, end int) message {
	before := t.text[max(start-reach, 0):start]
	start -= len(before) - (strings.LastIndexByte(before, '\n') + 1)
	rest, after, _ := strings.Cut(t.text[end:min(end+reach, len(t.text))], "\n")
	next, _, _ := strings.Cut(after, "\n")
	return message{start: start, text: t.text[start : end+len(rest)], next: " " + next}
}

func (t *transcript) markRead(m message) {
	for i := range len(m.text) {
		t.read[m.start+i] = true
	}
}

// fails reports whether a message reads as an error, not as progress or a plan.
func (m message) fails() bool {
	text := fold(m.text)
	return slices.ContainsFunc([]string{"error", "exception", "fail", "denied", "unable", "cannot", "not ", "n't ", "missing", "must "},
		func(word string) bool { return strings.Contains(text, word) })
}

// byLinkedRole reports whether a service-linked role is the caller. Then it exists.
func (m message) byLinkedRole() bool {
	return strings.Contains(m.text, "assumed-role/"+role.NamePrefix)
}
