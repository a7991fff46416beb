package driver

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Records yields each top-level JSON value of in, whether it has a line to
// itself or spans many. After a bad one it goes on with the next.
func Records(in io.Reader) iter.Seq2[*Node, *LineError] { return recordsFrom(in, 1) }

// recordsFrom is Records for input that starts at a line.
func recordsFrom(in io.Reader, line int) iter.Seq2[*Node, *LineError] {
	return func(yield func(*Node, *LineError) bool) {
		r := &recordReader{scanner: scanLines(in), first: line}
		for r.skipSpace() {
			if !yield(r.record()) {
				return
			}
		}
		if problem := scanProblem(r.scanner, r.first); problem != nil {
			yield(nil, problem)
		}
	}
}

// recordReader keeps the lines of the current record, to come back to them if
// it turns out to be unfinished and to have swallowed the next.
type recordReader struct {
	scanner *bufio.Scanner
	lines   []string // each ends in "\n"
	first   int      // the number of lines[0]
	column  int      // where the current record starts in lines[0]

	fedLine, fedColumn int // how far Read has come
}

// has reads input until there is a lines[i].
func (r *recordReader) has(i int) bool {
	for len(r.lines) <= i && r.scanner.Scan() {
		r.lines = append(r.lines, r.scanner.Text()+"\n")
	}
	return i < len(r.lines)
}

func (r *recordReader) drop(lines int) {
	r.lines, r.first, r.column = r.lines[lines:], r.first+lines, 0
}

// isFiller includes the byte order mark that each of several joined files
// brings, and the end-of-file mark that Windows' copy command adds.
func isFiller(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\x1a' }

func (r *recordReader) skipSpace() bool {
	for ; r.has(0); r.drop(1) {
		if rest := strings.TrimLeftFunc(r.lines[0][r.column:], isFiller); rest != "" {
			r.column = len(r.lines[0]) - len(rest)
			return true
		}
	}
	return false
}

// Read feeds the JSON decoder no more than a line at a time, so that it answers
// a person who is typing.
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

// locate returns the place that lies offset bytes into the current record.
func (r *recordReader) locate(offset int) (line, column int) {
	for column = r.column + offset; column >= len(r.lines[line]); line++ {
		column -= len(r.lines[line])
	}
	return line, column
}

func (r *recordReader) record() (*Node, *LineError) {
	// Most input has one value to a line, which needs no json.Decoder to find its end.
	if line := []byte(strings.TrimRight(r.lines[0][r.column:], " \t\n")); json.Valid(line) {
		r.drop(1)
		return newNode(line, r.first-1)
	}
	r.fedLine, r.fedColumn = 0, r.column
	var raw json.RawMessage
	err := json.NewDecoder(r).Decode(&raw)
	if err != nil {
		return nil, r.skipBad(err)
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
	if rest != "" { // such as 1,234, which must not pass for 1
		r.drop(1)
		return nil, errorAt(r.first-1, "not JSON: unexpected %.20q after the value", strings.TrimSpace(rest))
	}
	return newNode(raw, start)
}

// skipBad describes a syntax error and moves to where the next record should
// start: the next line that is not indented further, as a part of this one is.
func (r *recordReader) skipBad(err error) *LineError {
	indent := func(line string) int { return len(line) - len(strings.TrimLeftFunc(line, isFiller)) }
	depth, opening := indent(r.lines[0]), strings.TrimSpace(r.lines[0][r.column:])
	spansLines := strings.Trim(opening, "{[ ") == ""
	var syntax *json.SyntaxError
	line, column := len(r.lines), 0
	if errors.As(err, &syntax) {
		line, column = r.locate(int(syntax.Offset) - 1)
	}
	next := 1
	// A person who typed one bad line must hear of it without typing another.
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
	problem := errorAt(r.first, notClosed)
	if line < next && syntax != nil {
		problem = errorAt(r.first+line, "not JSON: %s", syntaxCause(syntax, r.lines[line][column:]))
	}
	r.drop(next)
	return problem
}

// syntaxCause names the slips that people make in JSON; rest starts at the fault.
func syntaxCause(err *json.SyntaxError, rest string) string {
	c, size := utf8.DecodeRuneInString(rest)
	switch {
	case c == utf8.RuneError && size == 1, c == 0:
		return notUTF8
	case strings.ContainsRune("'‘’“”„", c):
		return "write straight double quotes (\") in place of " + string(c)
	case strings.HasPrefix(rest, "NaN"), strings.HasPrefix(rest, "Infinity"):
		return "JSON has no NaN or Infinity"
	case c == '`':
		return "remove the Markdown fence"
	case c == '/' || c == '#':
		return "comments are not allowed"
	case (c == '}' || c == ']') && strings.Contains(err.Error(), "looking for beginning"):
		return "a value is missing before " + string(c) + ", or there is a comma too many"
	case c == '\n':
		return "the line ends in the middle of a value"
	case strings.Contains(err.Error(), "escape"):
		return `a backslash in text must be written twice: \\`
	case c == '\u00a0':
		return "there is a non-breaking space; write a plain one"
	case unicode.IsLetter(c) && (strings.Contains(err.Error(), "looking for beginning") || strings.Contains(err.Error(), "in literal")):
		return `keys and text go in double quotes, as in {"Name": "Li"}, and true, false and null in small letters`
	case c >= utf8.RuneSelf:
		return "unexpected character " + string(c)
	}
	return err.Error()
}

const (
	notUTF8   = "the text is not UTF-8; save the file as UTF-8"
	notClosed = "not JSON: the value that starts here is not closed"
)
