package batch

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/sheet"
)

// Facts are the input values of a run. They are the rows of a sheet if Name ends as that of a CSV
// file or workbook does, and otherwise JSON.
type Facts struct {
	Name          string // of their file, or ""
	Data          io.Reader
	Sheet         string // of a workbook; if "", the first that has a header
	IgnoreUnknown bool   // skip the fields and columns that the parameters lack
	IgnoreOption  string // what the user would use to set IgnoreUnknown, for the error about an unknown column
	ByName        bool   // see [driver.Request.ByName]
	Typed         bool   // whether a person types the data, and waits for each answer
	Whole         bool   // whether a JSON array is one input value, and not a list of them
}

// DefineFlags adds the flags that set the fields of f.
func (f *Facts) DefineFlags(flags *flag.FlagSet) {
	f.IgnoreOption = "-ignore-unknown"
	flags.BoolVar(&f.IgnoreUnknown, "ignore-unknown", false, "skip the fields and columns that the rules do not know")
	flags.StringVar(&f.Sheet, "sheet", "", "the `name` of the workbook's sheet that has the facts")
}

// Text returns the data as UTF-8 with no byte order mark.
func (f Facts) Text() io.Reader { return sheet.Text(f.Data) }

// Place adds the file's name to an error about one of its lines. It returns any other error as it is.
func (f Facts) Place(err error) error {
	var inRow *sheet.Error
	var inLine *driver.LineError
	if errors.As(err, &inRow) {
		err = &driver.LineError{Line: inRow.Row, Message: inRow.Message}
	}
	if !errors.As(err, &inLine) {
		return err
	} else if inLine.Unknown && f.isSheet() && f.IgnoreOption != "" {
		return fmt.Errorf("%s; %s passes over such columns", inLine.In(f.Name), f.IgnoreOption)
	}
	return errors.New(inLine.In(f.Name))
}

// A CSVForm says how to write CSV so that the program that saved the facts opens it correctly.
type CSVForm struct {
	Separator     rune // zero unless the facts are CSV
	ByteOrderMark bool // set if the facts have one or are a workbook: without it, Excel does not assume UTF-8
}

// An input is facts in the form that the driver reads: JSON values or, with table, a [driver.Row] for each row.
type input struct {
	table bool
	form  CSVForm
	write func(io.Writer) error
}

// tabbed matches the start of a tab-separated file, which spreadsheet programs save as "Text" or
// "Unicode text". It never matches the start of JSON.
var tabbed = regexp.MustCompile(`^[^{\[]*\pL[^{\n]*\t`)

// isSheet reports whether the facts are a CSV file or a workbook. The file's extension decides,
// except that for .txt it peeks at the first bytes.
func (f *Facts) isSheet() bool {
	extension := strings.ToLower(filepath.Ext(f.Name))
	if extension != ".txt" {
		return slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}, extension)
	}
	in := bufio.NewReader(f.Data)
	f.Data = in
	start, _ := in.Peek(in.Size()) // an error comes again with the next read
	return tabbed.Match(start)
}

// open prepares f as the input of the rule that d describes. For a sheet, it reads up to the header.
func (f Facts) open(d *Description) (input, error) {
	switch {
	case d.Params == 0:
		return input{write: func(io.Writer) error { return nil }}, nil
	case !f.isSheet():
		return input{write: func(w io.Writer) error { return f.writeJSON(w, d.Headings) }}, nil
	}
	in := bufio.NewReader(f.Data)
	start, _ := in.Peek(sheet.PointerLength) // an error comes again with the next read
	if err := sheet.CheckNotPointer(start); err != nil {
		return input{}, fmt.Errorf("%s %w", f.Name, err)
	}
	s, err := sheet.OpenFacts(in, sheet.Options{Sheet: f.Sheet, ReuseCells: true}, d.Headings)
	if err != nil {
		return input{}, fmt.Errorf("%s %w", f.Name, err)
	}
	return input{true, CSVForm{s.Separator, s.ByteOrderMark || s.Separator == 0}, func(w io.Writer) error { return writeRows(w, s) }}, nil
}

// bufferSize is how many bytes of input or output are gathered for one write.
const bufferSize = 64 << 10

// writeJSON copies the facts to w. It refuses CSV, such as that from a pipe, at its header, since every row would fail as JSON.
func (f Facts) writeJSON(w io.Writer, headings sheet.Headings) error {
	in := bufio.NewReaderSize(f.Text(), bufferSize)
	if _, err := in.Peek(1); err == io.EOF {
		return nil
	} else if err != nil {
		return err
	}
	start, _ := in.Peek(in.Buffered()) // more might be long in coming
	if line, _, _ := bytes.Cut(start, []byte("\n")); !f.Typed && isHeader(line, headings) {
		return &driver.LineError{Line: 1, Message: "this looks like the header of CSV, which is read only from a file whose name ends in .csv or .tsv"}
	}
	_, err := in.WriteTo(w)
	return err
}

var startsWithWord = regexp.MustCompile(`^"?\pL`)

// isHeader reports whether line is not JSON, but a header of CSV with several columns.
func isHeader(line []byte, headings sheet.Headings) bool {
	if !startsWithWord.Match(line) || json.Valid(line) {
		return false
	}
	s, err := sheet.OpenFacts(bytes.NewReader(line), sheet.Options{}, headings)
	return err == nil && len(s.Header.Cells) > 1
}

// writeRows writes the header and the rows of s to w, in the form that the driver reads.
func writeRows(w io.Writer, s *sheet.Sheet) error {
	out := bufio.NewWriterSize(w, bufferSize)
	defer out.Flush()
	write := func(row sheet.Row) error {
		_, err := out.Write(driver.AppendRow(out.AvailableBuffer(), driver.Row{Line: row.Number, Cells: row.Cells}))
		return err
	}
	_ = write(s.Header) // the next write would fail too
	for row, err := range s.Rows {
		if err == nil {
			err = write(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
