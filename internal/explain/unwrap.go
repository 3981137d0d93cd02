package explain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensureslr/ensure-slr/internal/role"
)

var (
	colourCode = lazyRegexp(`\x1b\[[\d;?]*[A-Za-z]`)
	// The start of an entry in a log.
	logEntry = lazyRegexp(`^(?:\W?\d+[-:/]\d|time=` + // a date or a time
		`|(?i:error|warning|fatal|slr)\b` + // a level, or our own name
		`|[a-z]+ing [^:]+: ` + // an error in Go's style: "creating the cluster: "
		`|\S+: (?:[A-Z][a-z]+ing\b|[A-Z][a-z]+ complete|Still ))`) // Terraform's progress
	// What belongs to a message even after a full stop: the details in brackets, or AWS's words in one of ours.
	afterSentence = lazyRegexp(`^(?:\(|AWS said)`)
	// A word that a message rarely starts with: lower case, a number, punctuation, or a name in CamelCase.
	midSentenceWord = lazyRegexp(`^(?:[a-z\d:/,.)']|[A-Z]+[a-z]+[A-Z]\w*[.,]?$)`)
)

// line is a line of a log that has at least one word.
type line struct {
	text      string // printable ASCII, with one space between words
	firstWord string
	lastWord  string
	width     int // how many columns it took in the log
}

// unwrap returns a log as printable ASCII with one message on each line. It
// joins again the lines that a terminal or a tool has wrapped.
func unwrap(log string) string {
	var text strings.Builder
	var previous line
	for raw := range strings.Lines(withPlainLineEndings(log)) {
		// This drops indentation, and the box that Terraform draws.
		words := strings.FieldsFunc(raw, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII })
		if len(words) == 0 {
			continue
		}
		next := line{
			text:      strings.Join(words, " "),
			firstWord: words[0],
			lastWord:  words[len(words)-1],
			width:     utf8.RuneCountInString(strings.TrimSuffix(raw, "\n")),
		}
		if previous.text != "" {
			text.WriteString(separator(previous, next))
		}
		text.WriteString(next.text)
		previous = next
	}
	text.WriteString("\n")
	return text.String()
}

// withPlainLineEndings ends every line and every message with "\n", and drops colours.
func withPlainLineEndings(log string) string {
	log = strings.NewReplacer(
		// Line endings. Progress displays and Lambda's logs use a bare "\r".
		"\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n",
		// JSON's escapes.
		`\n`, "\n", `\r`, "\n", `\t`, " ", `\"`, `"`, `\/`, "/", `\u0027`, "'", `\u0022`, `"`, `\u001b`, "\x1b",
		// What is between two messages on one line: in JSON, in CDK's summary and in ours.
		"},{", "}\n{", "}, {", "}\n{", ", Resource handler", "\nResource handler", " | cause", "\nCause",
	).Replace(log)
	return colourCode().ReplaceAllString(log, "")
}

// separator returns what belongs between two lines: "\n" if they are two
// messages, and otherwise what the wrapping took out. A log does not mark its
// wrapped lines, so this goes by how they look.
func separator(previous, next line) string {
	switch {
	case strings.HasSuffix(previous.text, ":") && !isStackEvent(next.text):
		return " "
	case isStackEvent(next.text), logEntry().MatchString(next.text):
		return "\n"
	case strings.HasSuffix(previous.text, `",`): // the end of a field in indented JSON
		return "\n"
	case strings.HasSuffix(previous.text, ","):
		return " "
	case !wasFull(previous, next):
		return "\n"
	case cutsPrincipal(previous, next):
		return ""
	case afterSentence().MatchString(next.text):
		return " "
	case endsSentence(previous.lastWord):
		return "\n"
	case cutsRoleName(previous, next):
		return ""
	case midSentenceWord().MatchString(next.firstWord):
		return " "
	}
	return "\n"
}

func isStackEvent(text string) bool {
	return strings.Contains(text, "_IN_PROGRESS") || strings.Contains(text, "_COMPLETE") || strings.Contains(text, "_FAILED")
}

func endsSentence(word string) bool {
	// Terraform puts a role's ARN in brackets in the middle of a sentence.
	if strings.HasSuffix(word, ")") {
		return !strings.Contains(word, role.NamePrefix)
	}
	return strings.ContainsAny(word[len(word)-1:], `."]}`)
}

// wasFull reports whether the previous line may have had no room for the next word.
// The room was at least as wide as the next line.
func wasFull(previous, next line) bool {
	const narrowestRoom = 40
	return previous.width+len(" ")+len(next.firstWord) > max(next.width, narrowestRoom)
}

// cutsPrincipal reports whether the break between two lines is within ".amazonaws.com".
func cutsPrincipal(previous, next line) bool {
	start := strings.LastIndex(previous.lastWord+next.firstWord, domain)
	cut := len(previous.lastWord)
	return start >= 0 && start <= cut && cut < start+len(domain)
}

// cutsRoleName reports whether the break between two lines is within a role's name or ARN.
func cutsRoleName(previous, next line) bool {
	word := previous.lastWord + next.firstWord
	start := strings.LastIndex(word, role.NamePrefix)
	if start < 0 {
		return false
	}
	name := roleName().FindString(word[start:])
	spec, known := role.Named(name)
	// Any word could be the rest of a suffix, so a suffix proves nothing.
	return known && spec.Suffix == "" && start+len(name) > len(previous.lastWord)
}
