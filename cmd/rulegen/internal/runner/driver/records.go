package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/runtime/invoke"
)

// Records yields each top-level JSON value of in, whether the value takes one line or many. For a
// value that is not valid JSON it yields an error, and goes on with the next value.
func Records(in io.Reader) iter.Seq2[Node, *LineError] { return recordsFrom(in, 1) }

// recordsFrom is [Records] for input whose first line has the number line.
func recordsFrom(in io.Reader, line int) iter.Seq2[Node, *LineError] {
	return func(yield func(Node, *LineError) bool) {
		r := &recordReader{scanner: scanLines(in), first: line}
		for {
			if text := r.wholeLine(); text != nil {
				if !yield(newNode(text, r.first-1)) {
					return
				}
			} else if !r.has(0) {
				break
			} else if r.skipSpace() && !yield(r.record()) {
				return
			}
		}
		if problem := scanProblem(r.scanner, r.first); problem != nil {
			yield(Node{}, problem)
		}
	}
}

// A recordReader cuts input into top-level JSON values. It keeps the lines of the current value: if
// that value lacks its closing bracket, the decoder reads on into the following values, and the
// reader must go back to them.
type recordReader struct {
	scanner *bufio.Scanner
	ended   bool     // scanner has no more lines
	lines   []string // each ends in "\n"
	first   int      // the line number of lines[0]
	column  int      // where the current record starts in lines[0]

	fedLine, fedColumn int // the position in lines from which Read continues

	memory arena // for the values that wholeLine returns
}

// scan moves r.scanner to the next line, and reports whether there is one. It never asks a scanner that has
// stopped, which would split its buffer again: that gives the start of a line that was too long, for example.
func (r *recordReader) scan() bool {
	r.ended = r.ended || !r.scanner.Scan()
	return !r.ended
}

// wholeLine is the fast path for input with one value to a line. If no lines are pending, it reads one.
// If that line is exactly one JSON value, wholeLine returns it. Otherwise it returns nil, and keeps the line in r.lines.
func (r *recordReader) wholeLine() []byte {
	if len(r.lines) > 0 || !r.scan() {
		return nil
	}
	if text := bytes.TrimSpace(r.scanner.Bytes()); json.Valid(text) {
		r.first++
		return r.memory.clone(text)
	}
	r.lines = append(r.lines, r.scanner.Text()+"\n")
	return nil
}

// has reports whether lines[i] exists, and reads more input if necessary.
func (r *recordReader) has(i int) bool {
	for len(r.lines) <= i && r.scan() {
		r.lines = append(r.lines, r.scanner.Text()+"\n")
	}
	return i < len(r.lines)
}

// drop discards the first lines of r.lines, and moves to the start of the next line.
func (r *recordReader) drop(lines int) {
	r.lines, r.first, r.column = r.lines[lines:], r.first+lines, 0
}

// isFiller reports whether r is ignored between values. Besides white space, that is the byte order
// mark at the start of each of several joined files, and the end-of-file mark that Windows' copy
// command adds.
func isFiller(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\x1a' }

// skipSpace moves to the start of the next value in the current line. If there is none, it moves to the
// next line and returns false.
func (r *recordReader) skipSpace() bool {
	rest := strings.TrimLeftFunc(r.lines[0][r.column:], isFiller)
	if rest == "" {
		r.drop(1)
		return false
	}
	r.column = len(r.lines[0]) - len(rest)
	return true
}

// Read gives the JSON decoder at most one line at a time. The decoder therefore never waits for
// input beyond the end of its value, and a person who is typing gets an answer at once.
func (r *recordReader) Read(p []byte) (int, error) {
	if !r.has(r.fedLine) {
		return 0, io.EOF
	}
	n := copy(p, r.lines[r.fedLine][r.fedColumn:])
	r.fedColumn += n
	if r.fedColumn == len(r.lines[r.fedLine]) {
		r.fedLine, r.fedColumn = r.fedLine+1, 0
	}
	return n, nil
}

// locate returns the position in r.lines of the byte that is offset bytes into the current value.
func (r *recordReader) locate(offset int) (line, column int) {
	for column = r.column + offset; column >= len(r.lines[line]); line++ {
		column -= len(r.lines[line])
	}
	return line, column
}

// record reads the value that starts at the current position, and moves past it.
func (r *recordReader) record() (Node, *LineError) {
	r.fedLine, r.fedColumn = 0, r.column
	var raw json.RawMessage
	err := json.NewDecoder(r).Decode(&raw)
	if err != nil {
		return Node{}, r.skipBad(err)
	}
	start := r.first
	line, last := r.locate(len(raw) - 1)
	r.drop(line)
	r.column = last + 1
	rest := strings.TrimLeftFunc(r.lines[0][r.column:], isFiller)
	if raw[0] == '{' || raw[0] == '[' {
		// Lines cut out of an array keep their commas.
		rest = strings.TrimLeftFunc(strings.TrimPrefix(rest, ","), isFiller)
		r.column = len(r.lines[0]) - len(rest)
		if rest == "" || rest[0] == raw[0] {
			return newNode(raw, start)
		}
	}
	if rest != "" { // for example 1,234, which must not be read as 1
		r.drop(1)
		return Node{}, errorAt(r.first-1, "not JSON: unexpected %.20q after the value", strings.TrimSpace(rest))
	}
	return newNode(raw, start)
}

// skipBad returns the message for the syntax error err in the current value, and moves to the line
// where the next value probably starts. That is the next line that is indented no further than the
// bad value's first line, since the inner lines of a pretty-printed value are indented more.
func (r *recordReader) skipBad(err error) *LineError {
	indent := func(line string) int { return len(line) - len(strings.TrimLeftFunc(line, isFiller)) }
	depth, opening := indent(r.lines[0]), strings.TrimSpace(r.lines[0][r.column:])
	spansLines := strings.Trim(opening, "{[ ") == ""
	var syntax *json.SyntaxError
	line := len(r.lines)
	if errors.As(err, &syntax) {
		line, _ = r.locate(int(syntax.Offset) - 1)
	}
	next := 1
	// If the error is in a value of one line, do not read ahead: a person who is typing must get
	// the message now.
	for ; (spansLines || line > 0) && r.has(next); next++ {
		text := r.lines[next]
		at := indent(text)
		if at > depth || at == len(text) || text[at] == '}' || text[at] == ']' {
			continue
		}
		if !spansLines || text[at] == opening[0] {
			break
		}
	}
	problem := errorAt(r.first, invoke.NotClosed)
	if line < next && syntax != nil {
		text := strings.Join(r.lines[:line+1], "")[r.column:]
		problem = errorAt(r.first+line, "not JSON: %s", invoke.SyntaxCause([]byte(text), syntax))
	}
	r.drop(next)
	return problem
}
