package table

import (
	"errors"
	"fmt"
	"go/types"
	"io"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/rows"
)

// OpenFacts opens a sheet in which each row gives values for params. The header is the first row
// that names one of them, or a field of the only one. The rows end in an error at a second header,
// or at a row of totals. sheetName is as for [sheet.Options].
func OpenFacts(in io.Reader, sheetName string, params []*ir.Var) (*sheet.Sheet, error) {
	names, anyName := firstNames(params)
	namesFact := func(c cell.Cell) bool {
		first := sheet.Trim(c.Text[:strings.IndexAny(c.Text+".", ".[")])
		return slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, first) || strings.EqualFold(name, rows.Joined(first)) || name == c.Text
		})
	}
	s, err := sheet.Open(in, sheet.Options{Sheet: sheetName, IsHeader: func(row sheet.Row) bool {
		return anyName || slices.ContainsFunc(row.Cells, namesFact)
	}})
	if errors.Is(err, sheet.ErrNoHeader) {
		return nil, fmt.Errorf("%w: one with names such as %s", err, strings.Join(names[:min(len(names), 10)], ", "))
	} else if err != nil {
		return nil, err
	}
	refuseOtherRows(s, namesFact)
	return s, nil
}

// OpenColumn is [OpenFacts] for a sheet with one column of plain values. Its first row is the header.
func OpenColumn(in io.Reader, sheetName string) (*sheet.Sheet, error) {
	s, err := sheet.Open(in, sheet.Options{Sheet: sheetName, IsHeader: func(sheet.Row) bool { return true }})
	if err != nil {
		return nil, err
	}
	refuseOtherRows(s, func(cell.Cell) bool { return false })
	return s, nil
}

// refuseOtherRows makes the rows of s end in an error at a second header, or at a row of totals.
// namesFact reports whether a cell could be a heading.
func refuseOtherRows(s *sheet.Sheet, namesFact func(cell.Cell) bool) {
	rows := s.Rows
	s.Rows = func(yield func(sheet.Row, error) bool) {
		previous := s.Header.Number
		var sums sheet.ColumnSums
		for row, err := range rows {
			if err == nil && isSecondHeader(row, s.Header, row.Number > previous+1, namesFact) {
				err = &sheet.Error{Row: row.Number, Message: secondHeader}
			} else if err == nil && sums.Add(row) {
				err = &sheet.Error{Row: row.Number, Message: rowOfTotals}
			}
			if !yield(row, err) || err != nil {
				return
			}
			previous = row.Number
		}
	}
}

// firstNames lists the names that a heading may start with: the parameters, and the fields of an only
// parameter. anyName is true if the only parameter is a map or a loose value, which takes any heading.
func firstNames(params []*ir.Var) (names []string, anyName bool) {
	if len(params) == 1 {
		t := params[0].Type
		anyName = ir.KindOf(t) == ir.KindMap || types.IsInterface(t)
		if ir.KindOf(t) == ir.KindPointer {
			t = ir.Elem(t)
		}
		if _, isStruct := t.Underlying().(*types.Struct); isStruct && !ir.IsPlain(t) {
			for _, field := range ir.InputFields(t) {
				names = append(names, field.Key, field.Name)
			}
			names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		}
	}
	for _, param := range params {
		names = append(names, param.Name)
	}
	return slices.CompactFunc(names, strings.EqualFold), anyName
}

// secondHeader explains why a row that names facts, as the header does, is refused.
const secondHeader = "this row is a second header; delete it, or move its table to a file or sheet of its own"

// rowOfTotals explains why a row that adds up the rows above it is refused.
const rowOfTotals = "this looks like a row of totals; delete it or, if it is an input, make it the first row and type its numbers"

// isSecondHeader reports whether a row below the header is a header too. It must have two or more
// cells that are not empty, and each must repeat the heading above it or, if the row follows an
// empty one, name a fact.
func isSecondHeader(row, header sheet.Row, followsGap bool, namesFact func(cell.Cell) bool) bool {
	headings := 0
	for i, c := range row.Cells {
		if c.Text == "" {
			continue
		} else if c.Text != header.At(i).Text && !(followsGap && namesFact(c)) {
			return false
		}
		headings++
	}
	return headings > 1
}
