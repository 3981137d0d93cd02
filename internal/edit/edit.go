// Package edit makes a plan's edits in the text of a template. No YAML library
// writes a file back as it was, so it splices new text in and touches no other.
package edit

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/template"
)

var (
	errEncoding = errors.New("it has characters that are not valid UTF-16")
	errBareCR   = errors.New("its lines end in a bare CR")
	errLayout   = errors.New("its layout is too unusual to edit safely")
)

// File returns the content of a template's file with all the edits made, or the
// reason why they cannot be made safely. It reads its own result, which must be
// the tree that was meant.
func File(content []byte, edits []template.Edit) ([]byte, error) {
	if len(edits) == 0 {
		return content, nil
	}
	before, err := template.Read(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	text, encode := decode(content)
	if !bytes.Equal(encode(text), content) {
		return nil, errEncoding
	}
	if !source(text).isJSON() && bytes.Contains(text, []byte("\r")) && !bytes.Contains(text, []byte("\n")) {
		return nil, errBareCR
	}
	root, err := template.Parse(masked(text))
	if err != nil {
		return nil, errLayout
	}
	text, err = Splice(text, root, edits)
	if err != nil {
		return nil, err
	}

	content = encode(text)
	after, err := template.Read(bytes.NewReader(content))
	if err != nil || !after.Equal(before.Apply(edits)) {
		return nil, errLayout
	}
	return content, nil
}

// Instructions words the edits for someone who must make them by hand, in the
// file's own language.
func Instructions(content []byte, edits []template.Edit) []string {
	if text, _ := decode(content); source(text).isJSON() {
		return InstructionsInJSON(edits)
	}
	s := style{colon: ": ", comma: ", ", shortTags: true}
	return s.instructions(edits, 0)
}

// InstructionsInJSON is [Instructions] for a template in JSON.
func InstructionsInJSON(edits []template.Edit) []string {
	s := style{colon: ": ", comma: ", "}
	s.useJSON()
	return s.instructions(edits, 0)
}

// instructions words the edits that share the first depth keys of their paths.
func (s style) instructions(edits []template.Edit, depth int) []string {
	if len(edits) == 0 {
		return nil
	}
	path := edits[0].Path
	if len(path) > depth {
		var lines []string
		for _, group := range groupByKey(edits, depth) {
			lines = append(lines, s.instructions(group, depth+1)...)
		}
		return lines
	}
	key := path[depth-1]
	value := newValue(edits, depth)
	if edits[0].Value != nil {
		return []string{fmt.Sprintf("Add to %s: %s: %s", path[depth-2], s.key(key), s.inline(value))}
	}
	return []string{fmt.Sprintf("Add to the %s of %s: %s", key, path[1], s.flowItems(value.Items, s.comma, "", false))}
}
