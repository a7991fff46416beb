package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/rows"
)

// Headings say how to recognize the header of a sheet of facts.
type Headings struct {
	Names []string // what a heading may start with: the name of a parameter, or of a field of the only one
	Any   bool     // any text is a heading, because the only parameter is a map or a loose value
}

// match reports whether a cell starts with one of the names.
func (h Headings) match(c cell.Cell) bool {
	first := Trim(c.Text[:strings.IndexAny(c.Text+".", ".[")])
	return slices.ContainsFunc(h.Names, func(name string) bool {
		return strings.EqualFold(name, first) || strings.EqualFold(name, rows.Joined(first)) || name == c.Text
	})
}

// OpenFacts opens a sheet in which each row gives the facts for one evaluation. The header is the
// first row that has one of headings. The rows end in an error at a second header,
// or at a row of totals. options.IsHeader is not used.
func OpenFacts(in io.Reader, options Options, headings Headings) (*Sheet, error) {
	return openFacts(in, options, headings, func(row Row) bool { return headings.Any || slices.ContainsFunc(row.Cells, headings.match) })
}

// OpenRecords is [OpenFacts] for the sheet of a list of records that is called list. It also passes
// over a title that could be a heading, such as the name of the list or of one of its fields.
func OpenRecords(content []byte, sheetName, list string, headings Headings) (*Sheet, error) {
	s, err := OpenFacts(bytes.NewReader(content), Options{Sheet: sheetName}, headings)
	if err != nil {
		return nil, err
	}
	title := s.Header.distinctTexts()
	if len(title) > 1 {
		return s, nil
	}
	fields := Headings{Names: slices.DeleteFunc(slices.Clone(headings.Names), func(name string) bool { return name == list })}
	// Below the heading of a single field, a single name is a value. Only two names make a header there.
	needed := 1
	if fields.match(title[0]) || strings.HasPrefix(title[0].Text, list+".") {
		needed = 2
	}
	below, err := openFacts(bytes.NewReader(content), Options{Sheet: s.Name}, headings, func(row Row) bool {
		return len(slices.DeleteFunc(row.distinctTexts(), func(c cell.Cell) bool { return !fields.match(c) })) >= needed
	})
	if err != nil {
		return s, nil
	}
	return below, nil
}

// distinctTexts returns the cells of r that are not empty. Merged cells, which repeat one text, count once.
func (r Row) distinctTexts() []cell.Cell {
	cells := slices.DeleteFunc(slices.Clone(r.Cells), func(c cell.Cell) bool { return c.Text == "" })
	return slices.CompactFunc(cells, func(a, b cell.Cell) bool { return a.Text == b.Text })
}

func openFacts(in io.Reader, options Options, headings Headings, isHeader func(Row) bool) (*Sheet, error) {
	names := headings.Names
	options.IsHeader = isHeader
	s, err := Open(in, options)
	if errors.Is(err, ErrNoHeader) {
		return nil, fmt.Errorf("%w: one with names such as %s", err, strings.Join(names[:min(len(names), 10)], ", "))
	} else if err != nil {
		return nil, err
	}
	refuseOtherRows(s, headings.match)
	return s, nil
}

// OpenColumn is [OpenFacts] for a sheet with one column of plain values. Its first row is the header.
func OpenColumn(in io.Reader, sheetName string) (*Sheet, error) {
	s, err := Open(in, Options{Sheet: sheetName, IsHeader: func(Row) bool { return true }})
	if err != nil {
		return nil, err
	}
	refuseOtherRows(s, func(cell.Cell) bool { return false })
	return s, nil
}

// refuseOtherRows makes the rows of s end in an error at a second header, or at a row of totals.
// namesFact reports whether a cell could be a heading.
func refuseOtherRows(s *Sheet, namesFact func(cell.Cell) bool) {
	rows := s.Rows
	s.Rows = func(yield func(Row, error) bool) {
		previous := s.Header.Number
		var sums ColumnSums
		for row, err := range rows {
			if err == nil && isSecondHeader(row, s.Header, row.Number > previous+1, namesFact) {
				err = &Error{Row: row.Number, Message: secondHeader}
			} else if err == nil && sums.Add(row) {
				err = &Error{Row: row.Number, Message: rowOfTotals}
			}
			if !yield(row, err) || err != nil {
				return
			}
			previous = row.Number
		}
	}
}

// secondHeader explains why a row that names facts, as the header does, is refused.
const secondHeader = "this row is a second header; delete it, or move its table to a file or sheet of its own"

// rowOfTotals explains why a row that adds up the rows above it is refused.
const rowOfTotals = "this looks like a row of totals; delete it or, if it is an input, make it the first row and type its numbers"

// isSecondHeader reports whether a row below the header is a header too. It must have two or more
// cells that are not empty, and each must repeat the heading above it or, if the row follows an
// empty one, name a fact.
func isSecondHeader(row, header Row, followsGap bool, namesFact func(cell.Cell) bool) bool {
	headings := 0
	for i := range row.Cells {
		if text := row.Cells[i].Text; text == "" {
			continue
		} else if (i >= len(header.Cells) || text != header.Cells[i].Text) && !(followsGap && namesFact(row.Cells[i])) {
			return false
		}
		headings++
	}
	return headings > 1
}
