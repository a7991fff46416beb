package gen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// The helpers of this file write static tables. A table holds only constants, so that it costs
// nothing at start-up.

// Field writes one element of a struct literal.
func Field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// Lines writes the braces of a composite literal, with an element to a line.
func Lines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// Each writes the items of a list, in order.
func Each[T any](list []T, write func(T) *jen.Statement) []jen.Code {
	code := make([]jen.Code, len(list))
	for i, item := range list {
		code[i] = write(item)
	}
	return code
}

// Bytes writes binary data as a string literal, escaping all but printable ASCII. jen.Lit would not
// do: what it escapes depends on the Unicode version of the Go release that built the generator.
func Bytes(data string) *jen.Statement {
	const digits = "0123456789abcdef"
	text := []byte{'"'}
	for _, c := range []byte(data) {
		if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			text = append(text, c)
		} else {
			text = append(text, '\\', 'x', digits[c>>4], digits[c&15])
		}
	}
	return jen.Id(string(append(text, '"')))
}

// Numbers writes list in braces, as the body of a composite literal. It builds the text directly,
// since a jennifer node for each of millions of elements would be too slow. uint64 values above 9
// are written in hexadecimal.
func Numbers[T int | int64 | rune | byte | uint32 | uint64](list []T) *jen.Statement {
	const lineLength = 100
	_, wide := any(list).([]uint64)
	var text strings.Builder
	var line []byte
	for i, n := range list {
		if wide && n > 9 {
			line = fmt.Appendf(line, "%#x, ", n)
		} else {
			line = append(strconv.AppendInt(line, int64(n), 10), ", "...)
		}
		if last := i == len(list)-1; len(line) >= lineLength || last && text.Len() > 0 {
			text.Write(line[:len(line)-1])
			text.WriteByte('\n')
			line = line[:0]
		}
	}
	if text.Len() == 0 {
		return jen.Id("{" + strings.TrimSuffix(string(line), ", ") + "}")
	}
	return jen.Id("{\n" + text.String() + "}")
}
