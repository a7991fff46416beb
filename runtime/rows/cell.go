package rows

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/runtime/cell"
)

// jsonOf converts a cell that is not empty to JSON for a value of type t. A cell that cannot be
// a t becomes a JSON string, so that the JSON reader reports the mismatch in its usual words.
// heading is the text above the cell, for messages.
func jsonOf(c cell.Cell, t reflect.Type, heading string) ([]byte, error) {
	kind := t.Kind()
	reader, takesText := reflect.New(t).Interface().(encoding.TextUnmarshaler)
	isList := (kind == reflect.Slice || kind == reflect.Array) && !takesText
	truth, isBool := c.AsBool()
	switch {
	case c.Err() != nil:
		return nil, c.Err()
	case kind == reflect.String && t != reflect.TypeFor[json.Number](), kind == reflect.Interface && isLooseText(c):
		return quoted(c.AsText())
	case t == reflect.TypeFor[time.Duration](): // a number would count as nanoseconds
		return json.Marshal(c.Text)
	case t == reflect.TypeFor[time.Time](), takesText && wantsISODate(reader, c.Text):
		if date, length, err := cell.DatePrefix(c.Text); length == len(c.Text) {
			return quoted(date, err)
		}
		return json.Marshal(c.Text)
	case strings.ContainsAny(c.Text[:1], "[{") && json.Valid([]byte(c.Text)):
		return []byte(strings.NewReplacer("\n", " ", "\r", " ").Replace(c.Text)), nil
	case isList && t.Elem().Kind() == reflect.String:
		return listOfTexts(c)
	case isList && t.Elem().Kind() != reflect.Uint8:
		return nil, fmt.Errorf("got %q, want a list in JSON, such as [1, 2], or a column for each element, such as %s[0]", c.Text, heading)
	case isBool && (kind == reflect.Bool || kind == reflect.Interface && strings.EqualFold(c.Text, strconv.FormatBool(truth))):
		return json.Marshal(truth)
	case takesText && reader.UnmarshalText([]byte("1")) != nil: // t is no type of number, so 10.100.100.100 is an address
		return json.Marshal(c.Text)
	}
	number, err := c.AsNumber(reflect.Int <= kind && kind <= reflect.Uintptr)
	switch {
	case errors.Is(err, cell.ErrNoNumber):
		return json.Marshal(c.Text)
	case takesText && kind == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return quoted(withoutLeadingZeros(number), err)
	}
	return []byte(withoutLeadingZeros(number)), err
}

// wantsISODate reports whether text starts with a date, and reader refuses text but accepts a date
// such as 2026-01-31. It may overwrite reader's value. The date type cannot be recognized by name,
// since the rules and their caller may each have their own copy of the runtime.
func wantsISODate(reader encoding.TextUnmarshaler, text string) bool {
	_, length, _ := cell.DatePrefix(text)
	return length > 0 && reader.UnmarshalText([]byte(text)) != nil && reader.UnmarshalText([]byte("2026-01-31")) == nil
}

// isLooseText reports whether a cell that is read into a value of type any must become a string,
// even though it may look like a number.
func isLooseText(c cell.Cell) bool {
	return c.IsCode() && !strings.ContainsAny(c.Text[:1], "[{") || c.Kind != cell.Number && c.TextFault != ""
}

func quoted(text string, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(text)
}

// listOfTexts returns a JSON array of the trimmed strings between a cell's commas. A cell that is
// not text, such as the formatted number 1,200, gives a single string.
func listOfTexts(c cell.Cell) ([]byte, error) {
	text, err := c.AsText()
	if err != nil {
		return nil, err
	}
	texts := []string{text}
	if c.Kind == cell.Text {
		texts = strings.Split(text, ",")
	}
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	return json.Marshal(texts)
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
