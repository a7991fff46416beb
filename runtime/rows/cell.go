package rows

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/record"
)

// appendCell appends to out the JSON for a cell that is not empty, as a value of column.Type. A cell that
// cannot be such a value becomes a JSON string, so that the JSON reader reports the mismatch in its usual words.
func (column *Column) appendCell(out []byte, c *cell.Cell) ([]byte, error) {
	t, kind := column.Type, column.kind
	isList := (kind == reflect.Slice || kind == reflect.Array) && !column.takesText
	switch {
	case c.Fault != "":
		return nil, c.Err()
	case column.isString, kind == reflect.Interface && isLooseText(c):
		text, err := c.AsText()
		return record.AppendString(out, text), err
	case column.isDuration: // a number would count as nanoseconds
		return record.AppendString(out, c.Text), nil
	case column.isTime, column.takesText && !column.takesNumbers() && column.wantsISODate(c.Text):
		if date, length, err := cell.DatePrefix(c.Text); length == len(c.Text) {
			return record.AppendString(out, date), err
		}
		return record.AppendString(out, c.Text), nil
	case isList && c.Notation.HasDecimalComma() && listsDecimalCommas(c.Text):
		return nil, fmt.Errorf("got %q, want a list in JSON, where every comma ends a value; write decimals with a dot, or a space after every comma", c.Text)
	case (c.Text[0] == '[' || c.Text[0] == '{') && json.Valid([]byte(c.Text)):
		return append(out, oneLine.Replace(c.Text)...), nil
	case isList && t.Elem().Kind() == reflect.String:
		return appendTexts(out, c)
	case isList && t.Elem().Kind() != reflect.Uint8:
		return nil, fmt.Errorf("got %q, want a list in JSON, such as [1, 2], or a column for each element, such as %s[0]", c.Text, column.Heading)
	case kind == reflect.Bool, kind == reflect.Interface:
		if truth, isBool := c.AsBool(); isBool && (kind == reflect.Bool || strings.EqualFold(c.Text, strconv.FormatBool(truth))) {
			return strconv.AppendBool(out, truth), nil
		}
	}
	if column.takesText && !column.takesNumbers() { // so 10.100.100.100 is an address
		return record.AppendString(out, c.Text), nil
	}
	number, err := c.AsNumber(reflect.Int <= kind && kind <= reflect.Uintptr)
	switch {
	case errors.Is(err, cell.ErrNoNumber):
		return record.AppendString(out, c.Text), nil
	case column.takesText && kind == reflect.Struct && !column.takesJSON:
		return record.AppendString(out, withoutLeadingZeros(number)), err
	}
	return append(out, withoutLeadingZeros(number)...), err
}

// listsDecimalCommas reports whether text is a list of numbers in which only some commas have a space
// after them, as in [1,5, 2,5]. The others are probably decimal marks, but JSON would read four numbers.
func listsDecimalCommas(text string) bool {
	spaced := strings.Count(text, ", ")
	return text[0] == '[' && strings.Trim(text[1:], "0123456789-, ") == "]" && 0 < spaced && spaced < strings.Count(text, ",")
}

// oneLine removes the line breaks from JSON, in which they can only be white space.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

// acceptsText reports whether the UnmarshalText method of column.Type accepts text.
func (column *Column) acceptsText(text string) bool {
	return reflect.New(column.Type).Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)) == nil
}

// wantsISODate reports whether text starts with a date, and the column's type refuses text but accepts a date
// such as 2026-01-31. The date type cannot be recognized by name, since the rules and their caller may each
// have their own copy of the runtime.
func (column *Column) wantsISODate(text string) bool {
	_, length, _ := cell.DatePrefix(text)
	return length > 0 && !column.acceptsText(text) && column.acceptsText("2026-01-31")
}

// isLooseText reports whether a cell that is read into a value of type any must become a string,
// even though it may look like a number.
func isLooseText(c *cell.Cell) bool {
	return c.IsCode() && !strings.ContainsAny(c.Text[:1], "[{") || c.MayBeMisreadCode()
}

// appendTexts appends to out a JSON array of the trimmed strings between a cell's commas. A cell that is
// not text, such as the formatted number 1,200, gives a single string.
func appendTexts(out []byte, c *cell.Cell) ([]byte, error) {
	text, err := c.AsText()
	if err != nil {
		return nil, err
	}
	texts := []string{text}
	if c.Kind == cell.Text {
		texts = strings.Split(text, ",")
		if isOtherList(text, texts) {
			return nil, fmt.Errorf(`got %q, want texts with only commas between them, or a list in JSON, such as ["a", "b"]`, text)
		}
	}
	before := byte('[')
	for _, text := range texts {
		out, before = record.AppendString(append(out, before), strings.TrimSpace(text)), ','
	}
	return append(out, ']'), nil
}

// isOtherList reports whether text, which has these parts between its commas, is a list in some other
// notation, such as Python's ['a', 'b'], PostgreSQL's {a,b}, or one text to a line. Its brackets, quotes or
// line breaks would end up in the elements. A stray comma would add an empty one.
func isOtherList(text string, parts []string) bool {
	if first, last := text[0], text[len(text)-1]; first == '[' && last == ']' || first == '{' && last == '}' {
		return true
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		part = strings.TrimSpace(part)
		return part == "" || part[0] == '"' || strings.Contains(part, "\n")
	})
}

// withoutLeadingZeros makes a number valid in JSON: -007.5 becomes -7.5.
func withoutLeadingZeros(number string) string {
	digits := strings.TrimPrefix(number, "-")
	sign := number[:len(number)-len(digits)]
	for len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		digits = digits[1:]
	}
	return sign + digits
}
