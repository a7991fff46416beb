package runner

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/ir"
)

// Facts are input values: the rows of a CSV file or workbook if the name ends so, and otherwise JSON.
type Facts struct {
	Name          string // of their file, or ""
	Data          io.Reader
	Sheet         string // of a workbook; if "", the first that has a header
	IgnoreUnknown bool   // pass over the fields and columns that the parameters lack
	Typed         bool   // by a person, who waits for each answer

	whole bool // an array is one value
}

// Text returns the data as UTF-8 with no byte order mark.
func (f Facts) Text() io.Reader {
	if f.Typed {
		return f.Data // the decoder waits for three bytes, which would hold up a first answer such as "5"
	}
	return transform.NewReader(f.Data, unicode.BOMOverride(transform.Nop))
}

// place names the file in an error about one of its lines.
func (f Facts) place(err error) error {
	if problem, ok := errors.AsType[*sheet.Error](err); ok {
		err = &driver.LineError{Line: problem.Row, Message: problem.Message}
	}
	if problem, ok := errors.AsType[*driver.LineError](err); ok {
		return errors.New(problem.In(f.Name))
	}
	return err
}

// A batch is facts as the driver takes them.
type batch struct {
	table     bool
	separator rune
	write     func(io.Writer) error
}

// tabbed matches the start of what spreadsheet programs save as "Text" or "Unicode text", and that of no JSON.
var tabbed = regexp.MustCompile(`^[^{\[]*\pL[^{\n]*\t`)

// isSheet goes by the name, and for .txt by the first bytes, which it leaves to be read.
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
	names, anyName := firstNames(params)
	s, err := sheet.Open(f.Data, sheet.Options{Sheet: f.Sheet, IsHeader: func(row sheet.Row) bool {
		return anyName || slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool {
			first := sheet.Trim(cell.Text[:strings.IndexAny(cell.Text+".", ".[")])
			return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, first) || name == cell.Text })
		})
	}})
	if errors.Is(err, sheet.ErrNoHeader) {
		return batch{}, fmt.Errorf("%s %w: one with names such as %s", f.Name, err, strings.Join(names[:min(len(names), 10)], ", "))
	} else if err != nil {
		return batch{}, fmt.Errorf("%s %w", f.Name, err)
	}
	return batch{true, s.Separator, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		defer out.Flush()
		rows := json.NewEncoder(out)
		_ = rows.Encode(rowOf(s.Header, s.Separator)) // the next write would fail too
		for row, err := range s.Rows {
			if err == nil {
				err = rows.Encode(rowOf(row, s.Separator))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// firstNames lists what a heading may start with, for finding the header. With anyName, it may start with anything.
func firstNames(params []*ir.Var) (names []string, anyName bool) {
	seen := map[types.Type]bool{}
	var addFields func(types.Type)
	addFields = func(t types.Type) {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		fields, ok := t.Underlying().(*types.Struct)
		if !ok || seen[t] || ir.IsPlain(t) {
			return
		}
		seen[t] = true
		for i := range fields.NumFields() {
			field := fields.Field(i)
			if key, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ","); key != "" && key != "-" {
				names = append(names, key)
			}
			names = append(names, field.Name())
			if field.Embedded() {
				addFields(field.Type())
			}
		}
	}
	if len(params) == 1 {
		addFields(params[0].Type)
		anyName = ir.KindOf(params[0].Type) == ir.KindMap || types.IsInterface(params[0].Type)
	}
	for _, param := range params {
		names = append(names, param.Name)
	}
	return slices.CompactFunc(names, strings.EqualFold), anyName
}

func rowOf(row sheet.Row, separator rune) driver.Row {
	cells := make([]driver.Cell, len(row.Cells))
	for i, cell := range row.Cells {
		cells[i] = driver.Cell{Text: cell.Text, Shown: cell.Shown}
		switch fault := cell.Fault(); {
		case fault != nil:
			cells[i].Fault = fault.Error()
		case cell.Kind == sheet.Number:
			cells[i].Number = cell.Text
		case cell.Kind == sheet.Text:
			cells[i].Number, cells[i].Doubt = numberIn(cell.Text, separator)
		}
	}
	return driver.Row{Line: row.Number, Cells: cells}
}

var leadingZeros = regexp.MustCompile(`^(-?)0+(\d)`)

// numberIn returns the JSON of the number that text spells, or why that cannot be told.
func numberIn(text string, separator rune) (number, doubt string) {
	number, err := sheet.ReadNumber(text, separator)
	if err != nil && err != sheet.ErrNoNumber {
		return "", err.Error()
	}
	return leadingZeros.ReplaceAllString(number, "$1$2"), ""
}
