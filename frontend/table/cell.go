package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rulegen/rulegen/frontend/sheet"
)

// A Meaning is a cell in the rules language.
type Meaning struct {
	Source string   // a condition or a result; "" for an empty cell
	Bare   []string // the texts in it that had no quotes
	Doubt  string   // why it may not mean what was meant, if there is a reason
}

// Expression translates the header of a Test.
func (c *Column) Expression() (string, error) {
	r := &reader{Column: &Column{Role: When}, rest: c.Header, separator: c.table.Sheet.Separator}
	return r.whole(r.expression)
}

// Translate gives the meaning of the column's cell in a row.
func (c *Column) Translate(row sheet.Row) (m Meaning, err error) {
	cell := row.At(c.Index)
	if err := cell.Fault(); err != nil || cell.Text == "" || cell.Text == "-" || cell.Text == "–" || cell.Text == "—" {
		return Meaning{}, err
	}
	r := &reader{Column: c, rest: norm.NFC.String(cell.Text), separator: c.table.Sheet.Separator}
	if cell.Kind != sheet.Text && c.Holds == Text {
		r.rest = strconv.Quote(cmp.Or(cell.Shown, cell.Text))
	} else if c.Holds == Bool && (r.rest == "0" || r.rest == "1") {
		r.rest = strconv.FormatBool(r.rest == "1")
	} else if err := r.inBrackets(); err != nil {
		return Meaning{}, err
	}
	switch c.Role {
	case Test:
		m.Source, err = r.whole(r.tests)
	case Result:
		m.Source, err = r.whole(r.result)
	default:
		m.Source, err = r.whole(r.expression)
	}
	m.Bare, m.Doubt = r.bare, cmp.Or(r.doubt, c.doubtOfNumber(cell))
	return m, err
}

// whole reads all of the cell.
func (r *reader) whole(read func() (string, error)) (string, error) {
	source, err := read()
	switch r.skipSpace(); {
	case err != nil || r.rest == "":
		return source, err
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

var (
	startsTest   = regexp.MustCompile(`^(?:[<>=≤≥≠$]|!=|(?i:not)\s*\(|(?:not\s+)?(?:(?:in|contains|startsWith|endsWith|says|matches)[\s\pZ]*f?["'\x60“”„‘’‚«]|in\s*\[))`)
	startsResult = regexp.MustCompile(`^(?:=|fail\(f?["'\x60“”„])`)
	startsLoose  = regexp.MustCompile(`^(?:(?i:true|false)$|[\[(]?[-−]?\.?\d)`)
	callOnValue  = regexp.MustCompile(`^(?:not )?([\pL_][\pL\d_]*)[\pL\d_.]*\([^)]*\$`) // len($) > 5
	startsNot    = regexp.MustCompile(`^(?i:not)\s*\(`)
)

// isBare reports whether text without quotes comes next.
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

// text reads text without quotes. In a test it ends at a comma, or at the bracket that ends a not(…).
func (r *reader) text() (string, error) {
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
		return `f"` + computed.String() + `"`, nil
	case r.Role == Test && strings.Contains(text, "\n"):
		return "", errors.New("this text has a line break; put commas between values")
	case text == "":
		return "", errMissingValue
	case text == "nil" && r.Optional:
		return text, nil
	case r.Constants[text] != "":
		return r.Constants[text], nil
	}
	r.bare = append(r.bare, text)
	r.doubt = cmp.Or(r.doubt, r.doubtOfText(text))
	return strconv.Quote(text), nil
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
