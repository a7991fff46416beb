package diag

import (
	"fmt"
	"strings"
)

// A Cell is a place in a table, where messages speak of rows and columns, and show what was typed there.
type Cell struct {
	Sheet       string // "" in a CSV file
	Row, Column int    // from 1. Column is 0 for a whole row
	Header      string // of the column, if any
	Text        string
}

// Source returns the whole of a new source, whose text is what the cell means in the rules language.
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
