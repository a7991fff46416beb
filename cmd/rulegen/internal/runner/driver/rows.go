package driver

import (
	"encoding/json"
	"reflect"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/rows"
)

// A Row is a row of a sheet that is not empty.
type Row struct {
	Line  int
	Cells []cell.Cell
}

// table reads rows from the input, takes the first as the header, and evaluates the rule on each other row.
// f is the type of the rule's plain function.
func (s *Session) table(f reflect.Type) *LineError {
	var root *rows.Column
	var header []string
	for input := json.NewDecoder(s.in); ; {
		var row Row
		if input.Decode(&row) != nil {
			return nil
		}
		texts := make([]string, max(len(row.Cells), len(header)))
		for i, cell := range row.Cells {
			texts[i] = cell.Text
			if cell.Shown != "" && cell.HasLeadingZero() {
				texts[i] = cell.Shown
			}
		}
		if root == nil {
			var problem *LineError
			root, problem = s.header(row, f)
			if problem != nil {
				return problem
			}
			header = texts
			s.announce(f, header)
			continue
		}
		n, problem := nodeOf(root, row)
		for i, text := range texts {
			// A cell with no heading often means that an unquoted separator has shifted the row.
			if text != "" && (i >= len(header) || header[i] == "" && !s.request.IgnoreUnknown) {
				problem = unknownAt(row.Line, "%q is in a column that has no header", text)
				break
			}
		}
		s.answer(f, n, problem, texts[:len(header)])
	}
}

// header builds the tree of columns from the header row, for the parameters of the function type f.
func (s *Session) header(row Row, f reflect.Type) (*rows.Column, *LineError) {
	var params []rows.Param
	for _, param := range s.reader.Params {
		params = append(params, rows.Param(param))
	}
	root, fault := rows.Header(row.Cells, params)
	switch {
	case fault == nil, root != nil && s.request.IgnoreUnknown:
		return root, nil
	case root != nil:
		fault.Message += "; -ignore-unknown passes over such columns"
	}
	return nil, errorAt(row.Line, "%s", fault.Message)
}

// nodeOf returns the input value that a row gives for the columns below root.
func nodeOf(root *rows.Column, row Row) (*Node, *LineError) {
	value, fault := root.JSON(row.Cells)
	if fault != nil {
		return nil, errorAt(row.Line, "%s", fault.Message)
	}
	return newNode(value, row.Line)
}
