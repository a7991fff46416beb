package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
)

// opensArrays reports whether the input starts with so many opening brackets. It reads nothing away.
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

// An arrayReader cuts an array of any size into its elements, and holds only one at a time.
type arrayReader struct {
	in   *bufio.Reader
	line int
}

// elements yields the elements of the array that comes next. After a bad one it goes on.
func (r *arrayReader) elements() iter.Seq2[*Node, *LineError] {
	return func(yield func(*Node, *LineError) bool) {
		for c, ok := r.next(); ok && c != '['; {
			c, ok = r.next()
		}
		opened := r.line
		for first := true; ; first = false {
			text, line, end := r.element()
			switch {
			case len(text) > MaxLine:
				_, _ = io.Copy(io.Discard, r.in) // where the next value starts cannot be told
				yield(nil, errorAt(line, "the value that starts here is longer than %d MiB", MaxLine>>20))
				return
			case end == 0 && len(text) == 0:
				yield(nil, errorAt(opened, notClosed))
				return
			case end == 0: // the value may be cut short, as 12 is of 125
				yield(nil, errorAt(line, "not JSON: the input ends before the array does; look for a missing bracket from here on"))
				return
			case first && end == ']' && len(text) == 0:
				return
			}
			if !yield(parseElement(text, line)) || end == ']' {
				return
			}
		}
	}
}

// next returns the next byte, with each kind of line end as "\n".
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

// element returns the text up to the array's next comma or its end, the line where that text
// starts, and the byte that ended it, or 0.
func (r *arrayReader) element() (text []byte, line int, end byte) {
	depth, quoted, escaped := 0, false, false
	for len(text) <= MaxLine {
		c, ok := r.next()
		if len(text) == 0 {
			line = r.line
		}
		switch {
		case !ok:
			return text, line, 0
		case quoted:
			quoted, escaped = c != '\n' && (escaped || c != '"'), !escaped && c == '\\'
		case depth == 0 && (c == ',' || c == ']'):
			return bytes.TrimRight(text, " \t\n"), line, c
		case c == '"':
			quoted = true
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth = max(depth-1, 0)
		case len(text) == 0 && isSpace(c):
			continue
		}
		text = append(text, c)
	}
	return text, line, 0
}

func parseElement(text []byte, line int) (*Node, *LineError) {
	if json.Valid(text) {
		return newNode(text, line)
	}
	if len(text) == 0 {
		return nil, errorAt(line, "not JSON: a value is missing, or there is a comma too many")
	}
	for _, problem := range recordsFrom(bytes.NewReader(text), line) {
		if problem != nil {
			return nil, problem
		}
	}
	return nil, errorAt(line, "not JSON: a comma is missing after the value that starts here")
}
