package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
)

// A Meaning is a cell, translated to the rules language.
type Meaning struct {
	Source  string   // a condition or a result; "" for an empty cell
	Bare    []string // the texts that the cell has without quotes
	Warning string   // why the cell is probably a slip, although it has only one reading; or ""
}

// Expression returns the header of a Test column, such as o.grams, as an expression in the rules
// language. It is the value that the column's cells test.
func (c *Column) Expression() (string, error) {
	r := &reader{Column: &Column{Role: When}, rest: c.Header, notation: c.table.Sheet.Header.At(c.Index).Notation}
	return r.whole(r.expression)
}

// Translate gives the meaning of the column's cell in a row.
func (c *Column) Translate(row sheet.Row) (m Meaning, err error) {
	r, err := c.readerOf(row.At(c.Index))
	if r == nil {
		return Meaning{}, err
	}
	switch c.Role {
	case Test:
		m.Source, err = r.whole(r.guardedTests)
	case Result:
		m.Source, err = r.whole(r.result)
	default:
		m.Source, err = r.whole(r.expression)
	}
	m.Bare, m.Warning = r.bare, r.warning
	return m, err
}

// isEmpty reports whether a cell has nothing, or only a dash.
func isEmpty(content cell.Cell) bool {
	return content.Text == "" || content.Text == "-" || content.Text == "–" || content.Text == "—"
}

// readerOf returns a reader at the start of a cell. It is nil for an empty cell, and after an error.
func (c *Column) readerOf(content cell.Cell) (*reader, error) {
	if err := content.Err(); err != nil || isEmpty(content) {
		return nil, err
	}
	r := &reader{Column: c, rest: content.Text, notation: content.Notation}
	isCode := c.Holds == Loose && content.HasLeadingZero() && strings.Trim(content.Text, "0123456789") == ""
	switch truth, isBool := content.AsBool(); {
	case c.Holds == Text, isCode, c.Holds == Loose && content.MayBeMisreadCode():
		text, err := content.AsText()
		if err != nil {
			return nil, err
		} else if content.Kind != cell.Text || isCode {
			r.rest = strconv.Quote(text)
		}
		return r, nil
	case c.Holds == Bool && isBool:
		r.rest = strconv.FormatBool(truth)
	case c.Holds == Whole && content.Kind == cell.Text && !strings.ContainsAny(content.Text, "*×/÷%"):
		r.notation = r.notation.ForIntegers()
	case c.Holds == Whole && content.Kind == cell.Text:
		r.roundEnding = "0"
		if strings.ContainsFunc(content.Text, func(c rune) bool { return c == '$' || unicode.IsLetter(c) }) {
			r.roundEnding = "000"
		}
	}
	if err := c.checkNumber(content); err != nil {
		return nil, err
	}
	return r, nil
}

// whole calls read to translate a cell to the rules language, and returns the result. It returns an
// error if read leaves part of the cell unread.
func (r *reader) whole(read func() (string, error)) (string, error) {
	source, err := read()
	switch r.skipSpace(); {
	case err != nil:
		return source, err
	case r.rest == "":
		return source, r.checkCommas()
	case r.rest[0] == ',':
		return "", errors.New("this cell takes one value, but has a comma")
	case r.Role == Test && !strings.ContainsAny(r.rest[:1], ")]}"):
		return "", fmt.Errorf(`expected a comma or "and" before %s`, r.rest)
	}
	return "", fmt.Errorf("the bracket %s closes nothing", r.rest[:1])
}

func (r *reader) expression() (string, error) {
	tokens, err := r.tokens(false)
	return r.spell(tokens), err
}

// These patterns recognize the start of a cell that is an expression, although its column holds text or loose values.
var (
	startsTest   = regexp.MustCompile(`^(?:[<>=≤≥≠$]|!=|(?i:not)\s*\(|(?:not\s+)?(?:(?:in|contains|startsWith|endsWith|says|matches)[\s\pZ]*f?["'\x60“”„‘’‚«]|in\s*\[))`)
	startsResult = regexp.MustCompile(`^(?:=|fail\(f?["'\x60“”„])`)
	startsLoose  = regexp.MustCompile(`^(?:(?i:true|false)$|[\[(]?[-−]?\.?\d)`)
	callOnValue  = regexp.MustCompile(`^(?:not )?([\pL_][\pL\d_]*)[\pL\d_.]*\([^)]*\$`) // a call with $ as an argument, as in len($) > 5
	startsNot    = regexp.MustCompile(`^(?i:not)\s*\(`)
)

// isBare reports whether unquoted text comes next, as opposed to an operator or an expression.
func (r *reader) isBare() bool {
	switch {
	case r.Holds != Text && r.Holds != Loose, r.Holds == Loose && startsLoose.MatchString(r.rest):
		return false
	case startsWithQuote(r.rest), strings.HasPrefix(r.rest, `f"`):
		return false
	case r.Role == Result:
		return !startsResult.MatchString(r.rest)
	}
	if strings.HasPrefix(strings.TrimLeftFunc(strings.TrimPrefix(r.rest, "not "), isPathPart), "(") {
		if call := callOnValue.FindStringSubmatch(r.rest); call != nil && r.Defined(call[1]) {
			return false
		}
	}
	return !startsTest.MatchString(r.rest)
}

func isPathPart(c rune) bool { return c == '.' || isWordPart(c) }

var doubleBraces = strings.NewReplacer("{", "{{", "}", "}}")

// text reads unquoted text from the cell and returns it as source in the rules language: a string
// literal, an f-string if it has {…}, or the constant or nil that it names. In a test the text ends
// at a comma, or at the bracket that closes a not(…).
func (r *reader) text() (string, error) {
	start := r.rest
	if err := r.checkSearch(); err != nil {
		return "", err
	}
	var plain, computed strings.Builder
	flush := func() {
		quoted := strconv.Quote(plain.String())
		computed.WriteString(doubleBraces.Replace(quoted[1 : len(quoted)-1]))
		plain.Reset()
	}
	for depth := 0; r.rest != "" && (r.Role != Test || r.rest[0] != ',' && (r.rest[0] != ')' || depth > 0 || r.nesting == 0)); {
		switch c := r.rest[0]; {
		case strings.HasPrefix(r.rest, "{{"), strings.HasPrefix(r.rest, "}}"):
			r.take(1)
		case c == '{':
			r.take(1)
			value, err := r.expression()
			if err != nil || value == "" || !r.accept("}") {
				return "", cmp.Or(err, errors.New("braces must hold a value to compute, as in {o.Country}; write {{ for a plain brace"))
			}
			flush()
			computed.WriteString("{" + value + "}")
			continue
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
		plain.WriteString(r.take(1))
	}
	text := strings.TrimRightFunc(plain.String(), sheet.IsBlank)
	switch {
	case computed.Len() > 0:
		plain.Reset()
		plain.WriteString(text)
		flush()
		return `f"` + computed.String() + `"`, r.checkVisible(start[:len(start)-len(r.rest)])
	case r.Role == Test && strings.Contains(text, "\n"):
		return "", errors.New("this text has a line break; put commas between values")
	case text == "":
		return "", errMissingValue
	case text == "nil" && r.Optional:
		return text, nil
	case r.Constants[norm.NFC.String(text)] != "":
		return r.Constants[norm.NFC.String(text)], nil
	}
	r.bare = append(r.bare, text)
	r.warning = cmp.Or(r.warning, r.warningOfText(text))
	return strconv.Quote(text), r.checkText(text)
}

var errMissingValue = errors.New(`a value is missing beside a comma, "and" or "not"`)

func (r *reader) result() (string, error) {
	switch {
	case r.isBare():
		return r.text()
	case r.rest[0] == '=':
		return "", errors.New("this is the text of a formula; leave out the =, or put text that starts with one in quotes")
	}
	return r.expression()
}
