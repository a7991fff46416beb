package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/runtime/cell"
)

// A token is a piece of a cell, spelled as the rules language spells it.
type token struct {
	text   string
	spaced bool // white space precedes it
}

func (t token) opens() bool  { return t.text == "(" || t.text == "[" || t.text == "{" }
func (t token) closes() bool { return t.text == ")" || t.text == "]" || t.text == "}" }

// A reader translates one cell, from left to right.
type reader struct {
	*Column
	rest     string // what is still to be read
	notation cell.Notation
	nesting  int // how many not(…) are open
	listed   int // how many values of a list without spaces, such as 1,2,3, are still to come

	// In a file of semicolons, a cell must not have both of these: see [reader.checkCommas].
	decimalComma  string // the first number with a decimal comma that stands where a comma could also end a value
	unspacedComma bool   // whether a comma with no space after it ends a value

	// roundEnding is set for a calculation in a column of integers: see [reader.notationFor].
	roundEnding string

	bare    []string // the unquoted texts read so far
	warning string   // the first warning about the cell
}

func (r *reader) skipSpace() (skipped bool) {
	before := len(r.rest)
	r.rest = strings.TrimLeftFunc(r.rest, sheet.IsBlank)
	return len(r.rest) < before
}

func (r *reader) accept(text string) (found bool) {
	r.skipSpace()
	r.rest, found = strings.CutPrefix(r.rest, text)
	return found
}

// acceptComma reads the comma between two tests, if one comes next.
func (r *reader) acceptComma() (found bool) {
	if found = r.accept(","); found {
		r.noteSeparator()
	}
	return found
}

// noteSeparator is called after a comma that ends a value.
func (r *reader) noteSeparator() {
	next, _ := utf8.DecodeRuneInString(r.rest)
	r.unspacedComma = r.unspacedComma || !sheet.IsBlank(next)
}

var errOpenBracket = errors.New("a bracket in this cell is not closed")

// tokens reads up to the end of the cell, an unmatched closing bracket, or a comma outside brackets.
// With oneTest it also stops at `and` and `or`, unless they follow the `?` of a conditional.
func (r *reader) tokens(oneTest bool) (tokens []token, err error) {
	for depth := 0; ; {
		t := token{spaced: r.skipSpace()}
		switch {
		case r.rest == "" && depth > 0:
			return nil, errOpenBracket
		case r.rest == "", depth == 0 && strings.ContainsAny(r.rest[:1], ",)]}"):
			return tokens, nil
		}
		start := r.rest
		t.text, err = r.token(len(tokens) > 0 && tokens[len(tokens)-1].text == ".", depth > 0 && isArguments(tokens))
		if err != nil {
			return nil, err
		}
		switch written := start[:len(start)-len(r.rest)]; {
		case t.text == ",":
			r.noteSeparator()
		case isDigit(written) && strings.Contains(written, ",") && r.notation.HasDecimalComma() && (depth > 0 || r.Role == Test):
			r.decimalComma = cmp.Or(r.decimalComma, written)
		case t.text == ".." && depth > 0 && (tokens[len(tokens)-1].text == "{" || tokens[len(tokens)-1].text == ","):
			t.text = "..." // as in {...o, fee: 0}
		case t.opens():
			depth++
		case t.closes():
			depth--
		case depth == 0 && isChoice(t):
			oneTest = false
		case depth == 0 && oneTest && isJoiner(t):
			r.rest = start
			return tokens, nil
		}
		tokens = append(tokens, t)
	}
}

// isArguments reports whether the bracket that is open after the tokens may belong to a call or a
// list. A bracket that is the first token belongs to a range.
func isArguments(tokens []token) bool { return len(tokens) > 1 && !tokens[0].opens() }

// symbols pairs each spelling of an operator that a cell may have, including those of a spreadsheet's
// autocorrection, with the operator of the rules language. A spelling comes before its own prefixes.
var symbols = [][2]string{
	{"..<", "..<"}, {"...", ".."}, {"..", ".."}, {"…", ".."}, {"==", "=="}, {"!=", "!="}, {"<>", "!="}, {"<=", "<="}, {">=", ">="}, {"=<", "<="}, {"=>", ">="},
	{"<<", "<<"}, {">>", ">>"}, {"&&", "and"}, {"||", "or"}, {"??", "??"},
	{"=", "=="}, {"≠", "!="}, {"≤", "<="}, {"≥", ">="}, {"−", "-"}, {"–", "-"}, {"×", "*"}, {"÷", "/"},
}

func isDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func isWordPart(c rune) bool {
	return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
}

func wordAt(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isWordPart))]
}

func (r *reader) take(length int) (taken string) {
	taken, r.rest = r.rest[:length], r.rest[length:]
	return taken
}

func (r *reader) token(afterDot, inList bool) (string, error) {
	first, size := utf8.DecodeRuneInString(r.rest)
	switch {
	case isDigit(r.rest), first == '.' && isDigit(r.rest[1:]):
		return r.number(inList)
	case startsWithQuote(r.rest):
		return r.quoted()
	case isWordPart(first) && afterDot:
		return r.name(), nil
	case isWordPart(first):
		return r.word(r.name()), nil
	case strings.HasPrefix(r.rest, "//"), strings.HasPrefix(r.rest, "/*"), first == '#':
		return "", errors.New(`a cell has no comments; put remarks in a column with the header "note"`)
	case first == '$' && (r.Role != Test || isDigit(strings.TrimSpace(r.rest[1:]))):
		return "", errors.New("$ is not a currency here; write the number alone")
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(r.rest, symbol[0]) {
			r.take(len(symbol[0]))
			return symbol[1], nil
		}
	}
	return r.take(size), nil
}

// name reads an identifier, and normalizes it to NFC, since Go allows no combining accent in one.
func (r *reader) name() string { return norm.NFC.String(r.take(len(wordAt(r.rest)))) }

// word returns how the rules language spells a word of a cell: AND becomes and, yes becomes true in a
// column of bools, and a constant of the column's type gets the name that is in scope.
func (r *reader) word(written string) string {
	if constant := r.Constants[written]; constant != "" {
		return constant
	}
	switch lower := strings.ToLower(written); lower {
	case "true", "false", "and", "or", "not", "nil":
		return lower
	}
	if truth, ok := (&cell.Cell{Text: written}).AsBool(); ok && r.Holds == Bool {
		return strconv.FormatBool(truth)
	}
	return written
}

func startsWithQuote(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("\"'`", first) || syntax.ClosingQuotes(first) != ""
}

func (r *reader) quoted() (string, error) {
	open, size := utf8.DecodeRuneInString(r.rest)
	closers := syntax.ClosingQuotes(open)
	for i, c := range r.rest[size:] {
		inside, end := r.rest[size:size+i], size+i+utf8.RuneLen(c)
		switch {
		case strings.ContainsRune(closers, c), open == '"' && c == '”' && !strings.Contains(r.rest[end:], `"`):
			r.take(end)
			return strconv.Quote(inside), nil
		case c == open && (open == '`' || (len(inside)-len(strings.TrimRight(inside, `\`)))%2 == 0):
			if open == '`' {
				return r.take(end), nil
			}
			return strings.ReplaceAll(r.take(end), "\n", `\n`), nil
		}
	}
	return "", fmt.Errorf("the quote %c is not closed; if it belongs to the text, put the whole text between other quotes", open)
}

// percent matches a % that follows a number as a percent sign, and not as the remainder operator.
var percent = regexp.MustCompile(`^(?:%(?:$|[^\pL\d($])|[\s\pZ]+%[\s\pZ]*(?:$|[,)\]]|\.\.|(?i:and|or)\b))`)

// number reads a number, a duration or a date from the cell, and returns it as source in the rules
// language, such as date("2026-01-31"). inList says that it stands among values that commas
// separate, so a comma in it may end it.
func (r *reader) number(inList bool) (string, error) {
	if digits := wordAt(r.rest); isPlainEnd(r.rest[len(digits):]) && !strings.ContainsAny(digits, "eE") && r.listed == 0 {
		return r.take(len(digits)), nil
	}
	if value, length, err := cell.DatePrefix(r.rest); length > 0 {
		r.take(length)
		if strings.Contains(value, "T") {
			return `time("` + value + `")`, err
		}
		return `date("` + value + `")`, err
	}
	ahead := r.rest
	if r.listed > 0 {
		ahead, _, _ = strings.Cut(ahead, ",")
		r.listed--
	}
	written := cell.NumberPrefix(ahead)
	if first, others, isList := strings.Cut(written, ","); isList && !r.notation.HasDecimalComma() && (inList || r.Role == Test) {
		switch {
		case cell.IsGrouped(written):
			one, err := cell.ReadNumber(written, r.notation)
			if err != nil {
				one = strings.ReplaceAll(written, ",", "")
			}
			return "", fmt.Errorf("%s could mean %s, or the values %s and %s; write %[2]s, or put a space after the comma",
				written, one, first, strings.ReplaceAll(others, ",", " and "))
		case !inList && r.Holds != Whole && !strings.ContainsAny(first+others, ".,"):
			return "", fmt.Errorf("%s could mean %s.%s, or the values %[2]s and %[3]s; write the first with a dot, or the second with a space after the comma", written, first, others)
		}
		written, r.listed = first, strings.Count(written, ",")
	}
	r.take(len(written))
	if percent.MatchString(r.rest) {
		r.accept("%")
		written += "%"
	}
	if unit := wordAt(r.rest); strings.HasPrefix(unit, "_") || strings.ContainsAny(unit, "0123456789") {
		for strings.HasPrefix(r.rest, ".") && isDigit(r.rest[1:]) || wordAt(r.rest) != "" {
			written += r.take(1 + len(wordAt(r.rest[1:]))) // 1_000.5 or 1h30.5m, which the parser reads
		}
		return written, nil
	}
	plain, err := cell.ReadNumber(written, r.notationFor(written))
	if whole, decimals, _ := strings.Cut(plain, "."); strings.Trim(decimals, "0") == "" {
		plain = whole // 12.0 is 12, also where a whole number is needed
	}
	return plain + r.take(len(wordAt(r.rest))), err
}

// isPlainEnd reports whether text, which follows some digits, ends them as a plain integer. It is a
// fast path: most numbers need no search for a date, a decimal mark or a unit.
func isPlainEnd(text string) bool {
	return text == "" || text[0] == ')' || text[0] == ']' || strings.HasPrefix(text, "..") || strings.HasPrefix(text, ", ")
}

// spell writes tokens as source, with the column's subject in place of $.
func (r *reader) spell(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		// `a&&b` becomes `a and b`, which needs spaces.
		if i > 0 && (t.spaced || isJoiner(t) || isJoiner(tokens[i-1])) {
			text.WriteByte(' ')
		}
		if t.text == "$" {
			t.text = r.Subject
		}
		text.WriteString(t.text)
	}
	return text.String()
}

func isJoiner(t token) bool { return t.text == "and" || t.text == "or" }

// outermost returns the index of the first token that is outside all brackets and for which wanted holds, or -1.
func outermost(tokens []token, wanted func(token) bool) int {
	depth := 0
	for i, t := range tokens {
		if t.closes() {
			depth--
		}
		if depth == 0 && wanted(t) {
			return i
		}
		if t.opens() {
			depth++
		}
	}
	return -1
}
