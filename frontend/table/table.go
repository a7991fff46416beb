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
)

// MaxRows is how many rules a table may have.
const MaxRows = 200_000

// A Table is the header and the rules of one sheet.
type Table struct {
	Name    string // the file, as messages show it
	Sheet   *sheet.Sheet
	Columns []*Column // those with a header, from the left
	Rows    []sheet.Row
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
	Field  string // what follows `then`

	// The checker sets the rest before it asks for the meaning of a cell.
	Holds     Kind
	Optional  bool              // its value may be missing
	Subject   string            // of a Test: the header, as it can stand beside an operator
	Constants map[string]string // what to write for the name of each constant of its type
	Defined   func(name string) bool

	table *Table
}

// Kind is what a column holds, as far as that decides how its cells are read.
type Kind uint8

const (
	Other Kind = iota
	Text
	Whole // numbers
	Number
	Bool
	List
	Loose // an `any`, whose cells must show their kind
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

// IsHeader reports whether a row can be the header of a table.
func IsHeader(row sheet.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool {
		role, _ := roleOf(cell.Text)
		return role == Result
	})
}

// Read returns the table in a file, or nil after an error. A fault of the whole file is put at named.
func Read(name string, content []byte, sheetName string, named diag.Range) (*Table, diag.List) {
	t := &Table{Name: name, Sheet: &sheet.Sheet{Name: sheetName}}
	var problems diag.List
	var inRow *sheet.Error
	switch err := t.read(content); {
	case errors.As(err, &inRow):
		problems.Errorf(t.Place(sheet.Row{Number: inRow.Row}, ""), "%s", inRow.Message)
	case errors.Is(err, sheet.ErrNoHeader):
		problems.Errorf(named, "%s has no header row", name).
			Hintf(`the header is the first row with a cell that is "then", or starts with "then ", as in "then fee"`)
	case err != nil:
		problems.Errorf(named, "%s %v", name, err)
	default:
		problems = t.checkLayout()
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return t, problems
}

func (t *Table) read(content []byte) error {
	opened, err := sheet.Open(bytes.NewReader(content), sheet.Options{Sheet: t.Sheet.Name, IsHeader: IsHeader})
	if err != nil {
		return err
	}
	t.Sheet = opened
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

// checkLayout reports the first row that would be misread, whatever the columns hold.
func (t *Table) checkLayout() (problems diag.List) {
	header := t.Sheet.Header
	if len(t.Rows) == 0 {
		problems.Warnf(t.Place(header, ""), "this table has no rows below its header")
	}
	for n, row := range t.Rows {
		for i, cell := range row.Cells {
			switch stray := (&Column{Index: i, table: t}); {
			case i >= len(header.Cells) && t.Sheet.Separator != 0:
				problems.Errorf(t.Place(row, ""), "this row has %d cells, but the header has %d", len(row.Cells), len(header.Cells)).
					Hintf("put a cell that has a %q in it between double quotes", string(t.Sheet.Separator))
				return problems
			case cell.Text != "" && header.At(i).Text == "":
				problems.Errorf(stray.Place(row, ""), "this cell is in a column with no header").
					Hintf(`for remarks, write "note" in row %d of this column`, header.Number)
				return problems
			}
		}
		if slices.Equal(row.Cells, header.Cells) {
			problems.Errorf(t.Place(row, ""), "this row repeats the header").Hintf("delete it")
		} else if n == len(t.Rows)-1 && t.isTotal(row) {
			problems.Errorf(t.Place(row, ""), "this looks like a row of totals, not like a rule").
				Hintf("delete it; or, if it is a rule, give it another label")
		}
	}
	return problems
}

// isTotal reports whether a row is labelled as a total, and has only figures beside that.
func (t *Table) isTotal(row sheet.Row) (total bool) {
	for _, column := range t.Columns {
		switch text := strings.ToLower(row.At(column.Index).Text); {
		case column.Role == Label:
			total = slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.TrimSuffix(text, ":"))
		case column.Role != Note && text != "" && !isDigit(strings.TrimPrefix(text, "-")):
			return false
		}
	}
	return total
}

// Describe gives a row as messages show it.
func (t *Table) Describe(row sheet.Row) *diag.Cell {
	texts := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		texts[i] = cell.Text
	}
	return &diag.Cell{Sheet: t.Sheet.Name, Row: row.Number, Text: strings.Join(texts, " | ")}
}

// Place returns the range of a text that stands for a whole row.
func (t *Table) Place(row sheet.Row, text string) diag.Range {
	return t.Describe(row).Source(t.Name, text)
}

// Place returns the range of a text that stands for the cell of a row.
func (c *Column) Place(row sheet.Row, text string) diag.Range {
	cell := &diag.Cell{Sheet: c.table.Sheet.Name, Row: row.Number, Column: c.Index + 1, Text: row.At(c.Index).Text}
	if row.Number != c.table.Sheet.Header.Number {
		cell.Header = c.Header
	}
	return cell.Source(c.table.Name, text)
}
