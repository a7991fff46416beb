package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"sort"
	"strings"
)

// Error is a fault in a pattern.
type Error struct {
	Offset  int // in bytes, from the start of the pattern
	Message string
}

func (e *Error) Error() string { return e.Message }

const (
	notLinear   = "it cannot be matched in linear time"
	notInRegexp = "Go's regexp does not have it"
)

// foreign lists the features of other engines that a pattern may be refused for, each with the
// reason or with what to write in its place. starts holds the texts with which a feature can begin,
// separated by spaces. Only [ParseStrict] refuses the features whose advice is notInRegexp.
var foreign = []struct{ name, starts, advice string }{
	{"lookahead", `(?=`, notInRegexp},
	{"negative lookahead", `(?!`, notInRegexp},
	{"lookbehind", `(?<=`, notInRegexp},
	{"negative lookbehind", `(?<!`, notInRegexp},
	{"an atomic group", `(?>`, notInRegexp},
	{"recursion", `(?R (?& (?P> \g< \g' (?0 (?1 (?2 (?3 (?4 (?5 (?6 (?7 (?8 (?9 (?+ (?-1 (?-2 (?-3`,
		notLinear + "; write the group out, to the depth that you need"},
	{"a backreference", `\1 \2 \3 \4 \5 \6 \7 \8 \9 \k \g (?P=`,
		notLinear + `; write out each choice, as in "[^"]*"|'[^']*', or capture both texts and compare them`},
	{"a conditional group", `(?(`, notLinear + "; write each case as a branch, as in <a>|a"},
	{"a branch reset group", `(?|`, "give the groups one name, as in (?P<n>a)|(?P<n>b)"},
	{"a comment group", `(?#`, "begin the pattern with (?x), and write # before a comment"},
	{"a group name in quotes", `(?'`, "write (?P<name>…)"},
	{"resetting the start of the match", `\K`, "put what precedes it in a lookbehind, (?<=…)"},
	{"the end of the previous match", `\G`, `write \A, and search the rest of the text`},
	{"horizontal white space", `\h`, `write [\t\p{Zs}]`},
	{"all but horizontal white space", `\H`, `write [^\t\p{Zs}]`},
	{"any line break", `\R`, `write (?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])`},
	{"all but a line feed", `\N`, `write [^\n]`},
	{"a grapheme cluster", `\X`, `\PM\pM* matches a character with its marks`},
	{"the escape character", `\e`, `write \x1B`},
	{"a backspace", `\b`, `write \x08`}, // refused only in a class
	{"a character code of eight digits", `\U`, `write it as in \x{1F600}`},
	{"a control character", `\c`, `write its code, as in \x01`},
}

// explain turns an error from regexp/syntax into a message for users, with the offset of the fault
// in source.
func explain(source string, err error) *Error {
	var fault *syntax.Error
	if !errors.As(err, &fault) {
		return &Error{Message: err.Error()}
	}
	switch fault.Code {
	case syntax.ErrLarge:
		return &Error{Message: "the pattern is too large for regexp's syntax"}
	case syntax.ErrNestingDepth:
		return &Error{Message: "the pattern nests over 1,000 levels deep"}
	case syntax.ErrMissingParen:
		return &Error{unclosedParen(source), `this ( is never closed; write \( for the character itself`}
	case syntax.ErrUnexpectedParen:
		return &Error{firstFailing(source, fault.Code) - 1, `this ) closes nothing; write \) for the character itself`}
	case syntax.ErrMissingBracket:
		return &Error{len(source) - len(fault.Expr), `this [ is never closed; write \[ for the character itself`}
	case syntax.ErrTrailingBackslash:
		return &Error{len(source) - 1, `the pattern ends in a backslash; write \\ for the character itself`}
	}
	offset := locate(source, fault)
	for _, feature := range foreign {
		for start := range strings.FieldsSeq(feature.starts) {
			if strings.HasPrefix(source[offset:], start) {
				shown := "(" + start + ")"
				if start[0] == '(' {
					shown = start + "…)" // a group shows its own parentheses
				}
				return &Error{offset, fmt.Sprintf("%s %s is not supported: %s", feature.name, shown, feature.advice)}
			}
		}
	}
	return faultIn(offset, fault.Code, fault.Expr)
}

// faultIn returns the error with regexp's own words for code, about the text at offset.
func faultIn(offset int, code syntax.ErrorCode, text string) *Error {
	message := fmt.Sprintf("%s in pattern: %s", code, excerpt(text))
	if code == syntax.ErrInvalidRepeatSize {
		message += "; counts go from low to high and, nested ones multiplied, up to 1000"
	}
	if code == syntax.ErrInvalidCharRange && strings.HasPrefix(strings.ToLower(text), `\p`) {
		message += `; \p takes a Unicode category or script, such as \p{Lu} or \p{Greek}`
	}
	return &Error{offset, message}
}

// excerpt quotes the start of a piece of a pattern for a message. It escapes what cannot be printed,
// but shows backslashes and quotes as the user wrote them.
func excerpt(text string) string {
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(fmt.Sprintf("%.40q", text))
}

// locate returns the offset of a fault in source. regexp/syntax reports only the faulty text, which
// may occur several times. The right occurrence is the first one such that source, cut off after
// it, already has the same fault.
func locate(source string, fault *syntax.Error) int {
	var places []int
	for at := 0; at <= len(source); at++ {
		i := strings.Index(source[at:], fault.Expr)
		if i < 0 {
			break
		}
		at += i
		places = append(places, at)
	}
	reach := len(fault.Expr)
	if fault.Code == syntax.ErrInvalidPerlOp {
		reach += len("<x") // or a valid (?P<name> that is cut short would show this fault too
	}
	i := sort.Search(len(places), func(i int) bool { return fails(source[:min(places[i]+reach, len(source))], fault.Code) })
	if i == len(places) {
		return max(0, strings.LastIndex(source, fault.Expr))
	}
	return places[i]
}

// firstFailing returns the length of the shortest prefix of source that fails to parse with the
// given code.
func firstFailing(source string, code syntax.ErrorCode) int {
	return sort.Search(len(source), func(n int) bool { return fails(source[:n], code) })
}

func fails(source string, code syntax.ErrorCode) bool {
	_, err := syntax.Parse(source, syntax.Perl)
	var fault *syntax.Error
	return errors.As(err, &fault) && fault.Code == code
}

// unclosedParen returns the offset of the last ( that nothing closes.
func unclosedParen(source string) int {
	open := []int{0}
	inClass := false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '(' && !inClass:
			open = append(open, i)
		case c == ')' && !inClass && len(open) > 1:
			open = open[:len(open)-1]
		}
	}
	return open[len(open)-1]
}
