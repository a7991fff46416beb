package check

import (
	"bytes"
	"cmp"
	"errors"
	"go/types"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/frontend/table"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/rows"
)

// A sheetReader reads the list of a const from a sheet. Package rows turns each row into JSON, as it
// does for the facts of "rulegen run", and datavalue.go turns that JSON into an expression.
type sheetReader struct {
	*checker
	*sheet.Sheet
	name    string                        // of the file, as messages show it
	row     sheet.Row                     // the row being read
	fields  map[types.Type][]record.Field // the results of [sheetReader.fieldsOf]
	lacking map[string]bool               // the messages about absent columns that have been reported

	list string // the name of the const
	// doubtsHeading is set if the first row of a list of text is not the name of the const.
	// If the second row reads as a heading, the first is a title or a value: "email" above "phone".
	doubtsHeading bool
	// mustHeadCodes is set if the words of that first row do not show it to be a heading, so that only codes below it can.
	mustHeadCodes bool
}

// listFromSheet checks `const Name t from "file"`, and returns the list.
func (c *checker) listFromSheet(decl *syntax.Const, t types.Type) operand {
	if t == nil {
		return invalid
	}
	if ir.KindOf(t) != ir.KindSlice {
		d := c.errorf(decl.Type.Span(), "a sheet gives a list, but %s is %s", decl.Name.Value, c.describeType(t))
		if ir.KindOf(t) == ir.KindMap {
			d.Hintf("read a list of records, and look one up with first([r.value for r in rows if r.key == key])")
		} else {
			d.Hintf("write []%s for a list with a value from each row", c.typeName(t))
		}
		return invalid
	}
	in := c.input(decl.From)
	if in == nil || !c.spellable(decl.Type.Span(), t) {
		return invalid
	}
	list := &ir.List{Node: c.node(decl.From.Range, t)}
	if c.outlining {
		return value(decl.From.Range, list)
	}
	c.tableFile = path.Clean(decl.From.Value)
	r, each := &sheetReader{checker: c, name: in.Name, list: decl.Name.Value, fields: map[types.Type][]record.Field{}, lacking: map[string]bool{}}, ir.Elem(t)
	sheetName := cmp.Or(decl.Sheet, &syntax.StringLit{}).Value
	kind := ir.KindOf(heldType(each))
	hasFields := kind == ir.KindMap || kind == ir.KindStruct && !isNumeric(heldType(each))
	var err error
	if hasFields {
		r.Sheet, err = sheet.OpenRecords(in.Content, sheetName, decl.Name.Value, table.Headings([]*ir.Var{{Name: decl.Name.Value, Type: each}}))
	} else {
		r.Sheet, err = sheet.OpenColumn(bytes.NewReader(in.Content), sheetName)
	}
	if err != nil {
		r.Sheet = &sheet.Sheet{Name: sheetName}
		r.report(err, decl.From.Range)
		return invalid
	}
	if c.info != nil {
		c.info.Sheets[decl.From.Range] = r.Sheet
	}
	r.row = r.Header
	var root *rows.Column
	if hasFields {
		root = r.columnsOf(decl.Name.Value, each)
	} else {
		root = r.onlyColumn(each)
	}
	if root == nil || !r.readRows(list, root, place{typ: each, name: cmp.Or(root.Heading, decl.Name.Value)}, decl.From.Range) {
		return invalid
	}
	return value(decl.From.Range, list)
}

// report reports an error of package sheet: at its row if it has one, and otherwise at named.
func (r *sheetReader) report(err error, named diag.Range) {
	if inRow, ok := errors.AsType[*sheet.Error](err); ok {
		r.row = sheet.Row{Number: inRow.Row}
		r.errorf(r.at(-1), "%s", inRow.Message)
	} else {
		r.errorf(named, "%s %v", r.name, err)
	}
}

// at returns the place of a cell of the current row, by its index, or of the whole row for -1.
func (r *sheetReader) at(index int) diag.Range {
	at := &diag.Cell{Sheet: r.Name, Row: r.row.Number, Column: index + 1}
	if index < 0 {
		return at.Source(r.name, "this row")
	}
	at.Text = r.row.At(index).Text
	if r.row.Number != r.Header.Number {
		at.Header = r.Header.At(index).Text
	}
	return at.Source(r.name, at.Text)
}

// columnsOf reads the header for a list of records or maps of type t. It returns nil after an error.
func (r *sheetReader) columnsOf(name string, t types.Type) *rows.Column {
	root, fault := rows.Header(r.Header.Cells, []rows.Param{{Name: name, Type: r.mirror(t, nil)}})
	own := ir.RecordFields(heldType(t))
	if fault == nil || root != nil && own != nil && own[len(own)-1].EndsOpen {
		return root
	}
	if d := r.errorf(r.at(fault.Cell), "%s", fault.Message); root != nil && own != nil {
		d.Hintf("if it is one of those, correct the heading; to pass over other columns, end the fields of %s with ...", r.typeName(heldType(t)))
	}
	return nil
}

// onlyColumn reads the header for a list of plain values of type t. It returns nil after an error.
func (r *sheetReader) onlyColumn(t types.Type) *rows.Column {
	index := slices.IndexFunc(r.Header.Cells, func(c cell.Cell) bool { return c.Text != "" })
	for i, c := range r.Header.Cells {
		if i > index && c.Text != "" {
			r.errorf(r.at(i), "a list of plain values takes the only column of its sheet, but this is a second one").Hintf("read a list of records, with a field for each column")
			return nil
		}
	}
	column := rows.Only(r.mirror(t, nil), index, r.Header.At(index).Text)
	// Without a heading, the first value would be lost.
	reported := r.diagnostics
	isValue := r.value(column, place{typ: t}).ok()
	r.diagnostics = reported
	kind := ir.KindOf(heldType(t))
	takesAnyText := (kind == ir.KindString || kind == ir.KindInterface || isList(kind)) && ir.EnumValues(heldType(t)) == nil
	if isValue && (!takesAnyText || !strings.ContainsFunc(column.Heading, unicode.IsLetter)) {
		r.lacksHeading(index)
		return nil
	}
	r.doubtsHeading = isValue && !strings.EqualFold(column.Heading, r.list)
	r.mustHeadCodes = r.doubtsHeading && !r.namesList(column.Heading, t)
	return column
}

// namesList reports whether text reads as the heading of the list, whose values have the type t.
func (r *sheetReader) namesList(text string, t types.Type) bool {
	file := strings.TrimSuffix(path.Base(r.tableFile), path.Ext(r.tableFile))
	return sheet.NamesColumn(text, r.list, r.typeName(heldType(t)), file, r.Name)
}

// lacksHeading reports that the header's cell with the given index holds a value, and no heading.
func (r *sheetReader) lacksHeading(index int) {
	r.row = r.Header
	r.errorf(r.at(index), "the first row is the heading, but this looks like a value").
		Hintf("put a row with a heading above it, such as %q; if this is the heading, change it to that", r.list)
}

// readRows adds to list the value that each row gives for the columns below root, converted for the
// place p. It reports whether there was no error. named is where the rules name the file.
func (r *sheetReader) readRows(list *ir.List, root *rows.Column, p place, named diag.Range) bool {
	faults := 0
	var texts []string // the values below a heading that is in doubt
	for row, err := range r.Rows {
		if err != nil {
			r.report(err, named)
			return false
		}
		r.row = row
		if len(list.Elems) == maxListValues {
			r.errorf(r.at(-1), "this list has over %d values", maxListValues)
			return false
		}
		if root.Cell >= 0 && len(list.Elems)+faults == 0 && row.Number > r.Header.Number+1 {
			r.errorf(r.at(root.Cell), "this could be the first value, or the heading below a title").Hintf("delete the title, or the empty rows below the heading")
			return false
		}
		if r.doubtsHeading && len(list.Elems)+faults == 0 && r.namesList(row.At(root.Cell).Text, p.typ) {
			r.errorf(r.at(root.Cell), "this reads as a heading, so the row above it could be a title or a value").
				Hintf("have exactly one row above the values, with the heading %q", r.list)
			return false
		}
		if r.mustHeadCodes {
			texts = append(texts, row.At(root.Cell).Text)
		}
		if x := r.wholeRow(root, p); x.ok() {
			list.Elems = append(list.Elems, x.Expr)
		} else if faults++; faults == maxTableErrors {
			break
		}
	}
	if r.mustHeadCodes && faults == 0 && !sheet.HeadsCodes(root.Heading, texts) {
		r.lacksHeading(root.Cell)
		return false
	}
	return faults == 0
}

// wholeRow is [sheetReader.value], after a check that each cell of the current row has a heading.
func (r *sheetReader) wholeRow(root *rows.Column, p place) operand {
	for i, c := range r.row.Cells {
		if c.Text != "" && r.Header.At(i).Text == "" {
			d := r.errorf(r.at(i), "this cell is in a column that has no header")
			if r.Separator != 0 {
				d.Hintf("put a cell that has a %q in it between double quotes", string(r.Separator))
			}
			return invalid
		}
	}
	return r.value(root, p)
}

// value returns what the current row gives for the columns below root, converted for the place p.
func (r *sheetReader) value(root *rows.Column, p place) operand {
	data, fault := root.AppendJSON(nil, r.row.Cells)
	if fault != nil {
		r.errorf(r.at(fault.Cell), "%s", fault.Message)
		return invalid
	}
	return r.fromJSON(data, root, p)
}
