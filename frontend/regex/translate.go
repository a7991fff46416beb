package regex

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rulegen/rulegen/ir/pattern"
)

// translation is a pattern rewritten in the syntax of regexp/syntax. A plain capture group stands in
// for each lookaround and atomic group, so that `(?<!a)b++` becomes `(a)(b+)`, with a note of what
// groups 1 and 2 really are. The flags x and u, \Z and \uXXXX are spelled out.
//
// Whatever is malformed is passed on unchanged where possible, for regexp/syntax to refuse.
type translation struct {
	source string
	at     int // the offset in source of the next token
	pieces []piece
	flags  flags
	open   []openGroup
	// operand is the index in pieces at which the operand of a repetition would begin, or -1 where
	// there is nothing to repeat.
	operand int
	// repeated is the source of the last token if that was a repetition, and otherwise "".
	repeated string
}

// piece is the translation of one token.
type piece struct {
	text     string
	offset   int           // of the token in the source
	captures bool          // text opens a capture group
	standsIn *pattern.Node // the Look or Atomic node which that group stands for, if any
}

// flags holds the flags that regexp/syntax does not know.
type flags struct {
	spacing bool // x
	unicode bool // u
}

// openGroup is a group whose ) is still to come.
type openGroup struct {
	piece   int   // the index of its opening piece
	outside flags // the flags that apply again after it
}

// openers holds the node that each added kind of group makes, by the text that opens it.
var openers = map[string]*pattern.Node{
	"(?=":  {Op: pattern.Look},
	"(?!":  {Op: pattern.Look, Negated: true},
	"(?<=": {Op: pattern.Look, Behind: true},
	"(?<!": {Op: pattern.Look, Behind: true, Negated: true},
	"(?>":  {Op: pattern.Atomic},
}

// shorthands holds what \Z stands for, and what \b and \B stand for under the flag u.
var shorthands = map[string]string{
	`\Z`: `(?=\n?\z)`,
	`\b`: `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`,
	`\B`: `(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))`,
}

var (
	openerToken = regexp.MustCompile(`^\((?:\?(?:<?[=!]|>|P?<\w*>|[imsUxu]*(?:-[imsUxu]+)?[:)]|))?`)
	escapeToken = regexp.MustCompile(`(?s)^\\(?:[pPx]\{[^}]*\}|[pP].|x[[:xdigit:]]{2}|0[0-7]{0,2}|[1-7][0-7]{1,2}|` +
		`u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|u[[:xdigit:]]{4}|.|$)`)
	repeatToken       = regexp.MustCompile(`^(?:[*+?]|\{(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\})`)
	spacedRepeatToken = regexp.MustCompile(`^(?:[*+?]|\{\s*(?:0|[1-9]\d*)\s*(?:,\s*(?:0|[1-9]\d*)?\s*)?\})`)
	spacingToken      = regexp.MustCompile(`^(?:[\s\v\x{85}\pZ]|#.*)+`)
	posixClassToken   = regexp.MustCompile(`^\[:\^?\w+:\]`)
	charToken         = regexp.MustCompile(`(?s)^.`)

	// flagsToken matches a change of flags in the syntax of any engine, such as (?a) or (?^i:.
	flagsToken = regexp.MustCompile(`^\(\?[a-zA-QS-Z^-]+[:)]`)
	// verbToken matches the start of one of PCRE's verbs, such as (*SKIP) or (*UTF8).
	verbToken = regexp.MustCompile(`^\(\*[A-Z]\w*\)?`)
)

func translate(source string) (*translation, *Error) {
	t := &translation{source: source, operand: -1}
	for t.skipSpacing(); t.at < len(source); t.skipSpacing() {
		if fault := t.token(); fault != nil {
			return nil, fault
		}
	}
	return t, nil
}

// text returns the translated pattern.
func (t *translation) text() string {
	var b strings.Builder
	for _, p := range t.pieces {
		b.WriteString(p.text)
	}
	return b.String()
}

// sourceOffset returns the offset in the source of the token that was translated to the byte at
// offset in t.text().
func (t *translation) sourceOffset(offset int) int {
	for _, p := range t.pieces {
		if offset < len(p.text) {
			return p.offset
		}
		offset -= len(p.text)
	}
	return len(t.source)
}

// standIns returns the Look and Atomic nodes, without bodies, by the number of the capture group
// that stands for each in t.text().
func (t *translation) standIns() map[int]pattern.Node {
	nodes, number := map[int]pattern.Node{}, 0
	for _, p := range t.pieces {
		if p.captures {
			number++
		}
		if p.standsIn != nil {
			nodes[number] = *p.standsIn
		}
	}
	return nodes
}

// take reads and returns the text that token matches next in the source, which may be empty.
func (t *translation) take(token *regexp.Regexp) string {
	text := token.FindString(t.source[t.at:])
	t.at += len(text)
	return text
}

// accept reads text if it comes next in the source, and reports whether it did.
func (t *translation) accept(text string) bool {
	found := strings.HasPrefix(t.source[t.at:], text)
	if found {
		t.at += len(text)
	}
	return found
}

func (t *translation) skipSpacing() {
	if t.flags.spacing {
		t.take(spacingToken)
	}
}

func (t *translation) emit(offset int, text string) {
	t.pieces = append(t.pieces, piece{text: text, offset: offset})
}

// token translates the next token outside a class.
func (t *translation) token() *Error {
	start, repeat := t.at, repeatToken
	if t.flags.spacing {
		repeat = spacedRepeatToken
	}
	if operator := t.take(repeat); operator != "" {
		return t.repetition(start, strings.Join(strings.Fields(operator), ""))
	}
	t.repeated = ""
	if verb := t.take(verbToken); verb != "" {
		return &Error{start, fmt.Sprintf("the verb %s is not supported: use (?>…) or a lookaround to limit backtracking, and (?u) for Unicode", excerpt(verb))}
	}
	if opener := t.take(openerToken); opener != "" {
		if unknown := flagsToken.FindString(t.source[start:]); opener == "(?" && unknown != "" {
			return &Error{start, fmt.Sprintf("the flags in %s are not supported: the flags are i, m, s, u, x and U, as in (?i) or (?s-i:…)", excerpt(unknown))}
		}
		t.openGroup(start, opener)
		return nil
	}
	if t.accept(`\Q`) {
		t.quoted()
		return nil
	}
	t.operand = len(t.pieces)
	switch {
	case t.accept("["):
		return t.class(start)
	case t.accept("|"):
		t.operand = -1
		t.emit(start, "|")
	case len(t.open) > 0 && t.accept(")"):
		group := t.open[len(t.open)-1]
		t.open, t.operand, t.flags = t.open[:len(t.open)-1], group.piece, group.outside
		t.emit(start, ")")
	case t.accept("{"):
		t.emit(start, `\{`) // or it could form a count with what follows a comment
	case t.shorthand():
	default:
		if ranges, ok := t.unicodeClass(); ok {
			t.emit(start, "["+ranges+"]")
			return nil
		}
		return t.char()
	}
	return nil
}

// repetition translates the operator, such as * or {2,3}, that began at start, with the ? or + that
// may follow it.
func (t *translation) repetition(start int, operator string) *Error {
	switch {
	case t.repeated != "":
		return faultIn(t.pieces[len(t.pieces)-1].offset, syntax.ErrInvalidRepeatOp, t.repeated+operator)
	case t.operand < 0:
		return faultIn(start, syntax.ErrMissingRepeatArgument, operator)
	}
	t.skipSpacing()
	if t.accept("?") {
		operator += "?"
	} else if t.accept("+") {
		opening := piece{text: "(", offset: t.pieces[t.operand].offset, captures: true, standsIn: openers["(?>"]}
		t.pieces = slices.Insert(t.pieces, t.operand, opening)
		operator += ")"
	}
	t.repeated = t.source[start:t.at]
	t.emit(start, operator)
	return nil
}

// openGroup translates the opener that began at start: the opening of a group, or a change of flags
// such as (?x).
func (t *translation) openGroup(start int, opener string) {
	group := openGroup{len(t.pieces), t.flags}
	p := piece{text: opener, offset: start, standsIn: openers[opener]}
	switch {
	case p.standsIn != nil:
		p.text, p.captures = "(", true
	case opener == "(" || strings.HasSuffix(opener, ">"):
		p.captures = true
	case opener == "(?":
		// A kind of group that is refused. The rest stays as written, so that explain can name it.
		p.text, t.at = t.source[start:], len(t.source)
	default:
		p.text = t.setFlags(opener)
	}
	t.pieces, t.operand = append(t.pieces, p), -1
	if !strings.HasSuffix(opener, ")") {
		t.open = append(t.open, group)
	}
}

// setFlags applies the flags x and u of an opener such as (?ix-u: and returns it without them.
func (t *translation) setFlags(opener string) string {
	on := true
	rest := strings.Map(func(flag rune) rune {
		switch flag {
		case 'x':
			t.flags.spacing = on
		case 'u':
			t.flags.unicode = on
		default:
			on = on && flag != '-'
			return flag
		}
		return -1
	}, opener)
	return strings.NewReplacer("-:", ":", "-)", ")").Replace(rest)
}

// quoted translates the literal text after \Q, up to \E or the end.
func (t *translation) quoted() {
	for t.at < len(t.source) && !t.accept(`\E`) {
		start := t.at
		t.operand = len(t.pieces)
		t.emit(start, `\Q`+t.take(charToken)+`\E`)
	}
}

// shorthand translates one of the shorthands if it comes next, and reports whether it did.
func (t *translation) shorthand() bool {
	start := t.at
	if !t.accept(`\Z`) && !(t.flags.unicode && (t.accept(`\b`) || t.accept(`\B`))) {
		return false
	}
	spelled, _ := translate("(?u)" + shorthands[t.source[start:t.at]])
	for _, p := range spelled.pieces[1:] {
		p.offset = start
		t.pieces = append(t.pieces, p)
	}
	return true
}

// class translates the rest of the class whose [ is at start.
func (t *translation) class(start int) *Error {
	t.accept("^")
	t.emit(start, t.source[start:t.at])
	for first := true; t.at < len(t.source); first = false {
		item := t.at
		if !first && t.accept("]") {
			t.emit(item, "]")
			break
		}
		if name := t.take(posixClassToken); name != "" {
			t.emit(item, name)
		} else if ranges, ok := t.unicodeClass(); ok {
			t.emit(item, ranges)
		} else if fault := t.charOrRange(); fault != nil {
			return fault
		}
	}
	return nil
}

// charOrRange translates an item of a class such as a, \d or a-z.
func (t *translation) charOrRange() *Error {
	rest := t.source[t.at:]
	isClass := len(rest) > 1 && rest[0] == '\\' && strings.Contains("dDsSwWpP", rest[1:2])
	if fault := t.char(); fault != nil {
		return fault
	}
	if isClass || strings.HasPrefix(t.source[t.at:], "-]") || !t.accept("-") {
		return nil
	}
	t.emit(t.at-1, "-")
	return t.char()
}

// char translates one character or escape.
func (t *translation) char() *Error {
	start := t.at
	escape := t.take(escapeToken)
	switch {
	case escape == "":
		t.emit(start, t.take(charToken))
	case escape == `\u`:
		return &Error{start, `\u needs four hex digits, as in \u00E9; write \x{1F600} for any other number of them`}
	case strings.HasPrefix(escape, `\u`):
		char := parseCode(escape[2:6], 16)
		if low, isPair := strings.CutPrefix(escape[6:], `\u`); isPair {
			char = utf16.DecodeRune(char, parseCode(low, 16))
		}
		if utf16.IsSurrogate(char) {
			return &Error{start, escape + ` is half of a UTF-16 pair, which no text has; write whole characters, as in [\x{1F600}-\x{1F64F}], or [\x{10000}-\x{10FFFF}] for every pair`}
		}
		t.emit(start, fmt.Sprintf(`\x{%X}`, char))
	case len(escape) > 1 && unicode.IsDigit(rune(escape[1])) && (escape[1] == '0' || len(escape) > 2):
		// In octal, the code could run into a digit that follows a comment or a space.
		t.emit(start, fmt.Sprintf(`\x{%X}`, parseCode(escape[1:], 8)))
	case t.flags.spacing && len(escape) == 2 && strings.Contains("1234567x", escape[1:]):
		// The space keeps regexp/syntax from reading the backreference in `\1 0` as the code \10.
		t.emit(start, escape+" ")
	default:
		t.emit(start, escape)
	}
	return nil
}

// parseCode returns the character whose code is written in digits, which must be valid in base.
func parseCode(digits string, base int) rune {
	code, _ := strconv.ParseInt(digits, base, 32)
	return rune(code)
}
