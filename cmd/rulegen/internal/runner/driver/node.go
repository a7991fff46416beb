package driver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// Kind is the type of a JSON value.
type Kind int

// The kinds of JSON value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Node is a JSON value that knows where it stood.
type Node struct {
	Kind     Kind
	Line     int
	Raw      []byte
	Text     string  // of a String
	Key      string  // of a member of an Object
	Children []*Node // of an Array or an Object
}

// String describes the value for a message.
func (n *Node) String() string {
	switch n.Kind {
	case Array:
		return "a list"
	case Object:
		return "an object"
	}
	return fmt.Sprintf("%.60s", n.Raw)
}

// parseNode builds the tree of valid JSON that starts at a line.
func parseNode(raw []byte, line int) (*Node, *LineError) {
	if !utf8.Valid(raw) {
		for text := range bytes.Lines(raw) {
			if !utf8.Valid(text) {
				break
			}
			line++
		}
		return nil, errorAt(line, notUTF8)
	}
	p := nodeParser{decoder: json.NewDecoder(bytes.NewReader(raw)), raw: raw, line: line}
	p.decoder.UseNumber()
	return p.node(), nil
}

type nodeParser struct {
	decoder *json.Decoder
	raw     []byte
	line    int
	end     int // of the last token
}

// token returns the next token and where it starts.
func (p *nodeParser) token() (json.Token, int) {
	token, _ := p.decoder.Token() // the JSON is valid
	from := p.end
	p.end = int(p.decoder.InputOffset())
	passed := p.raw[from:p.end]
	p.line += bytes.Count(passed, []byte("\n"))
	return token, p.end - len(bytes.TrimLeft(passed, " \t\n,:"))
}

func (p *nodeParser) node() *Node {
	token, start := p.token()
	n := &Node{Line: p.line}
	switch token := token.(type) {
	case bool:
		n.Kind = Bool
	case json.Number:
		n.Kind = Number
	case string:
		n.Kind, n.Text = String, token
	case json.Delim:
		n.Kind = Array
		if token == '{' {
			n.Kind = Object
		}
		for p.decoder.More() {
			var key string
			if n.Kind == Object {
				token, _ := p.token()
				key = token.(string)
			}
			child := p.node()
			child.Key = key
			n.Children = append(n.Children, child)
		}
		p.token()
	}
	n.Raw = p.raw[start:p.end]
	return n
}
