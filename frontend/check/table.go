package check

import (
	"cmp"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/frontend/table"
	"github.com/rulegen/rulegen/ir"
)

// maxTableErrors is the number of faulty rows after which the rest of a table is not checked.
// A mistake in one row is often repeated in all of them.
const maxTableErrors = 100

// A tableChecker turns the rows of one table into rules.
type tableChecker struct {
	*checker
	*table.Table
	result  types.Type
	tests   []*column
	results []*column
	label   *table.Column
}

// decisionTable checks the rows of a table as rules. For each row it calls add with the checked
// condition, and with the result as an expression that is still to be checked.
func (c *checker) decisionTable(stmt *syntax.Table, result types.Type, add func(*ir.Clause, syntax.Expr)) {
	in := c.input(stmt.File)
	if in == nil || result == nil {
		return
	}
	read, problems := table.Read(in.Name, in.Content, cmp.Or(stmt.Sheet, &syntax.StringLit{}).Value, stmt.Range)
	c.diagnostics = append(c.diagnostics, problems...)
	if read == nil {
		return
	}
	defer c.restoreScope(c.scope)
	c.tableFile = path.Clean(stmt.File.Value)
	c.openScope()

	t := &tableChecker{checker: c, Table: read, result: result}
	if !t.header() {
		return
	}
	columns, errors := c.scope, 0
	reported := map[string]bool{} // a test of a grid is part of many rules, but gets each message once
	for _, row := range t.Rows {
		before := len(c.diagnostics)
		t.row(row, add)
		c.restoreScope(columns)
		if t.IsGrid {
			fresh := slices.DeleteFunc(c.diagnostics[before:], func(d *diag.Diagnostic) bool {
				message := d.Range.Position() + d.Message
				defer func() { reported[message] = true }()
				return reported[message]
			})
			c.diagnostics = c.diagnostics[:before+len(fresh)]
		}
		if c.diagnostics[before:].HasErrors() {
			errors++
		}
		if errors == maxTableErrors {
			return
		}
	}
}

func (t *tableChecker) row(row sheet.Row, add func(*ir.Clause, syntax.Expr)) {
	described := t.Describe(row)
	clause := &ir.Clause{Pos: ir.Pos{File: t.tableFile, Line: row.Number}, Row: &ir.Row{Sheet: described.Sheet, Column: described.Column, Text: described.Text}}
	if t.IsGrid {
		clause.Label = table.CellName(row)
		clause.Row.Side, clause.Row.Top = t.GridFacts()
	}
	if t.label != nil {
		label := row.At(t.label.Index)
		clause.Label = cmp.Or(label.Shown, label.Text)
		if label.Fault == sheet.StruckOut || label.Fault == sheet.MayBeStruckOut {
			t.errorf(t.label.Place(row, ""), "%s", label.Fault)
			return
		}
	}

	var terms []operand
	var sources []string
	for _, column := range t.tests {
		before := len(t.diagnostics)
		e := t.cell(column, row)
		if e != nil {
			terms = append(terms, t.condition(e, "this cell", ""))
			sources = append(sources, besideAnd(e))
		}
		t.explain(column, t.diagnostics[before:])
	}
	if terms == nil {
		sources = []string{"true"}
	}
	clause.When = t.join(described.Source(t.Name, strings.Join(sources, " and ")), syntax.OpAnd, terms...).Expr

	before := len(t.diagnostics)
	then := t.then(row, described)
	if then != nil {
		add(clause, then)
		if clause.Then != nil {
			clause.Then.Base().Text = resultText(then)
		}
	}
	for _, column := range t.results {
		t.explain(column, t.diagnostics[before:])
	}
}

// besideAnd returns the source of e, in parentheses if it needs them as an operand of `and`.
func besideAnd(e syntax.Expr) string {
	binary, _ := e.(*syntax.Binary)
	if _, choice := e.(*syntax.Conditional); choice || binary != nil && binary.Op == syntax.OpOr {
		return "(" + e.Span().Text() + ")"
	}
	return e.Span().Text()
}

// then returns the result of a row: its one result cell, or a record built from the cells of all
// `then field` columns. It returns nil after an error.
func (t *tableChecker) then(row sheet.Row, described *diag.Cell) syntax.Expr {
	whole := described.Source(t.Name, "the result")
	record, ok := &syntax.Record{Range: whole}, true
	for _, column := range t.results {
		before := len(t.diagnostics)
		e := t.cell(column, row)
		switch {
		case t.diagnostics[before:].HasErrors():
			ok = false
		case e == nil && !column.Optional:
			t.errorf(column.Place(row, ""), "this cell under %q is empty, but every row needs a result there", column.Header)
			ok = false
		case column.path == nil && e == nil:
			return &syntax.NilLit{Range: whole}
		case column.path == nil:
			return e
		case e != nil:
			put(record, column.path, e)
		}
	}
	if !ok {
		return nil
	}
	return record
}

// resultText spells the result of a row as a rule would write it, for comments in generated code.
// A record that was put together from several cells has no source text of its own.
func resultText(result syntax.Expr) string {
	switch result := result.(type) {
	case *syntax.NilLit:
		return "nil"
	case *syntax.Record:
		if result.Sources != nil {
			break
		}
		entries := make([]string, len(result.Entries))
		for i, entry := range result.Entries {
			key := entry.Key.Span().Text()
			switch written := entry.Key.(type) {
			case *syntax.Name:
				key = written.Value
			case *syntax.StringLit:
				key = strconv.Quote(written.Value)
			}
			entries[i] = key + ": " + resultText(entry.Value)
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return result.Span().Text()
}

// put adds value to a record literal under a path of keys, and creates the nested records on the way.
func put(record *syntax.Record, path []key, value syntax.Expr) {
	at := value.Span()
	var written syntax.Expr = &syntax.Name{Range: at, Value: path[0].name}
	if path[0].ofMap {
		written = &syntax.StringLit{Range: at, Value: path[0].name}
	}
	if len(path) == 1 {
		record.Entries = append(record.Entries, &syntax.Entry{Range: at, Key: written, Value: value})
		return
	}
	i := slices.IndexFunc(record.Entries, func(entry *syntax.Entry) bool { return keyName(entry.Key) == path[0].name })
	if i < 0 {
		i = len(record.Entries)
		record.Entries = append(record.Entries, &syntax.Entry{Range: at, Key: written, Value: &syntax.Record{Range: record.Range}})
	}
	put(record.Entries[i].Value.(*syntax.Record), path[1:], value)
}

func keyName(key syntax.Expr) string {
	if name, ok := key.(*syntax.Name); ok {
		return name.Value
	}
	return key.(*syntax.StringLit).Value
}

// cell translates and parses a cell. It returns nil for an empty cell, and after an error.
func (t *tableChecker) cell(column *column, row sheet.Row) syntax.Expr {
	meaning, err := column.Translate(row)
	if err != nil {
		t.errorf(column.Place(row, ""), "%v", err)
	}
	if err != nil || meaning.Source == "" {
		return nil
	}
	at := column.Place(row, meaning.Source)
	if meaning.Warning != "" {
		t.diagnostics.Warnf(at, "%s", meaning.Warning)
	}
	for _, text := range meaning.Bare {
		t.refuseCode(column, at, text)
	}
	return t.parse(at)
}

func (t *tableChecker) parse(at diag.Range) syntax.Expr {
	e, problems := syntax.ParseExpr(at.Source)
	if len(problems) == 0 {
		return e
	}
	d := problems[0]
	d.Message = strings.NewReplacer("the end of the file", "nothing", "the end of the expression", "the end of the cell").Replace(d.Message)
	d.Notes = nil
	t.diagnostics = append(t.diagnostics, d)
	return nil
}

// refuseCode reports an error if text, which a cell of column has without quotes, could also be
// code: a field of a variable, as in `o.Country`, or a test against a defined name, as in `in
// Embargoed`.
func (t *tableChecker) refuseCode(column *column, at diag.Range, text string) {
	root, field, _ := strings.Cut(text, ".")
	word, name, _ := strings.Cut(strings.TrimPrefix(text, "not "), " ")
	if l := t.localNamed(root); l != nil && l.typ != nil && wordOf(field) != "" && t.hasMember(l.typ, wordOf(field)) {
		t.errorf(at, "%s could be a fact, or this very text", text).Hintf("for its value write {%s}, and for the text put it in quotes", text)
	} else if column.Role == table.Test && syntax.OpOf(word).IsComparison() && t.isDefined(wordOf(name)) {
		t.errorf(at, "%s could be a test, or this very text", text).Hintf("for the test write $ %s, and for the text put it in quotes", text)
	}
}

// wordOf returns the name that a path starts with.
func wordOf(path string) string {
	word, _, _ := strings.Cut(path, ".")
	return word
}

// explain adds a hint with the column's type to each error in that column that has no hint yet.
func (t *tableChecker) explain(column *column, problems diag.List) {
	for _, d := range problems {
		if d.Hint == "" && d.Severity == diag.Error && (t.IsGrid || d.Range.Column() == column.Index+1) && column.typ != nil && d.Range.Text() != "" {
			d.Hintf("this column takes %s", t.describeType(column.typ))
		}
	}
}

// isDateOfCell reports whether name is the `date` or `time` that translation put around a cell's
// date, as in date("2026-01-31"). Such a name means the built-in, even if a fact has the same name.
func isDateOfCell(name *syntax.Name) bool {
	cell := name.Source.Cell
	return cell != nil && (name.Value == "date" || name.Value == "time") && !strings.Contains(cell.Text, name.Value+"(")
}
