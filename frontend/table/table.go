// Package table reads a decision table, and translates its cells to expressions of the rules
// language. What a cell means depends on its column's type, which only the checker knows.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/cell"
)

// MaxRows is how many rules a table may have.
const MaxRows = 200_000

// A Table is the header and the rules of one sheet.
type Table struct {
	Name    string // the file, as messages show it
	Sheet   *sheet.Sheet
	Columns []*Column // those with a header, from the left
	Rows    []sheet.Row
	IsGrid  bool // the sheet is a grid, which [Read] turns into ordinary Columns and Rows: see grid.go

	unfolded bool // Columns and Rows are no longer those of the file
}

// A Role is what a column is for.
type Role uint8

const (
	Test   Role = iota // the header is an expression, and the cells test it
	When               // the cells are whole conditions
	Result             // `then`, or `then field`
	Label
	Note
)

// A Column is one column of a table.
type Column struct {
	Index  int // from 0
	Role   Role
	Header string
	Field  string // of a Result: the part of the header after "then"

	// The checker sets these fields before it calls Translate.
	Holds     Kind
	Optional  bool                   // whether its value may be missing
	Subject   string                 // of a Test: the header as an expression, in parentheses if it has an operator
	Constants map[string]string      // maps each name that a cell may use for a constant of the type to a name that is in scope
	Defined   func(name string) bool // reports whether a name is in scope

	table *Table

	guard  *string         // the result of guardedSubject, once it is known
	values map[string]bool // the values that the column's cells list, once hasValue has needed them
}

// Kind groups the types of columns by how their cells are read. Text needs no quotes, for example.
type Kind uint8

const (
	Other Kind = iota
	Text
	Whole // integers
	Number
	Bool
	List
	Loose // values of type any: the form of each cell decides its kind
)

func roleOf(header string) (role Role, field string) {
	word, rest := header, ""
	if space := strings.IndexFunc(header, sheet.IsBlank); space >= 0 {
		word, rest = header[:space], sheet.Trim(header[space:])
	}
	switch word = strings.ToLower(word); {
	case word == "then":
		return Result, rest
	case rest != "":
	case word == "when":
		return When, ""
	case word == "label":
		return Label, ""
	case word == "note":
		return Note, ""
	}
	return Test, ""
}

// Open opens the table in a file. Its header is the first row that has a `then` cell or is clearly
// that of a grid. If there is none, a row that only may be a grid's will do. sheetName is as for [sheet.Options].
func Open(content []byte, sheetName string) (*sheet.Sheet, error) {
	isClearHeader := func(row sheet.Row) bool { return hasResults(row) || isClearGridHeader(row) }
	opened, err := sheet.Open(bytes.NewReader(content), sheet.Options{Sheet: sheetName, IsHeader: isClearHeader})
	if err != nil {
		if grid, err := sheet.Open(bytes.NewReader(content), sheet.Options{Sheet: sheetName, IsHeader: isGridHeader}); err == nil {
			return grid, nil
		}
	}
	return opened, err
}

// IsHeader reports whether a row can be the header of a table or of a grid.
func IsHeader(row sheet.Row) bool { return hasResults(row) || isGridHeader(row) }

// hasResults reports whether a row has a cell that heads a column of results.
func hasResults(row sheet.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c cell.Cell) bool {
		role, _ := roleOf(c.Text)
		return role == Result
	})
}

// Read returns the table in a file, or nil after an error. named is where the rules name the file:
// an error that concerns no single row is reported there.
func Read(name string, content []byte, sheetName string, named diag.Range) (*Table, diag.List) {
	t := &Table{Name: name, Sheet: &sheet.Sheet{Name: sheetName}}
	var problems diag.List
	var inRow *sheet.Error
	switch err := t.read(content); {
	case errors.As(err, &inRow):
		problems.Errorf(t.Place(sheet.Row{Number: inRow.Row}, ""), "%s", inRow.Message)
	case errors.Is(err, sheet.ErrNoHeader):
		problems.Errorf(named, "%s has no header row", name).
			Hintf(`the header is the first row with a cell that is "then", or starts with "then ", as in "then fee"; that of a grid starts with two facts, as in: grams \ zone`)
	case err != nil:
		problems.Errorf(named, "%s %v", name, err)
	case t.IsGrid:
		problems = t.unfoldGrid()
	default:
		problems = t.checkLayout()
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return t, problems
}

func (t *Table) read(content []byte) error {
	opened, err := Open(content, t.Sheet.Name)
	if err != nil {
		return err
	}
	t.Sheet, t.IsGrid = opened, !hasResults(opened.Header)
	for i, cell := range opened.Header.Cells {
		if role, field := roleOf(cell.Text); cell.Text != "" {
			t.Columns = append(t.Columns, &Column{Index: i, Role: role, Header: cell.Text, Field: field, table: t})
		}
	}
	for row, err := range opened.Rows {
		switch {
		case err != nil:
			return err
		case len(t.Rows) == MaxRows:
			return &sheet.Error{Row: row.Number, Message: fmt.Sprintf("this table has more than the limit of %d rules", MaxRows)}
		case !t.isRemark(row):
			t.Rows = append(t.Rows, row)
		}
	}
	return nil
}

// isRemark reports whether a row has nothing but notes.
func (t *Table) isRemark(row sheet.Row) bool {
	for i, cell := range row.Cells {
		if role, _ := roleOf(t.Sheet.Header.At(i).Text); cell.Text != "" && role != Note {
			return false
		}
	}
	return true
}

// Describe returns the position and the text by which messages show a row.
func (t *Table) Describe(row sheet.Row) *diag.Cell {
	texts := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		texts[i] = cell.Text
	}
	described := &diag.Cell{Sheet: t.Sheet.Name, Row: row.Number, Text: strings.Join(texts, " | ")}
	if row.GridColumn > 0 {
		described.Column = row.GridColumn + 1
	}
	return described
}

// Place returns a range over text, which is rules-language source made from row. A message about
// any part of that range points at the whole row in the table's file.
func (t *Table) Place(row sheet.Row, text string) diag.Range {
	return t.Describe(row).Source(t.Name, text)
}

// Place returns a range over text, which is rules-language source made from this column's cell in
// row. A message about any part of that range points at that cell in the table's file.
func (c *Column) Place(row sheet.Row, text string) diag.Range {
	cell := &diag.Cell{Sheet: c.table.Sheet.Name, Row: row.Number, Column: c.Index + 1, Text: row.At(c.Index).Text}
	if row.Number != c.table.Sheet.Header.Number {
		cell.Header = c.Header
	}
	if c.table.unfolded {
		cell = c.placeInGrid(row)
	}
	return cell.Source(c.table.Name, text)
}
