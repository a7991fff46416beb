package table

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
)

func translate(role Role, holds Kind, notation cell.Notation, text string) (string, error) {
	meaning, err := meaningOf(role, holds, notation, text)
	return meaning.Source, err
}

func meaningOf(role Role, holds Kind, notation cell.Notation, text string) (Meaning, error) {
	column := &Column{Role: role, Holds: holds, Subject: "x", Defined: func(name string) bool { return name == "len" }, table: &Table{Sheet: &sheet.Sheet{}}}
	return column.Translate(sheet.Row{Cells: []cell.Cell{{Text: sheet.Trim(text), Notation: notation}}})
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
	{Test, Number, "0...5", "x in 0..5"},
	{Test, Number, "1/2", "x == 1/2"},
	{Test, Whole, "-5, [1, 2, 3]", "x == -5 or x in [1, 2, 3]"},
	{Test, Text, `Contains "a", starts with "b", NOT EndsWith "c", IN ["d"]`, `x contains "a" or x startsWith "b" or x not endsWith "c" or x in ["d"]`},
	{Test, Text, "In 'n Out", `x == "In 'n Out"`},
	{Test, Text, "cost($)", `x == "cost($)"`},
	{Test, Text, "len($) > 1", "len(x) > 1"},
	{Test, Text, `"a\"b", "c”`, `x in ["a\"b", "c"]`},
	{Result, Number, "round(a * 3,2) + 10%3 + 10 % 3", "round(a * 3,2) + 10%3 + 10 % 3"},
	{Test, Text, "5 \u212B, \"a\u00A0b\"", "x in [\"5 \u212B\", \"a\u00A0b\"]"},
	{Test, Loose, "01234", `x == "01234"`},
	{Result, Number, "1_000.5", "1_000.5"},
	{Result, Text, "{a} ", `f"{a}"`},
	{Result, Text, `a "b" {c} {{d}}`, `f"a \"b\" {c} {{d}}"`},
}

func TestReadings(t *testing.T) {
	for _, r := range readings {
		if got, err := translate(r.role, r.holds, cell.DecimalPoint, r.cell); got != r.want {
			t.Errorf("%s is read as %s (%v), want %s", r.cell, got, err, r.want)
		}
	}
}

func TestDoubtfulCells(t *testing.T) {
	for _, c := range []struct {
		role  Role
		holds Kind
		cells []string
		want  string // in the refusal or the warning
	}{
		{Test, Number, []string{"-10-0", "-10 - -5", "(-1.5–2]", "1|2", "1 & 2", "7, 1 to 5"}, "not how a range"},
		{Test, Whole, []string{"10/20"}, "write 10..20"},
		{Test, Other, []string{"1h-2h"}, "write 1h..2h"},
		{Test, Loose, []string{"10-20"}, "write 10..20"},
		{Test, Whole, []string{"1|2|4", "1;2;4", "1-2-4"}, "write 1, 2, 4"},
		{Test, Number, []string{"1.000", "> 2.500"}, "could mean"},
		{Test, Whole, []string{"5%", "> 5 %", "[5%..10%)"}, "leave out the %"},
		{Result, Whole, []string{"3-5", "-3-5", "3−5", "1 000-2 000"}, "subtraction"},
		{Result, Number, []string{"5%-10%", "5-10 %", ".5–.7"}, "subtraction"},
		{Result, Other, []string{"3d-5d", "1h30m-2h"}, "subtraction"},
		{Result, Other, []string{"100% - 5%", "1e-5", "2026-01-31", "1-rate", "1-d"}, ""},
		{Test, Other, []string{">= 2026-01-01, < 2027-01-01", "< 2d, > 1h", "> 1, < 5, 9"}, "always holds"},
		{Test, Text, []string{`!= "DE", "AT"`, "not(DE), AT", "not(DE), not(AT)", `<> "a", <> "b", <> "c"`, "not DE", "!DE"}, "not(…)"},
		{Test, Text, []string{`contains "a", "b"`}, `write contains "b"`},
		{Test, Text, []string{"*", "A*", "contains x", "DE or AT", "DE; AT", "[a, b]", "DE and not(AT)", "01000..01999"}, "this very text"},
		{Test, Text, []string{`contains("a")`, `not startsWith ('a')`, `DE, says(“a”)`}, "for the test write"},
		{Test, Text, []string{"matches ^a", "Matches a$", `matches \d{3}`, "not matches [A-Z]+", "matches /a/", "matches (?i)a", "matches (a|b)", `matches("a")`}, "between backquotes"},
		{Test, Text, []string{"red or green", "North America OR Europe", "red|green", "Spain; Italy"}, "only commas"},
		{Test, Text, []string{"[08:00..12:30)", "08:00 .. 12:30", "2026-W01..2026-W09", "Ä…Ö"}, "for a range"},
		{Test, Text, []string{"not Spain", "all except DE"}, "to negate"},
		{Test, Text, []string{"New\u00A0York", "soft\u00ADware", "not(a\u200Bb)", "\u200Ea", "a\t{b}"}, "invisible"},
		{Test, Text, []string{"any", "(Any)", "Otherwise", "everything else", "--", "−", "－"}, "for anything, write -"},
		{Test, Text, []string{"DE，AT", "東京、大阪", "DE and AT", "rot oder blau"}, "several values"},
		{Test, Text, []string{"!gold"}, "to negate"},
		{Test, Text, []string{"4-Mar"}, "type the code again"},
		{Test, Text, []string{"Ko\u0308ln"}, "two characters"},
		{Test, Whole, []string{"< 1.000", "1.001..2.500"}, "could mean"},
		{Test, Text, []string{"not known", "Rock and Roll", "matches and candles", "Matches (safety)", "65 or older", "5*", "../a", "Not Set", "text/html; charset=utf-8", "[draft]", "18-25", "wait...", `"*"`, `"b", contains "a"`, `nil, != "a"`}, ""},
		{Test, Whole, []string{"< 1, > 5", "$ % 2 == 0", "10 % 3", "> limit * 5%", "-5", "(limit - 5)", "> limit * 1.125"}, ""},
	} {
		for _, text := range c.cells {
			meaning, err := meaningOf(c.role, c.holds, cell.LikelyPoint, text)
			got := meaning.Warning
			if got != "" && c.want != "always holds" && c.want != "two characters" {
				t.Errorf("%s gets only a warning: %s", text, got)
			}
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("%s is read as %s, with the message %q; want %q", text, meaning.Source, got, c.want)
			}
		}
	}
}

func TestIntegersAmongSemicolons(t *testing.T) {
	if got, err := translate(Test, Whole, cell.DecimalComma, "< 1,000"); err == nil {
		t.Errorf("< 1,000 is read as %s", got)
	}
	if got, err := translate(Test, Whole, cell.DecimalComma, "12,00, 15"); got != "x in [12, 15]" {
		t.Errorf("12,00, 15 is read as %s (%v)", got, err)
	}
}

func TestMarksInCalculations(t *testing.T) {
	for _, c := range []struct {
		role       Role
		holds      Kind
		notation   cell.Notation
		cell, want string // want is "" for a cell that is refused
	}{
		{Result, Whole, cell.DecimalPoint, "1.000 * 2", ""},
		{Result, Whole, cell.DecimalPoint, "1.500 * 2", ""},
		{Test, Whole, cell.DecimalPoint, "> n * 2.000", ""},
		{Result, Whole, cell.DecimalComma, "1,000 * n", ""},
		{Test, Whole, cell.DecimalPoint, "> limit * 1.250", "x > limit * 1.250"},
		{Test, Whole, cell.DecimalComma, "> limit * 1,125", "x > limit * 1.125"},
		{Result, Whole, cell.DecimalPoint, "1000 * 1.125", "1000 * 1.125"},
		{Result, Number, cell.DecimalPoint, "1.000 * 2", "1 * 2"},
		{Result, Number, cell.DecimalComma, "max(1,2,x)", ""},
		{Result, Number, cell.DecimalComma, "(a + 1) * max(x,1,2)", ""},
		{Test, Number, cell.DecimalComma, "1,2,-3", ""},
		{Result, Number, cell.DecimalComma, "max(1,2, x)", "max(1.2, x)"},
		{Result, Number, cell.DecimalComma, "1,5 * max(a,b)", "1.5 * max(a,b)"},
		{Test, Number, cell.DecimalComma, "<1,5, >2,5", "x <1.5 or x >2.5"},
	} {
		got, err := translate(c.role, c.holds, c.notation, c.cell)
		if (err != nil) != (c.want == "") || err == nil && strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(c.want, " ", "") {
			t.Errorf("%s is read as %s (%v), want %q", c.cell, got, err, c.want)
		}
	}
}

func TestRowsThatAreNoRules(t *testing.T) {
	for content, want := range map[string]string{
		"a,then\nx,1\nb,Then\ny,2":                "t.csv:3: this row is the header of a second table",
		"a,then fee\nx,1\n\nb,c,then days":        "t.csv:4: this row is the header of a second table",
		"a,then\nx,1.5\ny,2\nTotal,3.5":           "t.csv:4: this looks like a row of totals",
		"a,then\nx,1\ny,2\nSubtotal:,3\nz,4":      "t.csv:4: this looks like a row of totals",
		"a,then\npartial,1\nnone,2\ntotal,100":    "",
		"label,a,then\n,x,1\n,y,2\nTotal fees,,3": "t.csv:4: this looks like a row of totals",
		"a,then,note\nx,1\ny,2\n,3,sum of all":    "t.csv:4: this looks like a row of totals",
		"a,then,note\nx,1\ny,2\n-,3,sum of all":   "",
		"label,loss,then\nhalf,50,7\ntotal,100,9": "",
		"a,then\nx,1\ny,2\n,3":                    "",
		"a \\ b,x\ny,1\n\na,then\nz,2":            "t.csv:4: this row is the header of a second table",
		"a,then\nz,2\n\na\\b,x\ny,1":              "t.csv:4: this row is the header of a grid",
		"a \\ b,x,note\ny,1,then ask":             "",
		"C:\\rates,2026\na,then\nz,2":             "",
		"a,then\nx,10\ny,25\nz,7\n,42":            "t.csv:5: this looks like a row of totals",
		"a,then\nx,10\ny,25\nz,7\n-,42":           "",
		"a,then\nx,stop\ny,then wait":             "",
	} {
		if _, problems := Read("t.csv", []byte(content), "", diag.Range{}); !strings.HasPrefix(problems.String(), want) || want == "" && problems != nil {
			t.Errorf("%q gives %s, want %s", content, problems, want)
		}
	}
}

func TestGridOnTheFirstSheet(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Old")
	var content bytes.Buffer
	err = errors.Join(err, book.SetSheetRow("Sheet1", "A1", &[]string{`a \ b`, "x"}), book.SetSheetRow("Old", "A1", &[]string{"a", "then"}), book.Write(&content))
	if err != nil {
		t.Fatal(err)
	}
	if opened, err := Open(content.Bytes(), ""); err != nil || opened.Name != "Sheet1" {
		t.Errorf("got %v, %v; want Sheet1", opened, err)
	}
}

func TestLongLists(t *testing.T) {
	const length = 50_000
	for holds, value := range map[Kind]string{Number: "1234", Text: "a$"} {
		if got, err := translate(Test, holds, cell.DecimalPoint, strings.Repeat(value+",", length)+value); strings.Count(got, value) != length+1 {
			t.Errorf("a list of %s gives %.40s, %v", value, got, err)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for _, r := range readings {
		f.Add(uint8(r.role), uint8(r.holds), false, r.cell)
	}
	f.Fuzz(func(t *testing.T, role, holds uint8, semicolons bool, text string) {
		notation := map[bool]cell.Notation{true: cell.DecimalComma}[semicolons]
		source, err := translate(Role(role)%Label, Kind(holds)%(Loose+1), notation, strings.ToValidUTF8(text, ""))
		if err == nil && source == "" && strings.Trim(sheet.Trim(text), "-–—") != "" && strings.ToValidUTF8(text, "") == text {
			t.Errorf("%q is read as an empty cell", text)
		}
	})
}
