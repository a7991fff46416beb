package sheet

import (
	"regexp"
	"slices"

	"github.com/rulegen/rulegen/runtime/cell"
)

// notationSample is how many rows below the header are searched for a decimal point.
const notationSample = 1000

// withDecimalPoint matches a cell that is a number, a comparison or a range, and in which a dot
// cannot set off thousands: 4.90, "< 0.125" and "[1.5..3]", but neither 1.125 nor 31.1.2026.
var withDecimalPoint = regexp.MustCompile(`^(?:[^\pL]*(?:[^\pL\d.,]|\.\.))?(?:\d+\.(?:\d\d?|\d{4,})|(?:0|\d{4,})\.\d+)(?:$|[^\d.]|\.\.)`)

// notationOf guesses the decimal mark of a file whose form does not reveal it. It returns
// [cell.LikelyPoint] if one of the first notationSample rows has text with a clear decimal point,
// such as 4.90, and otherwise [cell.UnknownMark].
func notationOf(rows []Row) cell.Notation {
	for _, row := range rows[:min(len(rows), notationSample)] {
		if slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return c.Kind == cell.Text && withDecimalPoint.MatchString(c.Text) }) {
			return cell.LikelyPoint
		}
	}
	return cell.UnknownMark
}

// setNotation gives the notation to each cell of the row that was typed as text.
func (r Row) setNotation(notation cell.Notation) {
	for i := range r.Cells {
		if r.Cells[i].Kind == cell.Text {
			r.Cells[i].Notation = notation
		}
	}
}
