package batch

import (
	"bufio"
	"cmp"
	"regexp"
	"strings"
)

// A csvPrinter writes each input with its results, for the spreadsheet program that saved the input.
// It quotes cells itself, as RFC 4180 says, because a csv.Writer takes longer for a row than most rules do.
type csvPrinter struct {
	out         *bufio.Writer
	separator   string
	needsQuotes [256]bool // for each byte, whether a cell that has the byte must be quoted
	results     int       // how many cells a result has
}

func (p *csvPrinter) printHeader(columns Columns) {
	p.separator, p.results = string(cmp.Or(columns.Separator, ',')), len(columns.Result)
	for _, b := range []byte{'"', '\r', '\n', p.separator[0]} {
		p.needsQuotes[b] = true
	}
	if columns.ByteOrderMark {
		_, _ = p.out.WriteString("\uFEFF") // out keeps the error
	}
	row := p.beginRow(columns.Input)
	for _, name := range columns.Result {
		row = append(p.appendCell(row, name), p.separator...)
	}
	p.endRow(row, "error")
}

func (p *csvPrinter) print(answer *Answer) {
	row := p.beginRow(answer.Input)
	for _, cell := range answer.Cells {
		if !cell.Number {
			cell.Text = asText(cell.Text)
		} else if p.separator == ";" {
			cell.Text = strings.Replace(cell.Text, ".", ",", 1)
		}
		row = append(p.appendCell(row, cell.Text), p.separator...)
	}
	for range p.results - len(answer.Cells) { // a failed answer has no cells
		row = append(row, p.separator...)
	}
	p.endRow(row, asText(answer.Error))
}

var signedNumber = regexp.MustCompile(`^[-+]\d[\d.,]*([eE][-+]?\d+)?%?$`)

// beginRow returns the start of a row, in the free memory of p.out: the cells of an input, each followed by the separator.
func (p *csvPrinter) beginRow(input []string) []byte {
	row := p.out.AvailableBuffer()
	for _, text := range input {
		if looksLikeFormula(text) && !signedNumber.MatchString(text) {
			text = "'" + text
		}
		row = append(p.appendCell(row, text), p.separator...)
	}
	return row
}

// endRow adds the cell of the column "error" to row, and writes the row.
func (p *csvPrinter) endRow(row []byte, failure string) {
	_, _ = p.out.Write(append(p.appendCell(row, failure), '\n')) // out keeps the error
}

// appendCell appends text to row, in quotes if a reader would otherwise split the text, or trim its start.
func (p *csvPrinter) appendCell(row []byte, text string) []byte {
	quoted := text != "" && text[0] <= ' '
	for i := 0; i < len(text) && !quoted; i++ {
		quoted = p.needsQuotes[text[i]]
	}
	if !quoted {
		return append(row, text...)
	}
	return append(append(append(row, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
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
