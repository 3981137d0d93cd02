package template

import (
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a template. CloudFormation's own is 1 MB.
const (
	maxSize     = 10 << 20
	maxDepth    = 200
	maxExpanded = 32 << 20 // once aliases and loops are written out
	nodeSize    = 16       // what a value counts towards maxExpanded, besides its text
)

// ErrNotTemplate marks a file that was not meant as a template, unlike one that
// is a broken template.
var ErrNotTemplate = errors.New("not a CloudFormation template")

// startsAsTemplate matches text whose first key is a section of a template.
var startsAsTemplate = regexp.MustCompile(`\A(?:\s|#.*\n|---|\{)*["']?` +
	`(?:AWSTemplateFormatVersion|Description|Transform|Metadata|Parameters|Rules|Mappings|Conditions|Globals|Resources|Outputs)["']?\s*:`)

var startsAsJSON = regexp.MustCompile(`\A\s*\{\s*"`)

// Error is a fault at a line of a template.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// Read reads a template in JSON or YAML, encoded as UTF-8 or, with a byte order
// mark, UTF-16.
func Read(r io.Reader) (*Template, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxSize+1))
	if err != nil {
		return nil, err
	}

	root, err := parse(text)
	if err != nil && !startsAsTemplate.Match(text) {
		return nil, fmt.Errorf("%w: %w", ErrNotTemplate, err)
	}
	if err != nil {
		return nil, err
	}
	if resources := root.Get("Resources"); resources == nil ||
		resources.Kind != Mapping && root.Get("AWSTemplateFormatVersion") == nil {
		return nil, fmt.Errorf("%w: it has no Resources section", ErrNotTemplate)
	}
	if root, err = expandLoops(root); err != nil {
		return nil, err
	}
	return New(root)
}

func parse(text []byte) (*Node, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("it is over the limit of %d MB: split it into several templates", maxSize>>20)
	}
	// YAML all but includes JSON: it lacks surrogate escapes and some uses of tabs.
	if startsAsJSON.Match(text) {
		return parseJSON(text)
	}
	return parseYAML(text)
}

func tooDeep(line int) error {
	return &Error{line, fmt.Sprintf("values are nested more than %d deep: flatten them", maxDepth)}
}

// budget counts how large a template has grown by expansion.
type budget int

func (b *budget) spend(size, line int) error {
	if *b += budget(size); *b > maxExpanded {
		return &Error{line, fmt.Sprintf("with its aliases and loops written out, the template is over %d MB: use fewer", maxExpanded>>20)}
	}
	return nil
}
