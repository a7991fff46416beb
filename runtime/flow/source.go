package flow

// This file takes apart the source text by which a pending call is described. The generator, which
// writes those descriptions, uses it too.

import (
	"strings"
	"unicode"
)

// SplitSource splits source at each separator that stands outside quotes and brackets.
func SplitSource(source, separator string) (parts []string) {
	start, depth := 0, 0
	for i := 0; i < len(source); {
		token := firstToken(source[i:])
		switch {
		case depth == 0 && strings.HasPrefix(source[i:], separator):
			parts, token = append(parts, source[start:i]), separator
			start = i + len(separator)
		case token == "(" || token == "[" || token == "{":
			depth++
		case token == ")" || token == "]" || token == "}":
			depth--
		}
		i += len(token)
	}
	return append(parts, source[start:])
}

// firstToken returns the quoted text, the word, or else the single byte that source starts with.
func firstToken(source string) string {
	if source == "" { // as after "(call " in damaged data
		return ""
	}
	if quote := source[0]; quote == '"' || quote == '\'' || quote == '`' {
		for i := 1; i < len(source); i++ {
			if source[i] == quote {
				return source[:i+1]
			} else if source[i] == '\\' && quote != '`' {
				i++
			}
		}
	}
	rest := strings.TrimLeftFunc(source, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
	return source[:max(1, len(source)-len(rest))]
}

// WithoutSpaces returns source with no white space, so that reformatting leaves it as it was.
func WithoutSpaces(source string) string { return strings.Join(strings.Fields(source), "") }
