package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
)

// A grid has the tests of one fact down its side, those of another along its top, and a result in each
// inner cell. This file turns it into an ordinary table, with a row for each inner cell that is not empty:
//
//	grams \ zone | near | far          grams  | zone | then
//	<= 500       | 3.2  | 7.9    →     <= 500 | near | 3.2      cell B2
//	> 500        | 5.4  |              <= 500 | far  | 7.9      cell C2
//	                                   > 500  | near | 5.4      cell B3

// The columns of the table that a grid becomes.
const (
	gridSide = iota
	gridTop
	gridResult
)

// cornerOf returns the column of the first cell of header that is not empty, and the two facts that
// the cell names if it is the corner of a grid. Otherwise side and top are "".
func cornerOf(header sheet.Row) (column int, side, top string) {
	column = max(0, slices.IndexFunc(header.Cells, func(c cell.Cell) bool { return c.Text != "" }))
	facts := strings.Split(header.At(column).Text, `\`)
	if len(facts) != 2 || sheet.Trim(facts[0]) == "" || sheet.Trim(facts[1]) == "" {
		return column, "", ""
	}
	return column, sheet.Trim(facts[0]), sheet.Trim(facts[1])
}

// GridFacts returns the facts that the rows and the columns of a grid test.
func (t *Table) GridFacts() (side, top string) {
	_, side, top = cornerOf(t.Sheet.Header)
	return side, top
}

// isGridHeader reports whether a row starts with the corner of a grid, and has a test after that. A
// title in merged cells has none, since its cells are all the same.
func isGridHeader(row sheet.Row) bool {
	corner, side, _ := cornerOf(row)
	return side != "" && slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return c.Text != "" && c.Text != row.At(corner).Text })
}

// twoFacts matches a corner such as o.grams\o.zone, or any with spaces around its backslash.
var twoFacts = regexp.MustCompile(` \\ |^\p{Ll}[\pL\d_.]* ?\\ ?\p{Ll}[\pL\d_.]*$`)

// isClearGridHeader is [isGridHeader] without the rows that may be titles, such as one that starts with C:\rates or ACME\ann.
func isClearGridHeader(row sheet.Row) bool {
	corner, _, _ := cornerOf(row)
	text := row.At(corner).Text
	return isGridHeader(row) && !startsWithQuote(text) && twoFacts.MatchString(text)
}

// unfoldGrid replaces the columns and rows of t, which are those of the file, by those of the
// ordinary table that the grid stands for.
func (t *Table) unfoldGrid() (problems diag.List) {
	header := t.Sheet.Header
	corner, side, top := cornerOf(header)
	at := func(row sheet.Row, column int) diag.Range {
		return (&diag.Cell{Sheet: t.Sheet.Name, Row: row.Number, Column: column + 1, Text: row.At(column).Text}).Source(t.Name, "")
	}
	if err := header.At(corner).Err(); err != nil {
		problems.Errorf(at(header, corner), "%v", err)
	}
	var rules []sheet.Row
	for _, row := range t.Rows {
		if isGridHeader(row) && (row.At(corner).Text == header.At(corner).Text || !startsWithQuote(row.At(corner).Text) && strings.Contains(row.At(corner).Text, ` \ `)) {
			problems.Errorf(t.Place(row, ""), "this row is the header of a second grid").Hintf("move that grid to a sheet or file of its own")
			return problems
		}
		if t.hasThenOutsideNotes(row) {
			t.reportSecondTable(row, &problems)
			return problems
		}
		if t.reportStrayCell(row, &problems) {
			return problems
		}
		if row.HasSum && sheet.HasTotalsWord(row.At(corner).Text) {
			problems.Errorf(t.Place(row, ""), "this looks like a row of totals, not like rules").Hintf("delete it")
		}
		before := len(rules)
		for _, column := range t.Columns[1:] {
			if result := row.At(column.Index); column.Role != Note && (!isEmpty(result) || result.Err() != nil) {
				rules = append(rules, sheet.Row{Number: row.Number, GridColumn: column.Index, Cells: []cell.Cell{row.At(corner), header.At(column.Index), result}})
			}
		}
		if len(rules) > before && row.At(corner).Text == "" {
			problems.Errorf(at(row, corner), "this row of the grid has no test of %s", side).Hintf("for any value, write -")
		}
		if len(rules) > MaxRows {
			problems.Errorf(t.Place(row, ""), "this grid has more than the limit of %d rules", MaxRows)
			return problems
		}
	}
	if rules == nil {
		problems.Warnf(t.Place(header, ""), "this grid has no results")
	}
	t.Rows, t.unfolded = rules, true
	t.Columns = []*Column{
		{Index: gridSide, Role: Test, Header: side, table: t},
		{Index: gridTop, Role: Test, Header: top, table: t},
		{Index: gridResult, Role: Result, Header: "then", table: t},
	}
	return problems
}

// hasThenOutsideNotes reports whether a row of a grid has a cell that could head a column of results.
// A note such as "then ask sales" cannot.
func (t *Table) hasThenOutsideNotes(row sheet.Row) bool {
	for i, c := range row.Cells {
		role, field := roleOf(c.Text)
		if above, _ := roleOf(t.Sheet.Header.At(i).Text); role == Result && (above != Note || field == "") {
			return true
		}
	}
	return false
}

// placeInGrid returns the cell of the file that the column c has in row, which is the header or one
// of the rows that [Table.unfoldGrid] made.
func (c *Column) placeInGrid(row sheet.Row) *diag.Cell {
	header := c.table.Sheet.Header
	corner, _, _ := cornerOf(header)
	at := &diag.Cell{Sheet: c.table.Sheet.Name, Row: row.Number, Column: row.GridColumn + 1, Text: row.At(c.Index).Text}
	switch {
	case row.GridColumn == 0:
		at.Column, at.Text = corner+1, header.At(corner).Text
	case c.Index == gridSide:
		at.Column, at.Header = corner+1, c.Header
	case c.Index == gridTop:
		at.Row = header.Number
	default:
		at.Header = row.At(gridTop).Text
	}
	return at
}

// CellName returns the name that a spreadsheet gives to the cell of a grid that row stands for, such as B2.
func CellName(row sheet.Row) string { return fmt.Sprint(diag.ColumnName(row.GridColumn), row.Number) }
