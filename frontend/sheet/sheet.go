// Package sheet reads the rows of a CSV file or an XLSX workbook, numbered as a spreadsheet shows them.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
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

	Separator rune // of a CSV file; zero for a workbook

	Header Row
	// Rows yields, once, the rows below the header that are not empty. It ends after an error.
	Rows iter.Seq2[Row, error]
}

// A Row has its cells from column A on. It may be shorter or longer than the header.
type Row struct {
	Number int // from 1. A line break inside a cell starts no new row
	Cells  []Cell
}

// A Cell is what one cell holds.
type Cell struct {
	Kind  Kind
	Text  string // without white space at its ends
	Shown string // for a Duration, or a Number with a format of its own, what the sheet shows: "9:30", "15%", "01234"
}

// Kind says what a cell's Text is. A CSV file has only Text and Broken.
type Kind uint8

const (
	Text     Kind = iota
	Number        // at most 15 significant digits, with a dot and no exponent
	Bool          // TRUE or FALSE
	Date          // 2026-01-31
	DateTime      // 2026-01-31T09:30:00, with no zone
	Duration      // 1h30m0s; also a time of day
	Broken        // a spreadsheet's error, such as #REF!
	Unsaved       // a formula with no saved value: =A1*2
)

// At returns the cell in a column, counted from 0. Beyond the row's end it is empty.
func (r Row) At(column int) Cell {
	if column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

func (r Row) isEmpty() bool {
	return !slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Text != "" })
}

// Fault says why a cell has no value, or is nil.
func (c Cell) Fault() error {
	switch c.Kind {
	case Broken:
		return fmt.Errorf("this cell shows the error %s; mend its formula, or type the value", c.Text)
	case Unsaved:
		return fmt.Errorf("the formula %s has no saved value; open the file in a spreadsheet program and save it", c.Text)
	}
	return nil
}

// An Error is a fault in one row. Other errors of this package are about the file, and worded to follow its name.
type Error struct {
	Row     int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("row %d: %s", e.Row, e.Message) }

// ErrNoHeader says that no row is a header.
var ErrNoHeader = errors.New("has no header row")

// Options say what to read.
type Options struct {
	// Sheet names the sheet of a workbook. If it is "", the first visible one that has a header is read.
	Sheet string
	// IsHeader recognizes the header. The rows above it are skipped.
	IsHeader func(Row) bool
}

// Open reads up to the header. It tells a workbook from CSV by the content.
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

// Trim also takes off the invisible characters that come along with copied text.
func Trim(text string) string { return strings.TrimFunc(text, IsBlank) }

// IsBlank reports whether a character shows as nothing.
func IsBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200B' || r == '\u2060' || r == '\uFEFF'
}
