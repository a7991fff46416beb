package diag

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/frontend/sheet"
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

func (c *Cell) order() int { return c.Row*(sheet.MaxColumns+1) + c.Column }

func (c *Cell) position(file string) string {
	position := fmt.Sprintf("%s:%d", file, c.Row)
	switch {
	case c.Column > 0 && c.Sheet != "":
		return position + ": column " + sheet.ColumnName(c.Column-1) + " of sheet " + c.Sheet
	case c.Column > 0:
		return position + ": column " + sheet.ColumnName(c.Column-1)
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
