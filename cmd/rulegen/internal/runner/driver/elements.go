package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"

	"github.com/rulegen/rulegen/runtime/invoke"
)

// opensArrays reports whether the input starts with count opening brackets, ignoring white space.
// It consumes no input.
func opensArrays(in *bufio.Reader, count int) bool {
	for at := 1; count > 0; at++ {
		start, err := in.Peek(at)
		switch {
		case err != nil:
			return false
		case start[at-1] == '[':
			count--
		case !isSpace(start[at-1]):
			return false
		}
	}
	return true
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// An arrayReader cuts a JSON array into its elements. It holds one element at a time, so the array
// can be of any size.
type arrayReader struct {
	in   *bufio.Reader
	line int

	text   []byte // the memory of the current element
	memory arena  // for the elements that have been yielded
}

// elements yields the elements of the next array in the input. For an element that is not valid
// JSON it yields an error, and goes on with the next element.
func (r *arrayReader) elements() iter.Seq2[Node, *LineError] {
	return func(yield func(Node, *LineError) bool) {
		for c, ok := r.next(); ok && c != '['; {
			c, ok = r.next()
		}
		opened := r.line
		for first := true; ; first = false {
			text, line, end := r.element()
			r.text = text
			switch {
			case len(text) > MaxLine:
				// there is no telling where the next value starts, so give up on the rest
				_, _ = io.Copy(io.Discard, r.in)
				yield(Node{}, errorAt(line, "the value that starts here is longer than %d MiB", MaxLine>>20))
				return
			case end == 0 && len(text) == 0:
				yield(Node{}, errorAt(opened, invoke.NotClosed))
				return
			case end == 0: // the last element may be cut short, as 12 could be the start of 125
				yield(Node{}, errorAt(line, "not JSON: the input ends before the array does; look for a missing bracket from here on"))
				return
			case first && end == ']' && len(text) == 0:
				return
			}
			if !yield(parseElement(r.memory.clone(text), line)) || end == ']' {
				return
			}
		}
	}
}

// next reads one byte, and counts lines. It returns "\n" for LF, CRLF and CR alike. ok is false at
// the end of the input.
func (r *arrayReader) next() (c byte, ok bool) {
	c, err := r.in.ReadByte()
	if c == '\r' {
		c = '\n'
		if after, _ := r.in.Peek(1); string(after) == "\n" {
			_, _ = r.in.Discard(1)
		}
	}
	if c == '\n' {
		r.line++
	}
	return c, err == nil
}

// element reads the text of one element, and returns it with the line on which it starts. end is
// the comma or closing bracket that follows the element, or 0 if the input ends or the element is
// too long.
func (r *arrayReader) element() (text []byte, line int, end byte) {
	var state nesting
	for text = r.text[:0]; len(text) <= MaxLine; {
		c, ok := r.next()
		if len(text) == 0 {
			line = r.line
		}
		switch {
		case !ok:
			return text, line, 0
		case state.endsAt(c):
			return bytes.TrimRight(text, " \t\n"), line, c
		case len(text) == 0 && isSpace(c):
			continue
		}
		state.pass(c)
		text = append(text, c)

		// Take the rest of the line's part of the element straight from the buffer, which is much faster.
		buffered, _ := r.in.Peek(r.in.Buffered())
		n := 0
		for ; n < len(buffered) && buffered[n] >= ' ' && !state.endsAt(buffered[n]); n++ {
			state.pass(buffered[n])
		}
		text = append(text, buffered[:n]...)
		_, _ = r.in.Discard(n)
	}
	return text, line, 0
}

// A nesting says where a position in an element is among its brackets and strings. The element need not be valid JSON.
type nesting struct {
	depth           int
	quoted, escaped bool // inside a string; and after a backslash there
}

// endsAt reports whether the next byte, c, ends the element.
func (n *nesting) endsAt(c byte) bool { return n.depth == 0 && !n.quoted && (c == ',' || c == ']') }

// pass moves past the byte c. A line end closes a string, so that a missing quote spoils only one element.
func (n *nesting) pass(c byte) {
	if n.quoted {
		n.quoted, n.escaped = c != '\n' && (n.escaped || c != '"'), !n.escaped && c == '\\'
	} else if c == '"' {
		n.quoted = true
	} else if c|0x20 == '{' { // or '['
		n.depth++
	} else if c|0x20 == '}' && n.depth > 0 {
		n.depth--
	}
}

func parseElement(text []byte, line int) (Node, *LineError) {
	if json.Valid(text) {
		return newNode(text, line)
	}
	if len(text) == 0 {
		return Node{}, errorAt(line, "not JSON: a value is missing, or there is a comma too many")
	}
	for _, problem := range recordsFrom(bytes.NewReader(text), line) {
		if problem != nil {
			return Node{}, problem
		}
	}
	return Node{}, errorAt(line, "not JSON: a comma is missing after the value that starts here")
}
