// Package sheet reads the rows of a CSV file or an XLSX workbook, numbered as a spreadsheet shows them.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/runtime/cell"
)

const (
	// MaxColumns is the number of the last column that may hold something.
	MaxColumns = 1000

	// MaxWorkbookRows is the number of the last row of a workbook that may hold something. A
	// workbook is read whole; a CSV file is read row by row, and may have any number.
	MaxWorkbookRows = 250_000

	// MaxUnpacked is the largest workbook, in bytes once unpacked. 100,000 rows of 6 cells take about 35 MB.
	MaxUnpacked = 128 << 20

	// maxLead is how many bytes of a CSV file may come before the end of its header.
	maxLead = 1 << 20
)

// A Sheet is an open CSV file, or one sheet of a workbook.
type Sheet struct {
	Name string // of a workbook's sheet; "" for CSV

	Separator     rune // between the cells of a CSV file; zero for a workbook
	ByteOrderMark bool // whether a CSV file starts with a byte order mark

	Header Row

	// Rows yields the rows below the header that are not empty, and stops after an error. It can be used once.
	Rows iter.Seq2[Row, error]
}

// A Row has its cells from column A on. It may be shorter or longer than the header.
type Row struct {
	Number int // from 1. A line break inside a cell starts no new row
	Cells  []cell.Cell

	HasSum bool // whether a cell has a formula that adds up other cells of its own column

	// GridColumn is 0 in a row of a file. In a row that stands for one inner cell of a grid, it is the
	// column of that cell, from 0. See package table.
	GridColumn int
}

// At returns the cell in a column, counted from 0. A cell beyond the row's end is empty.
func (r Row) At(column int) cell.Cell {
	if column >= len(r.Cells) {
		return cell.Cell{}
	}
	return r.Cells[column]
}

func (r Row) isEmpty() bool {
	for i := range r.Cells {
		if r.Cells[i].Text != "" {
			return false
		}
	}
	return true
}

// StruckOut is the Fault of a cell whose text is struck out, in whole or in part.
const StruckOut = "this cell is struck out; delete what no longer counts, or remove the line through it"

// MayBeStruckOut is the Fault of a cell that conditional formatting strikes out under a condition that cannot be worked out.
const MayBeStruckOut = "conditional formatting may strike this cell out; delete what no longer counts, and give that format a colour in place of the line"

// errorCell returns the cell that shows a spreadsheet's error, such as #REF!.
func errorCell(shown string) cell.Cell {
	return cell.Cell{Text: shown, Fault: fmt.Sprintf("this cell shows the error %s; fix its formula, or type the value", shown)}
}

// An Error is a fault in one row. Any other error of this package is about the whole file, and is
// worded to follow the file's name, as in "has no header row".
type Error struct {
	Row     int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("row %d: %s", e.Row, e.Message) }

// ErrNoHeader says that no row is a header.
var ErrNoHeader = errors.New("has no header row")

// Options say what to read.
type Options struct {
	// Sheet names the sheet of a workbook. If it is "", the first visible sheet with a header is read.
	Sheet string
	// IsHeader recognizes the header. The rows above it are skipped.
	IsHeader func(Row) bool
	// ReuseCells lets each row of [Sheet.Rows] overwrite the cells of the one before, which saves allocations.
	ReuseCells bool
}

// Open reads a file up to its header row. The first bytes decide whether it is a workbook or CSV.
func Open(r io.Reader, options Options) (*Sheet, error) {
	in := bufio.NewReader(r)
	start, _ := in.Peek(4)
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return openWorkbook(in, options)
	case bytes.HasPrefix(start, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("is an old .xls workbook, or has a password; save it as .xlsx, with no password")
	case options.Sheet != "":
		return nil, errors.New("is not an .xlsx workbook, so it has no sheets")
	}
	return openCSV(in, options)
}

func tooWide(row int) error {
	return &Error{row, fmt.Sprintf("this row is wider than the limit of %d columns", MaxColumns)}
}

// Trim removes white space from both ends of text, and also the zero-width characters that come with copied text.
func Trim(text string) string {
	if isVisible := func(b byte) bool { return ' ' < b && b <= '~' }; text != "" && isVisible(text[0]) && isVisible(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, IsBlank)
}

// IsBlank reports whether a character is white space, or one of the common zero-width spaces.
func IsBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200B' || r == '\u2060' || r == '\uFEFF'
}
