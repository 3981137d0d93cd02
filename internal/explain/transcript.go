package explain

import (
	"iter"
	"slices"
	"strings"
)

// maxDistance is how far, in bytes, a message can reach from the words that
// were found in it. It matters where a whole log is one line.
const maxDistance = 600

// gap stands for any text, between two parts of a fragment.
const gap = " ... "

// transcript is a log that is ready to be searched. Only letters and digits are
// compared, so a fragment is found however it was wrapped, quoted or hyphenated.
type transcript struct {
	text    string  // the log, with one message on each line
	letters string  // the letters and digits of text, in lower case
	offsets []int32 // where each of the letters is in text
	read    []bool  // whether each byte of text is in a message that has been explained
}

// message is the part of a transcript's text around a fragment.
type message struct {
	start int
	text  string
}

func newTranscript(log string) *transcript {
	text := unwrap(log)
	t := &transcript{text: text, letters: lettersOf(text), read: make([]bool, len(text))}
	t.offsets = make([]int32, 0, len(t.letters))
	for offset, r := range text {
		if isLetterOrDigit(r) {
			t.offsets = append(t.offsets, int32(offset))
		}
	}
	return t
}

func isLetterOrDigit(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// lettersOf returns the letters and digits of a text, in lower case.
func lettersOf(text string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return r
		}
		return -1
	}, text))
}

// unread yields the messages that hold a fragment and are not marked as read.
func (t *transcript) unread(fragment string) iter.Seq[message] {
	var parts []string
	for part := range strings.SplitSeq(fragment, gap) {
		parts = append(parts, lettersOf(part))
	}
	longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })

	return func(yield func(message) bool) {
		for _, s := range t.spansAround(longest) {
			m := message{start: s.start, text: t.text[s.start:s.end]}
			if containsInOrder(t.lettersIn(s), parts) && !yield(m) {
				return
			}
		}
	}
}

// span is a range of bytes in a transcript's text.
type span struct{ start, end int }

// spansAround returns the message around each unread place that has these
// letters. Messages that overlap become one.
func (t *transcript) spansAround(letters string) []span {
	var spans []span
	next := 0
	for {
		i := strings.Index(t.letters[next:], letters)
		if i < 0 {
			return spans
		}
		first := int(t.offsets[next+i])
		next += i + len(letters)
		last := int(t.offsets[next-1])
		if t.read[first] || t.read[last] {
			continue
		}
		s := t.widen(span{first, last + 1})
		if n := len(spans); n > 0 && s.start < spans[n-1].end {
			spans[n-1].end = s.end
		} else {
			spans = append(spans, s)
		}
	}
}

// widen extends a span to the ends of its lines, but no further than maxDistance.
func (t *transcript) widen(s span) span {
	from := max(s.start-maxDistance, 0)
	lineStart := from + strings.LastIndexByte(t.text[from:s.start], '\n') + 1

	to := min(s.end+maxDistance, len(t.text))
	restOfLine, _, _ := strings.Cut(t.text[s.end:to], "\n")
	return span{lineStart, s.end + len(restOfLine)}
}

func (t *transcript) lettersIn(s span) string {
	start, _ := slices.BinarySearch(t.offsets, int32(s.start))
	end, _ := slices.BinarySearch(t.offsets, int32(s.end))
	return t.letters[start:end]
}

func containsInOrder(text string, parts []string) bool {
	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			return false
		}
		text = rest
	}
	return true
}

func (t *transcript) markRead(m message) {
	for i := range len(m.text) {
		t.read[m.start+i] = true
	}
}
