package driver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/record"
)

// A Row is a row of a sheet that is not empty.
type Row struct {
	Line  int
	Cells []cell.Cell
}

// maxElements is the limit on a list index in a heading, as in items[3].price.
const maxElements = 10_000

// A column is a node of the tree that the headings describe. The headings customer.tier and
// customer.age give a column for customer, whose two parts each read a cell.
type column struct {
	key     string       // the parameter's name, field's JSON key, map key or list index
	typ     reflect.Type // without pointers
	nilable bool         // whether the value is nil if all its cells are empty
	cell    int          // the index of the cell in each row, or -1 if the column has parts
	heading string       // the header's text above that cell
	parts   []*column
}

// table reads rows from the input, takes the first as the header, and evaluates the rule on each other row.
// f is the type of the rule's plain function.
func (s *Session) table(f reflect.Type) *LineError {
	var root *column
	var header []string
	for rows := json.NewDecoder(s.in); ; {
		var row Row
		if rows.Decode(&row) != nil {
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
		n, problem := s.nodeOf(root, row)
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
func (s *Session) header(row Row, f reflect.Type) (root *column, problem *LineError) {
	all, named := &column{cell: -1}, false
	for i, cell := range row.Cells {
		if cell.Text == "" {
			continue
		}
		path, unknown := s.resolve(cell.Text, f)
		if unknown != "" {
			problem = cmp.Or(problem, errorAt(row.Line, "unknown column %q: %s", cell.Text, unknown))
			continue
		}
		named = true
		if !all.add(path, i, cell.Text) {
			return all, errorAt(row.Line, "the column %q gives what another has given", cell.Text)
		}
	}
	switch {
	case !named:
		return nil, problem
	case s.request.IgnoreUnknown:
		problem = nil
	case problem != nil:
		problem.Message += "; -ignore-unknown passes over such columns"
	}
	if len(s.params) == 1 {
		return all.parts[0], problem
	}
	return all, problem
}

// resolve returns one column for each step of a heading such as order.items[0].price, starting at a
// parameter of the function type f. If f has one parameter, the heading may omit its name. If a
// step does not exist, unknown is a message that says what could stand there.
func (s *Session) resolve(heading string, f reflect.Type) (path []*column, unknown string) {
	keys := strings.FieldsFunc(heading, func(c rune) bool { return strings.ContainsRune(`.[]"`, c) })
	for i, key := range keys {
		keys[i] = strings.TrimSpace(key)
	}
	if len(s.params) == 1 && len(keys) > 0 {
		only := newColumn(s.params[0], f.In(0))
		isStruct := only.typ.Kind() == reflect.Struct
		if isStruct && record.FindField(record.Fields(only.typ), heading) >= 0 {
			keys = []string{heading} // a JSON key may hold a dot
		}
		path, unknown = s.follow(only.key, f.In(0), keys)
		if unknown == "" && (isStruct || keys[0] != only.key) {
			return path, ""
		}
	}
	for i, name := range s.params {
		if len(keys) > 0 && strings.EqualFold(keys[0], name) && (keys[0] == name || !slices.Contains(s.params, keys[0])) {
			return s.follow(name, f.In(i), keys[1:])
		}
	}
	return nil, cmp.Or(unknown, "the parameters are "+record.ListSome(s.params))
}

// follow returns a column for a value of type t that is named key, and then one for each of keys,
// which are the fields, indexes or map keys that lead down from it. If one of them does not exist,
// unknown is a message that says what could stand there.
func (s *Session) follow(key string, t reflect.Type, keys []string) (path []*column, unknown string) {
	c := newColumn(key, t)
	if len(keys) == 0 {
		return []*column{c}, ""
	}
	next, inner := keys[0], c.typ
	switch kind := c.typ.Kind(); {
	case kind == reflect.Struct && !record.IsScalar(c.typ):
		fields := record.Fields(c.typ)
		i := record.FindField(fields, next)
		if i < 0 {
			return nil, key + " has " + record.ListFields(fields)
		}
		next, inner = cmp.Or(fields[i].Key, fields[i].Name), c.typ.FieldByIndex(fields[i].Index).Type
	case kind == reflect.Slice, kind == reflect.Array:
		index, err := strconv.Atoi(next)
		if err != nil || index < 0 || index >= maxElements {
			return nil, fmt.Sprintf("%s is a list, so an index below %d follows it, as in %[1]s[0]", key, maxElements)
		}
		next, inner = strconv.Itoa(index), c.typ.Elem()
	case kind == reflect.Map:
		inner = c.typ.Elem()
	case kind != reflect.Interface || c.typ.NumMethod() > 0:
		return nil, key + " has no fields, and is the name of its column"
	}
	path, unknown = s.follow(next, inner, keys[1:])
	return append([]*column{c}, path...), unknown
}

func newColumn(key string, t reflect.Type) *column {
	c := &column{key: key, typ: t, cell: -1, nilable: t.Kind() != reflect.Struct}
	for depth := 0; c.typ.Kind() == reflect.Pointer && depth < maxDepth; depth++ {
		c.typ = c.typ.Elem()
	}
	if record.IsNull(c.typ) {
		c.typ = c.typ.Field(0).Type
	}
	return c
}

// add inserts path below c, and makes its last column read the given cell. It reports false if
// another heading already gives that value, a part of it, or a value that contains it.
func (c *column) add(path []*column, cell int, heading string) bool {
	if c.cell >= 0 || len(path) == 0 {
		free := c.cell < 0 && c.parts == nil
		c.cell, c.heading = cell, heading
		return free
	}
	i := slices.IndexFunc(c.parts, func(part *column) bool { return part.key == path[0].key })
	if i < 0 {
		i, c.parts = len(c.parts), append(c.parts, path[0])
	}
	return c.parts[i].add(path[1:], cell, heading)
}

// nodeOf builds the JSON value of a column from the row's cells. An empty cell gives null.
func (s *Session) nodeOf(c *column, row Row) (*Node, *LineError) {
	if c.cell >= len(row.Cells) || c.cell >= 0 && row.Cells[c.cell].Text == "" {
		return nullNode(row.Line), nil
	} else if c.cell >= 0 {
		return readCell(row.Cells[c.cell], c.typ, c.heading, row.Line)
	}
	isList := c.typ != nil && (c.typ.Kind() == reflect.Slice || c.typ.Kind() == reflect.Array)
	isTypedMap := c.typ != nil && c.typ.Kind() == reflect.Map && record.IsScalar(c.typ.Elem())
	var members [][]byte
	for _, part := range c.parts {
		child, problem := s.nodeOf(part, row)
		switch {
		case problem != nil:
			return nil, problem
		case (isList || isTypedMap) && isBlank(child.Raw):
		case isList:
			index, _ := strconv.Atoi(part.key)
			for len(members) <= index {
				members = append(members, []byte("null"))
			}
			members[index] = child.Raw
		default:
			members = append(members, slices.Concat(textNode(part.key, row.Line).Raw, record.JSON(":"), child.Raw))
		}
	}
	if isList {
		return compound('[', members, ']', row.Line), nil
	}
	n := compound('{', members, '}', row.Line)
	if c.nilable && isBlank(n.Raw) && !slices.Contains(s.params, c.key) {
		return nullNode(row.Line), nil
	}
	return n, nil
}

// isBlank reports whether value is null, or an array or object with nothing but null in it at any depth.
func isBlank(value record.JSON) bool {
	for member := range value.Members() {
		if !isBlank(member.Value) {
			return false
		}
	}
	return value.Kind() == record.Null || value.Kind() == record.Array || value.Kind() == record.Object
}

// compound joins the text of members into a JSON array or object.
func compound(opening byte, members [][]byte, closing byte, line int) *Node {
	return &Node{line, slices.Concat([]byte{opening}, bytes.Join(members, []byte(",")), []byte{closing})}
}

func textNode(text string, line int) *Node {
	raw, _ := json.Marshal(text) // cannot fail for a string
	return &Node{line, raw}
}
