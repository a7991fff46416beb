package sheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/rulegen/rulegen/frontend/sheet"
)

// dump gives the rows from the header on, which starts with "a", and then any error.
func dump(content, name string) string {
	s, err := sheet.Open(strings.NewReader(content), sheet.Options{Sheet: name, IsHeader: func(r sheet.Row) bool { return strings.HasPrefix(r.At(0).Text, "a") }})
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%d:%d", s.Header.Number, len(s.Header.Cells))
	for row, err := range s.Rows {
		if err != nil {
			return text + " " + err.Error()
		}
		text += fmt.Sprintf(" %d", row.Number)
		for _, cell := range row.Cells {
			text += "|" + []string{"", "n:", "b:", "d:", "t:", "l:", "e:", "f:"}[cell.Kind] + cell.Text
			if cell.Shown != "" {
				text += "~" + cell.Shown
			}
		}
	}
	return text
}

func TestCSV(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\tb\tc\r\né\t\t2\r\n")
	for content, want := range map[string]string{
		"a,b\n1,2":                             "1:2 2|1|2",
		"\uFEFFa;b\r\n1,5;2\r\n":               "1:2 2|1,5|2",
		"a,b\r1,2\r\r3,4\r":                    "1:2 2|1|2 4|3|4",
		"Title\n\n\"a\";\"b\"\n;\n 1 ; 2\n":    "3:2 5|1|2",
		"a,b\n\"x\ny\",2\n\n3, \"4,5\"\n":      "1:2 2|x\ny|2 4|3|4,5",
		"a,b\nhas \"x\",\"1,2\"\n#REF!,#1\n":   `1:2 2|has "x"|1,2 3|e:#REF!|#1`,
		"a;b\n#NV;Err:502;#WERT!;#NAME?;#YES!": "1:2 2|e:#NV|e:Err:502|e:#WERT!|e:#NAME?|#YES!",
		utf16:                                  "1:3 2|é||2",
		"a,b\n1,2\n\"3,4\n5,6\n":               "1:2 2|1|2 row 3: a cell that starts with a quote…",
		"a,b\nK\xf6ln,2\n":                     "1:2 row 2: this is not UTF-8…",
		"a\n" + strings.Repeat("1,", 1001):     "1:1 row 2: this row is wider…",
		"":                                     "has no header row",
		"\xD0\xCF\x11\xE0":                     "is an old .xls…",
		"PK\x03\x04":                           "is damaged…",
	} {
		if got := dump(content, ""); got != want && !(strings.HasSuffix(want, "…") && strings.HasPrefix(got, strings.TrimSuffix(want, "…"))) {
			t.Errorf("%.40q gives %q, want %q", content, got, want)
		}
	}
}

func TestWorkbook(t *testing.T) {
	f := excelize.NewFile()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	_, err := f.NewSheet("Rates")
	must(err)
	tenth := 0.1
	must(f.SetSheetRow("Rates", "A2", &[]any{"a", "b"}))
	must(f.SetSheetRow("Rates", "A3", &[]any{" x ", tenth + 0.2, 1e21, true, "007", time.Date(2026, 1, 31, 0, 0, 0, 0, time.UTC), time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC)}))
	must(f.SetSheetRow("Rates", "B4", &[]any{0.15, 1234, 0.0625, 46053}))
	for cell, code := range map[string]string{"B4": "0%", "C4": "00000", "D4": "[h]:mm", "E4": "dd.mm.yyyy"} {
		style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
		must(err)
		must(f.SetCellStyle("Rates", cell, cell, style))
	}
	must(f.MergeCell("Rates", "A3", "A5"))
	must(f.SetCellFormula("Rates", "A6", "B4*2"))
	must(f.SetCellFormula("Rates", "B6", `""`))
	saved, err := f.WriteToBuffer()
	must(err)
	const want = "2:2 3|x|n:0.3|n:1000000000000000000000|b:TRUE|007|d:2026-01-31|t:2026-01-31T09:30:00" +
		" 4|x|n:0.15~15%|n:1234~01234|l:1h30m0s~1:30|d:2026-01-31 6|f:=B4*2|"
	for name, want := range map[string]string{"": want, "rates": want, "Sheet1": "has no header row", "Fees": `has no sheet "Fees", only Sheet1, Rates`} {
		if got := dump(saved.String(), name); got != want {
			t.Errorf("sheet %q gives\n%s, want\n%s", name, got, want)
		}
	}

	must(f.SetCellInt("Rates", "A250001", 1))
	saved, err = f.WriteToBuffer()
	must(err)
	if got := dump(saved.String(), ""); !strings.Contains(got, "limit of 250000 rows") {
		t.Errorf("a long sheet gives %.80s", got)
	}
}

// written saves a workbook whose sheet has a header and then rows in XML.
func written(rows string, uncomputed bool) string {
	f := excelize.NewFile()
	f.Pkg.Store("xl/worksheets/sheet1.xml", []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>
		<row r="1"><c r="A1" t="inlineStr"><is><t>a</t></is></c></row>`+rows+`</sheetData></worksheet>`))
	f.Sheet.Delete("xl/worksheets/sheet1.xml")
	_ = f.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &uncomputed}) // a failure shows in the rows
	saved, _ := f.WriteToBuffer()
	return saved.String()
}

func TestFormulasSavedAsZero(t *testing.T) {
	const row = `<row r="2"><c r="A2"><v>0</v></c><c r="B2"><f>A2*2</f><v>0</v></c><c r="C2"><f>A2+2</f><v>0</v></c></row>`
	for uncomputed, want := range map[bool]string{false: "1:1 2|n:0|n:0|n:0", true: "1:1 2|n:0|n:0|f:=A2+2"} {
		if got := dump(written(row, uncomputed), ""); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFarFormatsCostNothing(t *testing.T) {
	rows := `<row r="2"><c r="AA2" s="0"/><c r="AB2"><v>7</v></c></row>`
	for row := 3; row < 50; row++ {
		rows += fmt.Sprintf(`<row r="%d"><c r="XFD%[1]d" s="0"/></row>`, row)
	}
	content, got := written(rows, false), ""
	allocations := testing.AllocsPerRun(1, func() { got = dump(content, "") })
	if want := "1:1 2" + strings.Repeat("|", 28) + "n:7"; got != want || allocations > 100_000 {
		t.Errorf("got %s with %.0f allocations, want %s", got, allocations, want)
	}
}

func TestUnpackedSize(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: sheet.MaxUnpacked + 1}); err != nil {
		t.Fatal(err)
	}
	archive.Close()
	if got := dump(content.String(), ""); !strings.Contains(got, "limit of 128 MiB") {
		t.Errorf("got %s", got)
	}
}

func TestReadNumber(t *testing.T) {
	for _, c := range []struct{ written, commas, semicolons string }{
		{"4.90", "4.90", "4.90"},
		{"−0.125", "-0.125", "-0.125"},
		{"4,90", "4,90 has a comma", "4.90"},
		{"1,250", "1,250 could mean 1250 or 1.25;", "1.250"},
		{"1.250", "1.250", "1.250 could mean 1250 or 1,25;"},
		{"1,234.5", "1234.5", "1234.5"},
		{"1.234.567,5", "1234567.5", "1234567.5"},
		{"1\u00A0234.5", "1234.5", "1234.5"},
		{"12.5 %", "0.125", "0.125"},
		{"1.5E+03", "1500", "1500"},
		{".5", "0.5", "0.5"},
		{"1,2,3", "1,2,3 is not one number", "1,2,3 is not one number"},
		{"5 kg", "this is not a number", "this is not a number"},
	} {
		for separator, want := range map[rune]string{',': c.commas, ';': c.semicolons} {
			if got, err := sheet.ReadNumber(c.written, separator); got != want && (err == nil || !strings.HasPrefix(err.Error(), want) || !strings.Contains(want, " ")) {
				t.Errorf("%s among %c gives %q, %v; want %s", c.written, separator, got, err, want)
			}
		}
	}
}
