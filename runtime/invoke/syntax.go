package invoke

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rulegen/rulegen/runtime/record"
)

// NotUTF8 is the message for input in another encoding.
const NotUTF8 = "the text is not UTF-8; save the file as UTF-8"

// NotClosed is the message for input that ends inside a JSON value.
const NotClosed = "not JSON: the value that starts here is not closed"

// Parse returns data as JSON if it is one JSON value in UTF-8, with or without a byte order mark.
// Otherwise the error explains the mistake, in plain words if it is a common one.
func Parse(data []byte) (record.JSON, *record.Error) {
	text := bytes.Trim(bytes.TrimPrefix(data, []byte("\uFEFF")), " \t\r\n")
	if !utf8.Valid(text) {
		return nil, errorAt(0, "the text is not UTF-8")
	} else if json.Valid(text) {
		return text, nil
	}
	var syntax *json.SyntaxError
	var first json.RawMessage
	switch err := json.NewDecoder(bytes.NewReader(text)).Decode(&first); {
	case err == io.EOF:
		return nil, errorAt(0, "not JSON: the input is empty")
	case errors.As(err, &syntax):
		return nil, errorAt(0, "not JSON: %s", SyntaxCause(text, syntax))
	case err != nil:
		return nil, errorAt(0, "not JSON: the input ends before the value does")
	}
	return nil, errorAt(0, "not JSON: unexpected %.20q after the value", bytes.TrimSpace(text[len(first):]))
}

// SyntaxCause explains the error that encoding/json found in text. It uses plain words for a
// common mistake, such as single quotes, and otherwise the words of err.
func SyntaxCause(text []byte, err *json.SyntaxError) string {
	at := min(max(int(err.Offset)-1, 0), len(text)) // Offset counts the offending byte too
	before, rest := text[:at], text[at:]
	c, size := utf8.DecodeRune(rest)
	// What could have stood in place of c shows where in the grammar the mistake is. Both a value and a
	// key may be a string. An escape is either a lone backslash, or \u with fewer than four digits.
	inText := canContinue(before, "x")
	inEscape := !inText && (canContinue(before, `\`) || canContinue(before, "A"))
	wantsValueOrKey := !inText && !inEscape && canContinue(before, `"`)
	switch {
	case c == utf8.RuneError && size == 1, c == 0:
		return NotUTF8
	case c == '\n':
		return "the line ends in the middle of a value"
	case inEscape:
		return `a backslash in text must be written twice: \\`
	case strings.ContainsRune("'‘’“”„", c):
		return "write straight double quotes (\") in place of " + string(c)
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		return "JSON has no NaN or Infinity"
	case c == '`':
		return "remove the Markdown fence"
	case c == '/' || c == '#':
		return "comments are not allowed"
	case (c == '}' || c == ']') && wantsValueOrKey:
		return "a value is missing before " + string(c) + ", or there is a comma too many"
	case c == '\u00a0':
		return "there is a non-breaking space; write a plain one"
	case unicode.IsLetter(c) && (wantsValueOrKey || endsInWord(before)):
		return `keys and text go in double quotes, as in {"Name": "Li"}, and true, false and null in small letters`
	case c >= utf8.RuneSelf:
		return "unexpected character " + string(c)
	}
	return err.Error()
}

// canContinue reports whether start followed by next is a JSON value, or the beginning of one.
func canContinue(start []byte, next string) bool {
	var syntax *json.SyntaxError
	decoder := json.NewDecoder(io.MultiReader(bytes.NewReader(start), strings.NewReader(next)))
	return !errors.As(decoder.Decode(new(json.RawMessage)), &syntax)
}

// endsInWord reports whether the last byte of text is a small letter.
func endsInWord(text []byte) bool {
	return len(text) > 0 && 'a' <= text[len(text)-1] && text[len(text)-1] <= 'z'
}
