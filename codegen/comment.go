package codegen

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
)

// commentWidth is the number of characters after which the text of a comment is wrapped.
const commentWidth = 110

// comment writes text as one or more line comments.
func comment(text string) *jen.Statement {
	code := &jen.Statement{}
	for i, line := range wrap(text) {
		if i > 0 {
			code.Line()
		}
		code.Add(gen.Comment(line))
	}
	return code
}

// wrap splits text into lines of about commentWidth characters. It breaks at spaces, but never
// inside a string literal, so that a search for the literal finds it. Where a rule does not fit on
// a line, its `then` starts a new one.
func wrap(text string) []string {
	var lines []string
	var quote rune   // the delimiter of the string literal that is open, or 0
	escaped := false // the previous character is a backslash that escapes this one
	start, space, column := 0, 0, 0
	long := len([]rune(text)) > commentWidth
	for i, c := range text {
		switch {
		case escaped:
			escaped = false
		case quote == 0 && c == ' ':
			space = i
		case quote == 0 && strings.ContainsRune("\"'`", c):
			quote = c
		case c == quote:
			quote = 0
		case c == '\\':
			escaped = quote != '`'
		}
		column++
		if space > start && (column > commentWidth || long && space == i && strings.HasPrefix(text[i:], " then ")) {
			lines = append(lines, text[start:space])
			start, column = space+1, len([]rune(text[space:i]))
		}
	}
	return append(lines, text[start:])
}

// withNote appends a /* comment */ to a value. The note must not contain "*/".
func withNote(value *jen.Statement, note string) *jen.Statement {
	return value.Comment("/* " + note + " */")
}
