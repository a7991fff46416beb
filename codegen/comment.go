package codegen

import (
	"strconv"
	"unicode/utf8"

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
	if utf8.RuneCountInString(text) <= commentWidth {
		return []string{text}
	}
	var lines []string
	line, rest := firstWord(text)
	for rest != "" {
		var word string
		word, rest = firstWord(rest)
		if word == "then" || utf8.RuneCountInString(line+word) >= commentWidth {
			lines, line = append(lines, line), word
		} else {
			line += " " + word
		}
	}
	return append(lines, line)
}

// firstWord splits text at its first space that is not inside a string literal.
func firstWord(text string) (word, rest string) {
	for i := 0; i < len(text); i++ {
		if text[i] == ' ' {
			return text[:i], text[i+1:]
		}
		if literal, err := strconv.QuotedPrefix(text[i:]); err == nil {
			i += len(literal) - 1
		}
	}
	return text, ""
}

// withNote appends a /* comment */ to a value. The note must not contain "*/".
func withNote(value *jen.Statement, note string) *jen.Statement {
	return value.Comment("/* " + note + " */")
}
