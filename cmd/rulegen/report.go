package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
)

// A csvPrinter writes each input with its results, for the spreadsheet program that saved the input.
type csvPrinter struct {
	out     io.Writer
	rows    *csv.Writer
	results int
}

func (p *csvPrinter) printHeader(columns runner.Columns) {
	p.rows, p.results = csv.NewWriter(struct{ io.Writer }{p.out}), len(columns.Result) // hidden, so that flushing a row does not flush out
	p.rows.Comma = cmp.Or(columns.Separator, ',')
	if columns.ByteOrderMark {
		_, _ = io.WriteString(p.out, "\uFEFF") // out keeps the error
	}
	p.write(columns.Input, append(slices.Clip(columns.Result), "error"))
}

func (p *csvPrinter) print(answer runner.Answer) {
	results := make([]string, p.results)
	for i, cell := range answer.Cells {
		switch {
		case !cell.Number:
			results[i] = asText(cell.Text)
		case p.rows.Comma == ';':
			results[i] = strings.Replace(cell.Text, ".", ",", 1)
		default:
			results[i] = cell.Text
		}
	}
	p.write(answer.Input, append(results, asText(answer.Error)))
}

var signedNumber = regexp.MustCompile(`^[-+]\d[\d.,]*([eE][-+]?\d+)?%?$`)

func (p *csvPrinter) write(input, results []string) {
	row := slices.Concat(input, results)
	for i, text := range input {
		if !signedNumber.MatchString(text) {
			row[i] = asText(text)
		}
	}
	_ = p.rows.Write(row) // out keeps the error
	p.rows.Flush()
}

var formula = regexp.MustCompile(`^([\t\r\n]|\s*[-+=@－＋＝＠])`)

// asText keeps a spreadsheet from taking text for a formula.
func asText(text string) string {
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

func printCoverage(printer *driver.Printer, c *runner.Coverage) {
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
	fmt.Fprintf(printer.Out, "%d of %s fired on %s", rules-len(never), ir.Counted(rules, "rule"), ir.Counted(c.Inputs, "input"))
	if c.Failed > 0 {
		fmt.Fprintf(printer.Out, ", of which %d failed", c.Failed)
	}
	fmt.Fprintln(printer.Out)
}
