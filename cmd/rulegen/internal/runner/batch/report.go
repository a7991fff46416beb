package batch

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

// A csvPrinter writes each input with its results, for the spreadsheet program that saved the input.
type csvPrinter struct {
	out     *bufio.Writer
	rows    *csv.Writer
	results int      // how many cells a result has
	row     []string // the memory of the row that is being written
}

func (p *csvPrinter) printHeader(columns Columns) {
	p.rows, p.results = csv.NewWriter(p.out), len(columns.Result) // it uses out as its own buffer, and so needs no flushing
	p.rows.Comma = cmp.Or(columns.Separator, ',')
	if columns.ByteOrderMark {
		_, _ = io.WriteString(p.out, "\uFEFF") // out keeps the error
	}
	p.beginRow(columns.Input)
	p.row = append(p.row, columns.Result...)
	p.endRow("error")
}

func (p *csvPrinter) print(answer *Answer) {
	p.beginRow(answer.Input)
	for _, cell := range answer.Cells {
		switch {
		case !cell.Number:
			p.row = append(p.row, asText(cell.Text))
		case p.rows.Comma == ';':
			p.row = append(p.row, strings.Replace(cell.Text, ".", ",", 1))
		default:
			p.row = append(p.row, cell.Text)
		}
	}
	p.row = append(p.row, make([]string, p.results-len(answer.Cells))...) // a failed answer has no cells
	p.endRow(asText(answer.Error))
}

var signedNumber = regexp.MustCompile(`^[-+]\d[\d.,]*([eE][-+]?\d+)?%?$`)

// beginRow starts a row with the cells of an input.
func (p *csvPrinter) beginRow(input []string) {
	p.row = p.row[:0]
	for _, text := range input {
		if looksLikeFormula(text) && !signedNumber.MatchString(text) {
			text = "'" + text
		}
		p.row = append(p.row, text)
	}
}

// endRow adds the cell of the column "error", and writes the row.
func (p *csvPrinter) endRow(failure string) {
	p.row = append(p.row, failure)
	_ = p.rows.Write(p.row) // out keeps the error
}

// looksLikeFormula reports whether a spreadsheet program might evaluate a cell that has this text.
func looksLikeFormula(text string) bool {
	for i, c := range text {
		switch c {
		case '-', '+', '=', '@', '－', '＋', '＝', '＠':
			return true
		case '\t', '\r', '\n':
			if i == 0 {
				return true
			}
		case ' ', '\f':
		default:
			return false
		}
	}
	return false
}

// asText keeps a spreadsheet from taking text for a formula.
func asText(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// counted returns a phrase such as "1 rule" or "2 rules".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func printCoverage(printer *driver.Printer, c *Coverage) {
	if printer.JSON {
		printer.PrintJSON(c)
		return
	}
	most, rules, never := 0, 0, c.Never()
	for _, count := range c.Counts {
		most = max(most, count.Fired)
	}
	for _, count := range c.Counts {
		if count.Fired > 0 {
			fmt.Fprintf(printer.Out, "%*d  %v\n", max(len(fmt.Sprint(most)), len("never")), count.Fired, count.Rule)
		}
		if !count.Otherwise {
			rules++
		}
	}
	for _, rule := range never {
		fmt.Fprintf(printer.Out, "%*s  %v\n", len(fmt.Sprint(most)), "never", rule)
	}
	fmt.Fprintf(printer.Out, "%d of %s fired on %s", rules-len(never), counted(rules, "rule"), counted(c.Inputs, "input"))
	if c.Failed > 0 {
		fmt.Fprintf(printer.Out, ", of which %d failed", c.Failed)
	}
	fmt.Fprintln(printer.Out)
}
