package coverage

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
)

// emptyCell finds the empty cell of a grid in whose row and column the input example falls, and
// returns a clause that has only the cell's place and name. It returns nil if it finds none.
//
// An empty cell is no rule, so its place is worked out from the other cells: a cell that the example
// misses only by the fact along the top is in the right row, and one that it misses only by the fact
// down the side is in the right column.
func (r *reporter) emptyCell(example *cond.Example) *ir.Clause {
	type grid struct{ file, sheet string }
	type cell struct {
		grid
		row, column int
	}
	var inRightRow []cell
	rightColumn, filled := map[grid]int{}, map[cell]bool{}
	cellOf := func(c *ir.Clause) cell { return cell{grid{c.Pos.File, c.Row.Sheet}, c.Pos.Line, c.Row.Column} }
	for _, clause := range r.set.Clauses {
		if clause.Row != nil {
			filled[cellOf(clause)] = true
		}
	}
	textOf := func(test cond.Test) string { return test.Fact.Source().Base().Text }
	tested := map[string]bool{}
	for _, p := range r.pieces {
		for _, test := range p.Tests {
			tested[textOf(test)] = true
		}
	}
	for _, p := range r.pieces {
		clause := r.set.Clauses[p.rule]
		if clause.Row == nil || clause.Row.Column == 0 || !tested[clause.Row.Side] && !tested[clause.Row.Top] {
			continue
		}
		// A test of a calculation, such as grams / 1000, may have become a test of its operand. So one of the two names may be gone.
		isSide := func(test cond.Test) bool {
			return textOf(test) == clause.Row.Side || !tested[clause.Row.Side] && textOf(test) != clause.Row.Top
		}
		if at, failed := cellOf(clause), p.testsFailedBy(example); !slices.ContainsFunc(failed, isSide) {
			inRightRow = append(inRightRow, at)
		} else if len(slices.DeleteFunc(failed, isSide)) == 0 {
			rightColumn[at.grid] = at.column
		}
	}
	for _, at := range inRightRow {
		if at.column = rightColumn[at.grid]; at.column > 0 && !filled[at] {
			name := fmt.Sprint(diag.ColumnName(at.column-1), at.row)
			return &ir.Clause{Pos: ir.Pos{File: at.file, Line: at.row}, Row: &ir.Row{Sheet: at.sheet, Column: at.column}, Label: name}
		}
	}
	return nil
}
