package template

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Embedded returns the JSON that a string holds, such as a policy, or nil. All
// of it has the string's line.
func (n *Node) Embedded() *Node {
	if !json.Valid([]byte(n.Text)) {
		return nil
	}
	root, _ := newJSONReader(bytes.ReplaceAll([]byte(n.Text), []byte("\n"), nil), n.Line).value(0)
	return root
}

func parseJSON(text []byte) (*Node, error) {
	if e, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &struct{}{})); ok {
		return nil, syntaxError(text, 1+bytes.Count(text[:e.Offset-1], []byte("\n")), e.Error())
	}
	return newJSONReader(text, 1).value(0)
}

// jsonReader reads valid JSON, counting lines as it goes.
type jsonReader struct {
	decoder *json.Decoder
	text    []byte
	offset  int64
	line    int
}

func newJSONReader(text []byte, line int) *jsonReader {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return &jsonReader{decoder: decoder, text: text, line: line}
}

func (r *jsonReader) token() (json.Token, error) {
	token, err := r.decoder.Token()
	end := r.decoder.InputOffset()
	r.line += bytes.Count(r.text[r.offset:end], []byte("\n"))
	r.offset = end
	return token, err
}

func (r *jsonReader) value(depth int) (*Node, error) {
	token, err := r.token()
	switch {
	case err != nil:
		return nil, err
	case depth > maxDepth:
		return nil, tooDeep(r.line)
	case token == nil:
		return &Node{Line: r.line}, nil
	case token == json.Delim('['):
		return r.rest(&Node{Kind: List, Line: r.line}, depth+1)
	case token == json.Delim('{'):
		return r.rest(&Node{Kind: Mapping, Line: r.line}, depth+1)
	}
	return scalar(fmt.Sprint(token), r.line), nil
}

// rest reads the members of a list or mapping, and its closing bracket.
func (r *jsonReader) rest(n *Node, depth int) (*Node, error) {
	for r.decoder.More() {
		member, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		if n.Kind == List {
			n.Items = append(n.Items, member)
			continue
		}
		value, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		if err := n.add(Field{member.Text, member.Line, value}); err != nil {
			return nil, err
		}
	}
	_, err := r.token()
	return n, err
}
