package sheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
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
		for _, c := range row.Cells {
			if c.Fault != "" {
				text += "|!" + strings.Join(strings.Fields(c.Fault)[:3], " ")
				continue
			}
			text += "|" + []string{"", "n:", "b:", "d:", "t:", "l:"}[c.Kind] + c.Text
			if c.Shown != "" {
				text += "~" + c.Shown
			}
			if c.TextFault != "" {
				text += " no text"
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
		"a,b\nhas \"x\",\"1,2\"\n#REF!,#1\n":   `1:2 2|has "x"|1,2 3|!this cell shows|#1`,
		"a;b\n#NV;Err:502;#WERT!;#NAME?;#YES!": "1:2 2|!this cell shows|!this cell shows|!this cell shows|!this cell shows|#YES!",
		utf16:                                  "1:3 2|é||2",
		"a,b\n1,2\n\"3,4\n5,6\n":               "1:2 2|1|2 row 3: a cell that starts with a quote…",
		"a,b\n24\" wide,\"x\ny\"\n":            "1:2 row 2: a quote in this row is not closed…",
		"a,b\nK\xf6ln,2\n":                     "1:2 row 2: this is not UTF-8…",
		"a\n" + strings.Repeat("1,", 1001):     "1:1 row 2: this row is wider…",
		"a;DE, AT, FR;US\n1;2;3":               "1:3 2|1|2|3",
		"a;< 0,5;>= 0,5\n1;2,5;3,5":            "1:3 2|1|2,5|3,5",
		"a\tDE, AT, FR\n1\t2":                  "1:2 2|1|2",
		"a;b,c,d\n1,2,3":                       "1:3 2|1|2|3",
		"sep=|\r\na|b\r\n1,5|2":                "2:2 3|1,5|2",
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
		" 4|x|n:0.15~15%|n:1234~01234|l:1h30m0s~1:30|d:2026-01-31 6|!the formula =B4*2|"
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

// withRows returns a workbook whose sheet has a header and then rows in XML.
func withRows(rows string) *excelize.File { return withParts("", rows, "") }

// withParts is withRows for a sheet that has more XML before and after its rows.
func withParts(before, rows, after string) *excelize.File {
	f := excelize.NewFile()
	f.Pkg.Store("xl/worksheets/sheet1.xml", []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">`+before+`<sheetData>
		<row r="1"><c r="A1" t="inlineStr"><is><t>a</t></is></c></row>`+rows+`</sheetData>`+after+`</worksheet>`))
	f.Sheet.Delete("xl/worksheets/sheet1.xml")
	return f
}

func save(f *excelize.File) string {
	saved, _ := f.WriteToBuffer() // a failure shows in the rows
	return saved.String()
}

// written saves a workbook with these rows, which may ask to be computed when it is opened.
func written(rows string, uncomputed bool) string {
	f := withRows(rows)
	_ = f.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &uncomputed}) // a failure shows in the rows
	return save(f)
}

func TestSavedValuesOfFormulas(t *testing.T) {
	const row = `<row r="2"><c r="A2"><v>3</v></c><c r="B2"><f>A2*0</f><v>0</v></c><c r="C2"><f>A2+2</f><v>0</v></c>` +
		`<c r="D2"><f>A2*2</f><v>4</v></c><c r="E2"><f>A2/10</f><v>0.3</v></c><c r="F2" t="str"><f>IF(TODAY()=0,"","x")</f><v/></c></row>`
	for uncomputed, want := range map[bool]string{
		false: "1:1 2|n:3|n:0|n:0|n:4|n:0.3|",
		true:  "1:1 2|n:3|n:0|!the formula =A2+2|!the saved value|n:0.3|!the saved value",
	} {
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

func TestNumbersByTheirFormat(t *testing.T) {
	const phone = `[<=9999999]###\-####;\(###\)\ ###\-####`
	for _, c := range []struct{ format, raw, want string }{
		{phone, "5550199", "n:5550199~555-0199"},
		{phone, "2125550199", "n:2125550199~(212) 555-0199"},
		{`000\-00\-0000`, "1234567", "n:1234567~001-23-4567"},
		{`0;\-0;"none"`, "0", "n:0~none"},
		{`[>999]0.0,"k";0`, "1500", "n:1500 no text"},
		{"yyyy-mm-dd", "46053", "d:2026-01-31"},
		{"d-mmm", "46053", "d:2026-01-31 no text"},
		{"General", "4000000000000002", "n:4000000000000002"},
		{"General", "1E+18", "n:1000000000000000000"},
		{"General", "4111111111111110", "!a spreadsheet keeps"},
		{"General", "9007199254740993", "!a spreadsheet keeps"},
	} {
		// The id 60 is also that of a built-in format, as in workbooks from Apple's Numbers.
		styles := `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><numFmts><numFmt numFmtId="60" formatCode="` +
			html.EscapeString(c.format) + `"/></numFmts><cellXfs><xf/><xf numFmtId="60"/></cellXfs></styleSheet>`
		f := withRows(`<row r="2"><c r="A2" s="1"><v>` + c.raw + `</v></c></row>`)
		f.Styles = nil
		f.Pkg.Store("xl/styles.xml", []byte(styles))
		if got := dump(save(f), ""); got != "1:1 2|"+c.want {
			t.Errorf("%s as %s gives %s, want %s", c.raw, c.format, got, c.want)
		}
	}
}

func TestConditionalFormattingHidesTheText(t *testing.T) {
	f := withRows(`<row r="2"><c r="A2"><v>7</v></c><c r="B2"><v>7</v></c></row>`)
	style, err := f.NewConditionalStyle(&excelize.Style{CustomNumFmt: new("000")})
	if err == nil {
		err = f.SetConditionalFormat("Sheet1", "B1:B9", []excelize.ConditionalFormatOptions{{Type: "cell", Criteria: "<", Value: "100", Format: &style}})
	}
	if got, want := dump(save(f), ""), "1:1 2|n:7|n:7 no text"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestStruckOutCells(t *testing.T) {
	f := withRows(`<row r="2"><c r="A2" s="1"><v>1</v></c><c r="B2" s="1"/><c r="C2" t="inlineStr"><is><r><rPr><strike/></rPr><t>5</t></r><r><t> 6</t></r></is></c><c r="D2"><v>2</v></c></row>`)
	if _, err := f.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}}); err != nil {
		t.Fatal(err)
	}
	if got, want := dump(save(f), ""), "1:1 2|!this cell is||!this cell is|n:2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCellsStruckOutByACondition(t *testing.T) {
	const rows = `<row r="2"><c r="A2"><v>1</v></c><c r="B2" t="inlineStr"><is><t>Old</t></is></c><c r="C2" t="b"><v>1</v></c></row><row r="3"><c r="A3"><v>2</v></c></row>`
	rule := func(references, attributes, formula string) string {
		return `<conditionalFormatting sqref="` + references + `"><cfRule dxfId="0" ` + attributes + `><formula>` + html.EscapeString(formula) + `</formula></cfRule></conditionalFormatting>`
	}
	const (
		expression = `type="expression"`
		neither    = "1:1 2|n:1|Old|b:TRUE 3|n:2"
		first      = "1:1 2|!this cell is|Old|b:TRUE 3|n:2"
		second     = "1:1 2|n:1|Old|b:TRUE 3|!this cell is"
		unknown    = "1:1 2|!conditional formatting may|Old|b:TRUE 3|!conditional formatting may"
	)
	for rules, want := range map[string]string{
		rule("A2:A9", expression, `$B2="old"`):                                first,
		rule("A:A", expression, `B1="old"`):                                   first,
		rule("A3:A9 A2", expression, `$B2<>""`):                               first,
		rule("A2:A9", expression, `$C2`):                                      first,
		rule("A2:A9", `type="containsText"`, `NOT(ISERROR(SEARCH("ol",B2)))`): first,
		rule("A2:A9", expression, `$C2=FALSE()`):                              second,
		rule("A2:A9", `type="cellIs" operator="greaterThan"`, `1`):            second,
		rule("A2:A9", expression, `$B2="gone"`):                               neither,
		rule("A2:A9", expression, `$B$3="old"`):                               neither,
		rule("D2:D9", expression, `$A2<TODAY()`):                              neither,
		rule("A2:A9", expression, `$A2<TODAY()`):                              unknown,
		rule("A2:A9", `type="cellIs" operator="between"`, `1`):                unknown,
		`<extLst><ext><x14:conditionalFormattings><x14:conditionalFormatting><x14:cfRule type="expression"><xm:f>Old!A2=1</xm:f><x14:dxf><font><strike/></font></x14:dxf>` +
			`</x14:cfRule><xm:sqref>A2:A9</xm:sqref></x14:conditionalFormatting></x14:conditionalFormattings></ext></extLst>`: unknown,
	} {
		f := withParts("", rows, rules)
		if _, err := f.NewConditionalStyle(&excelize.Style{Font: &excelize.Font{Strike: true}}); err != nil {
			t.Fatal(err)
		}
		if got := dump(save(f), ""); got != want {
			t.Errorf("%s gives %s, want %s", rules, got, want)
		}
	}
}

func TestCellWithNoStyleIgnoresThatOfItsRowAndColumn(t *testing.T) {
	f := withParts(`<cols><col min="1" max="1" style="1"/></cols>`,
		`<row r="2"><c r="A2"><v>7</v></c></row><row r="3" s="1" customFormat="1"><c r="A3" s="1"><v>8</v></c><c r="B3"><v>9</v></c></row>`, "")
	if _, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("000")}); err != nil {
		t.Fatal(err)
	}
	if got, want := dump(save(f), ""), "1:1 2|n:7 3|n:8~008|n:9"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEarlyDates(t *testing.T) {
	for program, want := range map[string]string{
		"Calc": "1:1 2|d:1900-01-01|d:1900-02-28|d:1900-03-01|d:1850-06-01|d:1582-10-15|!spreadsheet programs",
		"xl":   "1:1 2|d:1900-01-02|d:1900-02-28|d:1900-03-01|!spreadsheet programs",
	} {
		var row string
		for i, days := range []int{2, 60, 61, -18109, -115858, -115859} {
			row += fmt.Sprintf(`<c r="%c2" s="1"><v>%d</v></c>`, 'A'+i, days)
		}
		f := withRows(`<row r="2">` + row + `</row>`)
		f.WorkBook.FileVersion.AppName = program
		if _, err := f.NewStyle(&excelize.Style{NumFmt: 14}); err != nil {
			t.Fatal(err)
		}
		if got := dump(save(f), ""); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", program, got, want)
		}
	}
}

func TestNegativeTimeIsNoText(t *testing.T) {
	f := withRows(`<row r="2"><c r="A2" s="1"><v>-0.0625</v></c></row>`)
	if _, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("[h]:mm")}); err != nil {
		t.Fatal(err)
	}
	s, err := sheet.OpenColumn(strings.NewReader(save(f)), "")
	if err != nil {
		t.Fatal(err)
	}
	for row := range s.Rows {
		c := row.At(0)
		if text, err := c.AsText(); err == nil || c.Text != "-1h30m0s" || c.MayBeMisreadCode() {
			t.Errorf("got %+v, with the text %q", c, text)
		}
	}
}

func TestTotalsOfAFormattedTableAreLeftOut(t *testing.T) {
	f := withRows(`<row r="2"><c r="A2"><v>4</v></c></row><row r="3"><c r="A3"><f>SUBTOTAL(109,Fees[a])</f></c></row>`)
	if err := f.AddTable("Sheet1", &excelize.Table{Name: "Fees", Range: "A1:A3"}); err != nil {
		t.Fatal(err)
	}
	f.Pkg.Store("xl/tables/table1.xml", []byte(`<table name="Fees" ref="A1:A3" totalsRowCount="1"/>`))
	if got, want := dump(save(f), ""), "1:1 2|n:4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNotation(t *testing.T) {
	for content, want := range map[string]cell.Notation{
		"a,b\n1,2":                    cell.DecimalPoint,
		"sep=;\na\n1":                 cell.DecimalComma,
		"a\n1.125":                    cell.UnknownMark,
		"a\tb\n31.1.2026\tsince v1.2": cell.UnknownMark,
		"a\tb\n1.125\t[1..2.5]":       cell.LikelyPoint,
		written(`<row r="2"><c r="A2"><v>4.5</v></c></row>`, false): cell.UnknownMark,
	} {
		s, err := sheet.Open(strings.NewReader(content), sheet.Options{IsHeader: func(sheet.Row) bool { return true }})
		if err != nil || s.Header.At(0).Text != "a" || s.Header.At(0).Notation != want {
			t.Errorf("%.20q gives %+v, %v; want notation %d", content, s, err, want)
		}
	}
}
