package diag

import (
	"fmt"
	"strings"
)

// A Cell is a position in a decision table. A message about it gives the row and the column, and shows Text.
type Cell struct {
	Sheet       string // "" in a CSV file
	Row, Column int    // from 1. Column is 0 for a whole row
	Header      string // of the column, if any
	Text        string // what was typed there
}

// Source returns a range over meaning, the cell's translation to the rules language. Messages about
// any part of that range point at the cell in file.
func (c *Cell) Source(file, meaning string) Range {
	return (&Source{Name: file, Text: meaning, Cell: c}).Range(0, len(meaning))
}

// ColumnName returns the letters by which a spreadsheet shows a column: 0 is A, and 26 is AA.
func ColumnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return ColumnName(column/26-1) + letter
}

func (c *Cell) position(file string) string {
	position := fmt.Sprintf("%s:%d", file, c.Row)
	switch {
	case c.Column > 0 && c.Sheet != "":
		return position + ": column " + ColumnName(c.Column-1) + " of sheet " + c.Sheet
	case c.Column > 0:
		return position + ": column " + ColumnName(c.Column-1)
	case c.Sheet != "":
		return position + ": sheet " + c.Sheet
	}
	return position
}

func (c *Cell) excerpt() string {
	if c.Text == "" {
		return ""
	}
	shown := fmt.Sprintf("%.*s", excerptWidth, c.Text)
	if shown != c.Text {
		shown += "..."
	}
	if c.Header != "" {
		shown = fmt.Sprintf("under %.*s: %s", excerptLead, c.Header, shown)
	}
	return "    " + printable(strings.ReplaceAll(shown, "\n", " ")) + "\n"
}
