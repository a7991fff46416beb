package table

import (
	"math/big"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/sheet"
)

// checkLayout reports the rows that are not rules, or whose cells are not under their headers.
// These checks do not depend on the types of the columns.
func (t *Table) checkLayout() (problems diag.List) {
	header := t.Sheet.Header
	for _, column := range t.Columns {
		if err := header.At(column.Index).Err(); err != nil {
			problems.Errorf(column.Place(header, ""), "%v", err)
		}
	}
	if len(t.Rows) == 0 {
		problems.Warnf(t.Place(header, ""), "this table has no rows below its header")
	}
	for n, row := range t.Rows {
		switch {
		case slices.Equal(row.Cells, header.Cells):
			problems.Errorf(t.Place(row, ""), "this row repeats the header").Hintf("delete it")
		case t.isSecondHeader(n):
			t.reportSecondTable(row, &problems)
			return problems
		case n > 0 && row.Number > t.Rows[n-1].Number+1 && isClearGridHeader(row):
			problems.Errorf(t.Place(row, ""), "this row is the header of a grid, below a table").
				Hintf("move that grid to a sheet or file of its own; or, if this is a rule, delete the empty row above it")
			return problems
		case t.isTotals(n):
			problems.Errorf(t.Place(row, ""), "this looks like a row of totals, not like a rule").
				Hintf("delete it; or, if it is a rule, give it another label, write - in an empty test, or put its text in quotes")
		case t.reportStrayCell(row, &problems):
			return problems
		}
	}
	return problems
}

func (t *Table) reportSecondTable(header sheet.Row, problems *diag.List) {
	problems.Errorf(t.Place(header, ""), "this row is the header of a second table").
		Hintf(`move that table to a sheet or file of its own; or, if this is a rule, put the text that starts with "then" in quotes`)
}

// reportStrayCell reports the first cell of a row that has no header, and returns whether there is one.
func (t *Table) reportStrayCell(row sheet.Row, problems *diag.List) bool {
	header := t.Sheet.Header
	for i, c := range row.Cells {
		switch {
		case i >= len(header.Cells) && t.Sheet.Separator != 0:
			problems.Errorf(t.Place(row, ""), "this row has %d cells, but the header has %d", len(row.Cells), len(header.Cells)).
				Hintf("put a cell that has a %q in it between double quotes", string(t.Sheet.Separator))
			return true
		case c.Text != "" && header.At(i).Text == "":
			problems.Errorf((&Column{Index: i, table: t}).Place(row, ""), "this cell is in a column with no header").
				Hintf(`for remarks, write "note" in row %d of this column`, header.Number)
			return true
		}
	}
	return false
}

// isSecondHeader reports whether t.Rows[n] has a cell that heads a column of results. A result
// may itself be text such as "then wait", so "then" and another word count only if the first
// header has the same cell, or if the row follows a gap.
func (t *Table) isSecondHeader(n int) bool {
	row := t.Rows[n]
	followsGap := n > 0 && row.Number > t.Rows[n-1].Number+1
	for i, c := range row.Cells {
		role, field := roleOf(c.Text)
		if role != Result {
			continue
		}
		if above, _ := roleOf(t.Sheet.Header.At(i).Text); above == Note && field != "" {
			continue
		}
		isKnown := slices.ContainsFunc(t.Columns, func(column *Column) bool { return strings.EqualFold(column.Field, field) })
		if field == "" || isKnown || followsGap && strings.TrimFunc(field, isPathPart) == "" && !strings.Contains(field, " ") {
			return true
		}
	}
	return false
}

// isTotals reports whether t.Rows[n] holds totals. Such a row has only numbers, beside its label, its
// notes and a word such as "Total". In a last row that tests nothing, that word as the label is enough,
// and so are the sums of whole columns. Anywhere else the word could be a value to test, so a number
// must also be the sum of its column.
func (t *Table) isTotals(n int) bool {
	row := t.Rows[n]
	var hasWord, isLabelled, hasTest bool
	var remarks []string
	for _, column := range t.Columns {
		switch c := row.At(column.Index); {
		case c.Text == "":
		case column.Role == Label, column.Role == Note:
			remarks = append(remarks, c.Text)
			isLabelled = isLabelled || column.Role == Label && sheet.IsTotalsWord(c.Text)
		case column.Role != Result && !isDigit(c.Text) && sheet.IsTotalsWord(c.Text):
			hasWord = true
		case !isDigit(strings.TrimPrefix(c.Text, "-")):
			return false
		case column.Role != Result:
			hasTest = true
		}
	}
	if !hasTest && (row.HasSum || n == len(t.Rows)-1 && (isLabelled || t.endsInSums())) {
		return true
	}
	hasWord = hasWord || isLabelled || !hasTest && slices.ContainsFunc(remarks, sheet.HasTotalsWord)
	return hasWord && (row.HasSum ||
		slices.ContainsFunc(t.Columns, func(column *Column) bool { return column.Role == Result && t.isSumOfAbove(n, column) }))
}

// endsInSums reports whether the last row adds up all the others.
func (t *Table) endsInSums() (isTotals bool) {
	var sums sheet.ColumnSums
	for _, row := range t.Rows {
		isTotals = sums.Add(row)
	}
	return isTotals
}

// maxSummed is how many rows [Table.isSumOfAbove] adds up for any row but the last. Without a
// limit, a table with "total" in every row would take quadratic time.
const maxSummed = 100

// isSumOfAbove reports whether the column's cell in t.Rows[n] is the sum of two or more cells right above it.
func (t *Table) isSumOfAbove(n int, column *Column) bool {
	numberIn := func(row sheet.Row) *big.Rat {
		c := row.At(column.Index)
		digits, _ := c.AsNumber(false) // "" for any other cell, which gives nil
		number, _ := new(big.Rat).SetString(digits)
		return number
	}
	total, sum := numberIn(t.Rows[n]), new(big.Rat)
	for i := n - 1; total != nil && i >= 0 && (n-i <= maxSummed || n == len(t.Rows)-1); i-- {
		if number := numberIn(t.Rows[i]); number != nil && sum.Add(sum, number).Cmp(total) == 0 && n-i >= 2 && total.Sign() != 0 {
			return true
		}
	}
	return false
}
