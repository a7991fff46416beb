package table

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/sheet"
)

func translate(role Role, holds Kind, separator rune, text string) (string, error) {
	column := &Column{Role: role, Holds: holds, Subject: "x", Defined: func(name string) bool { return name == "len" }, table: &Table{Sheet: &sheet.Sheet{Separator: separator}}}
	meaning, err := column.Translate(sheet.Row{Cells: []sheet.Cell{{Text: sheet.Trim(text)}}})
	return meaning.Source, err
}

// Most kinds of cell are tested by their results, in golden/tables. These are the ones that differ by a character.
var readings = []struct {
	role       Role
	holds      Kind
	cell, want string
}{
	{Test, Whole, "1,2", "x in [1, 2]"},
	{Test, Number, "1,2,3", "x in [1, 2, 3]"},
	{Test, Number, "1.5,2,3, 4,5,6", "x in [1.5, 2, 3, 4, 5, 6]"},
	{Test, Number, "> 10-margin", "x > 10-margin"},
	{Test, Number, "[5%..10%)", "x in 0.05..<0.1"},
	{Test, Number, "(a + 1)..(b - 1)", "x in (a + 1)..(b - 1)"},
	{Test, Number, "$ > 1 ? a and b : c", "(x > 1 ? a and b : c)"},
	{Test, Number, "a ? 1 : 2, 3", "x in [(a ? 1 : 2), 3]"},
	{Test, Text, "cost($)", `x == "cost($)"`},
	{Test, Text, "len($) > 1", "len(x) > 1"},
	{Test, Text, `"a\"b", "c”`, `x in ["a\"b", "c"]`},
	{Result, Number, "round(a * 3,2) + 10%3 + 10 % 3", "round(a * 3,2) + 10%3 + 10 % 3"},
	{Result, Number, "1_000.5", "1_000.5"},
	{Result, Text, "{a} ", `f"{a}"`},
	{Result, Text, `a "b" {c} {{d}}`, `f"a \"b\" {c} {{d}}"`},
}

func TestReadings(t *testing.T) {
	for _, r := range readings {
		if got, err := translate(r.role, r.holds, ',', r.cell); got != r.want {
			t.Errorf("%s is read as %s (%v), want %s", r.cell, got, err, r.want)
		}
	}
}

func TestLongLists(t *testing.T) {
	const length = 50_000
	for holds, value := range map[Kind]string{Number: "1234", Text: "a$"} {
		if got, err := translate(Test, holds, ',', strings.Repeat(value+",", length)+value); strings.Count(got, value) != length+1 {
			t.Errorf("a list of %s gives %.40s, %v", value, got, err)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for _, r := range readings {
		f.Add(uint8(r.role), uint8(r.holds), false, r.cell)
	}
	f.Fuzz(func(t *testing.T, role, holds uint8, semicolons bool, cell string) {
		separator := map[bool]rune{false: ',', true: ';'}[semicolons]
		source, err := translate(Role(role)%Label, Kind(holds)%(Loose+1), separator, strings.ToValidUTF8(cell, ""))
		if err == nil && source == "" && strings.Trim(sheet.Trim(cell), "-–—") != "" && strings.ToValidUTF8(cell, "") == cell {
			t.Errorf("%q is read as an empty cell", cell)
		}
	})
}
