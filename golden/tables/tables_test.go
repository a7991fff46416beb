// Package tables tests decision tables from their files to the results of the generated code.
package tables

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/golden/harness"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func unpack(t *testing.T, name string) *harness.Module {
	m := harness.New(t, nil)
	for _, file := range must(txtar.ParseFile("testdata/" + name + ".txtar")).Files {
		m.Write(file.Name, string(file.Data))
	}
	return m
}

// sample is one table, which must give the same results however it is saved.
var sample = [][]string{
	{"label", "p.country", "p.grams", "p.member", "p.day", "then fee", "then carrier"},
	{"light", "DE, AT", "<= 500", "yes", "", "4.9", "Köln Post, by road"},
	{"launch", "DE", "12000", "no", "2026-01-31", "1234.5", "Parcel {p.country}"},
	{"refund", "not(DE, AT)", "(0.5..2000]", "", ">= 2026-02-01", "-0.15", "1234"},
}

const sampleRules = `
ruleset Form%[1]d(p Parcel) first Quote {
    table "form%[1]d"
    otherwise fail("no rate")
}

test "form %[1]d" {
    expect Form%[1]d({country: "AT", grams: 500, member: true, day: date("2026-01-01")}) == {fee: 4.9, carrier: "Köln Post, by road"}
    expect Form%[1]d({country: "DE", grams: 12000, member: false, day: date("2026-01-31")}) == {fee: 1234.5, carrier: "Parcel DE"}
    expect Form%[1]d({country: "NO", grams: 1, member: true, day: date("2026-02-01")}) == {fee: -0.15, carrier: "1234"}
    expect fails Form%[1]d({country: "NO", grams: 1, member: true, day: date("2026-01-31")})
    expect fails Form%[1]d({country: "AT", grams: 500, member: false, day: date("2026-02-01")})
}
`

func savedForms() []string {
	save := func(separator rune, changes ...string) string {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = separator
		for _, row := range sample {
			w.Write(strings.Split(strings.NewReplacer(changes...).Replace(strings.Join(row, "|")), "|"))
		}
		w.Flush()
		return text.String()
	}
	plain := save(',')
	return []string{
		plain,
		"\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		strings.ReplaceAll(plain, "\n", "\r"),
		"sep=,\nRates of 2026, agreed in May\n\n" + strings.ReplaceAll(plain, "\n", ",\n,,,\n"),
		save(',', "|", " |\u00A0", "yes", "TRUE", "no", "No", "then", "Then", "p.grams", "P.Grams", "fee", "FEE"),
		save(',', "<=", "≤", ">=", "≥", "-0.15", "−15%", "12000", "12000.0", "1234.5", "1,234.5", "DE, AT", "“DE”, ‘AT’", "||", "|-|"),
		save(';', "4.9", "4,90", "1234.5", "1.234,5", "0.5", "0,5", "0.15", "15 %", "12000", "12\u00A0000", "2026-01-31", "2026/1/31"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(save('\t', "1234.5", "1.2345E+03"))),
		workbook(),
	}
}

// workbook saves the sample as a spreadsheet program does, with numbers, dates and truth values as such.
func workbook() string {
	f := excelize.NewFile()
	for r, row := range sample {
		for c, text := range row {
			var value any = text
			if number, err := strconv.ParseFloat(text, 64); err == nil {
				value = number * (1 + 2e-16)
			} else if day, err := time.Parse(time.DateOnly, text); err == nil {
				value = day
			} else if text == "yes" || text == "no" {
				value = text == "yes"
			}
			must(0, f.SetCellValue("Sheet1", must(excelize.CoordinatesToCellName(c+2, r+3)), value))
		}
	}
	return must(f.WriteToBuffer()).String()
}

// bands returns a table that is large enough to be indexed, with its row for nil last. Band n holds
// for the ages from 10n to 10n+9.
func bands() string {
	text := "o.Customer.Age,then\n< 0,-1\n"
	for n := range 100 {
		text += fmt.Sprintf("%d..%d,%d\n", 10*n, 10*n+9, n)
	}
	return text + ">= 1000,100\nnil,-2\n"
}

// zones returns a workbook with two sheets whose rows have the same numbers. Together they are enough for a trace to use the index.
func zones() string {
	f := excelize.NewFile()
	for _, zone := range []string{"Home", "Abroad"} {
		must(f.NewSheet(zone))
		must(0, f.SetSheetRow(zone, "A1", &[]any{"zone", "kilos", "when", "then"}))
		must(0, f.SetSheetRow(zone, "A2", &[]any{zone, 2, "kilos * kilos > len(zone)", 1}))
		for row := 3; row < 110; row++ {
			must(0, f.SetSheetRow(zone, fmt.Sprint("A", row), &[]any{zone, row, nil, row}))
		}
	}
	return must(f.WriteToBuffer()).String()
}

func TestTablesGiveTheirResults(t *testing.T) {
	t.Parallel()
	m := unpack(t, "accepted")
	var rules strings.Builder
	for i, content := range savedForms() {
		m.Write(fmt.Sprint("form", i), content)
		fmt.Fprintf(&rules, sampleRules, i)
	}
	m.Write("bands.csv", bands())
	m.Write("zones.xlsx", zones())
	m.Write("forms.rules", rules.String())
	m.Write("~$form8", "the lock of a spreadsheet program")
	harness.Golden(t, "testdata/warnings.txt", m.Messages(m.Generate(".")))
	m.Vet()
	m.Go("test", "-vet=off", ".")
}

func TestMessages(t *testing.T) {
	t.Parallel()
	m := unpack(t, "refused")
	m.Write("book.xlsx", workbook())
	var messages strings.Builder
	for _, d := range m.TryGenerate(".", pipeline.Options{}).Sorted() {
		messages.WriteString(m.Messages(diag.List{d}))
	}
	harness.Golden(t, "testdata/errors.txt", messages.String())
}
