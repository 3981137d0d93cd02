package template

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// ErrTemplated marks a file from which a template engine makes a template.
var ErrTemplated = errors.New("a source for a template engine such as Jinja, Nunjucks or Go's")

var (
	startsWithDirective = lazyRegexp(`\A(?:\s|#.*\n|---|\{\s)*\{[{%#]`)
	hasResources        = lazyRegexp(`(?m)(?:^|")Resources"?\s*:`)

	// inert matches what holds braces harmlessly: quoted text, a comment, and the
	// start of a dynamic reference.
	inert = lazyRegexp(`"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|\s)#.*|\{\{resolve:`)
	// directive matches an engine's braces where CloudFormation has none: at the
	// start of a line or a value, or in a key. Within text, they are for SSM.
	directive = lazyRegexp(`^[\s-]*(?:[\w:.-]*:\s+(?:!\w+\s+)?|[\w.-]*)\{[{%#]|(?:"":|[\[{]|^\s*""\s*,?)\s*(?:\{[%#]|\{\{[^"])|` +
		`^[\s-]*[\w:.-]+:\s+(?:!\w+\s+)?[\[{].*\{\{`)
	opensBlockScalar = lazyRegexp(`(?:^|\s)[|>][-+\d]*\s*$`)
)

func templated(line int) error {
	return fmt.Errorf("%w (see line %d): render it, and give the result", ErrTemplated, line)
}

// directiveInID reports whether an engine is to fill in a logical ID. Such an ID
// is valid YAML.
func directiveInID(id string) bool { return strings.Contains(id, "{{") }

// firstDirective returns the first line that has an engine's directive, or 0. It
// passes over block scalars, since a real template's user data may hold Jinja.
func firstDirective(text []byte) int {
	number, blockIndent := 0, -1
	for line := range bytes.Lines(text) {
		number++
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		if len(bytes.TrimSpace(line)) == 0 || blockIndent >= 0 && indent > blockIndent {
			continue
		}
		blockIndent = -1
		if !bytes.ContainsAny(line, "{|>") {
			continue
		}
		line = inert().ReplaceAllFunc(line, func(match []byte) []byte {
			if bytes.HasPrefix(bytes.TrimSpace(match), []byte("#")) {
				return nil
			}
			return []byte(`""`)
		})
		if directive().Match(line) {
			return number
		}
		if opensBlockScalar().Match(line) {
			blockIndent = indent
		}
	}
	return 0
}
