package driver

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/record"
)

// A Node is a JSON value, and the line of the input on which it starts.
type Node struct {
	Line int
	Raw  record.JSON
}

// newNode returns the node for valid JSON that starts at a line, or an error if the text is not UTF-8.
func newNode(raw []byte, line int) (Node, *LineError) {
	if utf8.Valid(raw) {
		return Node{line, raw}, nil
	}
	for text := range bytes.Lines(raw) {
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return Node{}, errorAt(line, invoke.NotUTF8)
}

// members yields the key and the value of each member of an object, or "" and each element of an array.
func (n Node) members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		line, counted := n.Line, 0
		for member := range n.Raw.Members() {
			line, counted = line+bytes.Count(n.Raw[counted:member.Offset], []byte("\n")), member.Offset
			if !yield(member.Key, Node{line, member.Value}) {
				return
			}
		}
	}
}

// place returns a problem that was found in n.Raw, with its line in the input. It returns nil if problem is nil.
func (n Node) place(problem *record.Error) *LineError {
	if problem == nil {
		return nil
	}
	return &LineError{n.Line + bytes.Count(n.Raw[:problem.Offset], []byte("\n")), problem.Message, problem.UnknownKey}
}
