package runner

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/table"
	"github.com/rulegen/rulegen/ir"
)

// Facts are the input values of a run. They are the rows of a sheet if Name ends as that of a CSV
// file or workbook does, and otherwise JSON.
type Facts struct {
	Name          string // of their file, or ""
	Data          io.Reader
	Sheet         string // of a workbook; if "", the first that has a header
	IgnoreUnknown bool   // skip the fields and columns that the parameters lack
	Typed         bool   // whether a person types the data, and waits for each answer

	whole bool // whether a JSON array is one input value, and not a list of them
}

// Text returns the data as UTF-8 with no byte order mark.
func (f Facts) Text() io.Reader {
	if f.Typed {
		return f.Data // the decoder waits for three bytes, which would hold up a first answer such as "5"
	}
	return transform.NewReader(f.Data, unicode.BOMOverride(transform.Nop))
}

// place adds the file's name to an error about one of its lines. It returns any other error as it is.
func (f Facts) place(err error) error {
	if problem, ok := errors.AsType[*sheet.Error](err); ok {
		err = &driver.LineError{Line: problem.Row, Message: problem.Message}
	}
	if problem, ok := errors.AsType[*driver.LineError](err); ok {
		return errors.New(problem.In(f.Name))
	}
	return err
}

// A CSVForm says how to write CSV so that the program that saved the facts opens it correctly.
type CSVForm struct {
	Separator     rune // zero unless the facts are CSV
	ByteOrderMark bool // set if the facts have one or are a workbook: without it, Excel does not assume UTF-8
}

// A batch is facts in the form that the driver reads: JSON values or, with table, a [driver.Row] for each row.
type batch struct {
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

func (f Facts) open(params []*ir.Var) (batch, error) {
	switch {
	case len(params) == 0:
		return batch{write: func(io.Writer) error { return nil }}, nil
	case !f.isSheet():
		return batch{write: func(w io.Writer) error { _, err := io.Copy(w, f.Text()); return err }}, nil
	}
	in := bufio.NewReader(f.Data)
	start, _ := in.Peek(load.PointerLength) // an error comes again with the next read
	if err := load.CheckNotPointer(start); err != nil {
		return batch{}, fmt.Errorf("%s %w", f.Name, err)
	}
	s, err := table.OpenFacts(in, f.Sheet, params)
	if err != nil {
		return batch{}, fmt.Errorf("%s %w", f.Name, err)
	}
	return batch{true, CSVForm{s.Separator, s.ByteOrderMark || s.Separator == 0}, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		defer out.Flush()
		rows := json.NewEncoder(out)
		_ = rows.Encode(driver.Row{Line: s.Header.Number, Cells: s.Header.Cells}) // the next write would fail too
		for row, err := range s.Rows {
			if err == nil {
				err = rows.Encode(driver.Row{Line: row.Number, Cells: row.Cells})
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}, nil
}
