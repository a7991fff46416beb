// Package rows turns the rows of a sheet into JSON values of Go types. It is the one reader of facts
// in sheets, for "rulegen run" and for a const that is read from a sheet.
package rows

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/record"
)

// A Param is one of the values that each row gives.
type Param struct {
	Name string
	Type reflect.Type
}

// A Fault is a problem with one cell of a row.
type Fault struct {
	Cell    int // from 0
	Message string
}

// maxPointers ends the walk through a type such as `type P *P`.
const maxPointers = 1000

// Header builds the tree of columns from the cells of the header row. With one parameter, root is
// the column of that parameter. With more, it has a part for each.
//
// If some headings name nothing and others do, Header returns both the tree of the others and a
// fault for the first unknown heading. After any other fault, root is nil.
func Header(cells []cell.Cell, params []Param) (root *Column, fault *Fault) {
	all := &Column{Cell: -1}
	for i, c := range cells {
		if c.Text == "" {
			continue
		}
		path, unknown := resolve(c.Text, params)
		if unknown != "" {
			fault = cmp.Or(fault, &Fault{i, fmt.Sprintf("unknown column %q: %s", c.Text, unknown)})
			continue
		}
		path[0].nilable = false
		if !all.add(path, i, c.Text) {
			return nil, &Fault{i, fmt.Sprintf("the column %q gives what another has given", c.Text)}
		}
	}
	switch {
	case all.Parts == nil:
		return nil, fault
	case len(params) == 1:
		return all.Parts[0], fault
	}
	return all, fault
}

// Only returns a column that reads a whole value of type t from the cell with the given index.
func Only(t reflect.Type, index int, heading string) *Column {
	c := newColumn(heading, t)
	c.Cell, c.Heading = index, heading
	return c
}

// maxElements is the limit on a list index in a heading, as in items[3].price.
const maxElements = 10_000

// A Column is a node of the tree that the headings describe. The headings customer.tier and
// customer.age give a column for customer, whose two parts each read a cell.
type Column struct {
	Key     string       // the parameter's name, field's JSON key, map key or list index
	Type    reflect.Type // without pointers
	nilable bool         // whether the value is nil if all its cells are empty
	Cell    int          // the index of the cell in each row, or -1 if the column has parts
	Heading string       // the header's text above that cell
	Parts   []*Column

	// These fields save asking Type again for each cell. isString is false for json.Number.
	kind                         reflect.Kind
	isString, isDuration, isTime bool

	quotedKey string // Key as JSON
	takesText bool   // *Type has the method UnmarshalText
	// takesNumbers reports whether that method accepts "1". It is the user's Go, so it is called only if a cell needs it.
	takesNumbers func() bool
	takesJSON    bool // *Type has the method UnmarshalJSON
	omitsEmpty   bool // Type is a map in which an entry whose cells are all empty is an absent key

	isIndex bool // the heading writes Key as a number in brackets
	isList  bool // the parts are the elements of a list
}

// resolve returns one column for each step of a heading such as order.items[0].price, starting at
// one of params. If there is one parameter, the heading may omit its name. If a
// step does not exist, unknown is a message that says what could stand there.
func resolve(heading string, params []Param) (path []*Column, unknown string) {
	steps := stepsOf(heading)
	if len(params) == 1 && len(steps) > 0 {
		only := newColumn(params[0].Name, params[0].Type)
		isStruct := only.Type.Kind() == reflect.Struct
		if isStruct && record.FindField(record.Fields(only.Type), heading) >= 0 {
			steps = []step{{key: heading}} // a JSON key may hold a dot
		}
		path, unknown = follow(step{key: only.Key}, params[0].Type, steps)
		if unknown == "" && (isStruct || steps[0].key != only.Key) {
			return path, ""
		}
	}
	var names []string
	var fields []record.Field // so that a heading names a parameter as it would a field
	for _, param := range params {
		names, fields = append(names, param.Name), append(fields, record.Field{Key: param.Name})
	}
	if len(steps) > 0 {
		if i := findField(fields, steps[0].key); i >= 0 {
			return follow(step{key: names[i]}, params[i].Type, steps[1:])
		}
	}
	return nil, cmp.Or(unknown, "the facts are "+record.ListSome(names))
}

// follow returns a column for the value of type t that first leads to, and then one for each of rest,
// which are the fields, indexes or map keys that lead down from it. If one of them does not exist,
// unknown is a message that says what could stand there.
func follow(first step, t reflect.Type, rest []step) (path []*Column, unknown string) {
	key := first.key
	c := newColumn(key, t)
	c.isIndex = first.isIndex
	if len(rest) == 0 {
		return []*Column{c}, ""
	}
	next, inner := rest[0].key, c.Type
	switch kind := c.Type.Kind(); {
	case kind == reflect.Struct && !record.IsScalar(c.Type):
		fields := record.Fields(c.Type)
		i := findField(fields, next)
		if i < 0 {
			return nil, key + " has " + record.ListFields(fields)
		}
		next, inner = cmp.Or(fields[i].Key, fields[i].Name), c.Type.FieldByIndex(fields[i].Index).Type
	case kind == reflect.Slice, kind == reflect.Array:
		index, err := strconv.Atoi(next)
		if err != nil || index < 0 || index >= maxElements {
			return nil, fmt.Sprintf("%s is a list, so an index below %d follows it, as in %[1]s[0]", key, maxElements)
		}
		next, inner = strconv.Itoa(index), c.Type.Elem()
	case kind == reflect.Map:
		inner = c.Type.Elem()
	case kind != reflect.Interface || c.Type.NumMethod() > 0:
		return nil, key + " has no fields, and is the name of its column"
	}
	path, unknown = follow(step{next, rest[0].isIndex}, inner, rest[1:])
	return append([]*Column{c}, path...), unknown
}

// findField returns the position of the field that a heading names by key, or -1.
func findField(fields []record.Field, key string) int {
	if i := record.FindField(fields, key); i >= 0 {
		return i
	}
	return record.FindField(fields, Joined(key))
}

// Joined removes what separates the words of a heading, so that "Up to" and up_to name the field upTo.
func Joined(heading string) string {
	return strings.Join(strings.FieldsFunc(heading, func(c rune) bool { return unicode.IsSpace(c) || c == '_' || c == '-' }), "")
}

func newColumn(key string, t reflect.Type) *Column {
	c := &Column{Key: key, Type: t, Cell: -1, nilable: t.Kind() != reflect.Struct}
	for depth := 0; c.Type.Kind() == reflect.Pointer && depth < maxPointers; depth++ {
		c.Type = c.Type.Elem()
	}
	if record.IsNull(c.Type) {
		c.Type = c.Type.Field(0).Type
	}
	c.kind = c.Type.Kind()
	c.isString = c.kind == reflect.String && c.Type != reflect.TypeFor[json.Number]()
	c.isDuration, c.isTime = c.Type == reflect.TypeFor[time.Duration](), c.Type == reflect.TypeFor[time.Time]()
	c.quotedKey = string(record.AppendString(nil, key))
	if c.kind == reflect.Map { // for any other value, the entry is nil or an empty list
		value := c.Type.Elem()
		c.omitsEmpty = record.IsScalar(value) || value.Kind() == reflect.Struct && !record.IsNull(value)
	}
	_, c.takesText = reflect.New(c.Type).Interface().(encoding.TextUnmarshaler)
	_, c.takesJSON = reflect.New(c.Type).Interface().(json.Unmarshaler)
	c.takesNumbers = sync.OnceValue(func() bool { return c.acceptsText("1") })
	return c
}

// add inserts path below c, and makes its last column read the given cell. It reports false if
// another heading already gives that value, a part of it, or a value that contains it.
func (c *Column) add(path []*Column, cell int, heading string) bool {
	if c.Cell >= 0 || len(path) == 0 {
		free := c.Cell < 0 && c.Parts == nil
		c.Cell, c.Heading = cell, heading
		return free
	}
	i := slices.IndexFunc(c.Parts, func(part *Column) bool { return part.Key == path[0].Key })
	if i < 0 {
		i, c.Parts = len(c.Parts), append(c.Parts, path[0])
		c.isList = c.kind == reflect.Slice || c.kind == reflect.Array || c.kind == reflect.Interface && areElements(c.Parts)
	}
	return c.Parts[i].add(path[1:], cell, heading)
}

// areElements reports whether the parts of a loose value make it a list, as items[0] and items[1] do.
// Without an element 0, as in sales[2025] and sales[2026], the numbers are the keys of a map.
func areElements(parts []*Column) bool {
	return slices.ContainsFunc(parts, func(part *Column) bool { return part.Key == "0" }) &&
		!slices.ContainsFunc(parts, func(part *Column) bool { return !part.isIndex })
}

// AppendJSON builds the value of c from the cells of a row, and appends it to out. An empty cell gives null.
func (c *Column) AppendJSON(out []byte, cells []cell.Cell) (record.JSON, *Fault) {
	switch {
	case (c.Cell >= 0 || c.nilable && !c.isList) && c.isEmpty(cells):
		return append(out, "null"...), nil
	case c.Cell >= 0:
		out, err := c.appendCell(out, &cells[c.Cell])
		if err != nil {
			return nil, &Fault{c.Cell, c.Heading + ": " + err.Error()}
		}
		return out, nil
	case c.isList:
		return c.appendList(out, cells)
	}
	start := len(out)
	out = append(out, '{')
	for _, part := range c.Parts {
		if c.omitsEmpty && part.isEmpty(cells) {
			continue
		} else if len(out) > start+1 {
			out = append(out, ',')
		}
		out = append(append(out, part.quotedKey...), ':')
		var fault *Fault
		out, fault = part.AppendJSON(out, cells)
		if fault != nil {
			return nil, fault
		}
	}
	return append(out, '}'), nil
}

// appendList is [Column.AppendJSON] for a list whose elements have columns of their own, in any order.
// The list ends at its last element that has a cell.
func (c *Column) appendList(out []byte, cells []cell.Cell) (record.JSON, *Fault) {
	var elements [][]byte
	for _, part := range c.Parts {
		if part.isEmpty(cells) {
			continue
		}
		value, fault := part.AppendJSON(nil, cells)
		if fault != nil {
			return nil, fault
		}
		index, _ := strconv.Atoi(part.Key)
		for len(elements) <= index {
			elements = append(elements, []byte("null"))
		}
		elements[index] = value
	}
	return append(append(append(out, '['), bytes.Join(elements, []byte(","))...), ']'), nil
}

// isEmpty reports whether all the cells that c and its parts read are empty.
func (c *Column) isEmpty(cells []cell.Cell) bool {
	if c.Cell >= 0 {
		return c.Cell >= len(cells) || cells[c.Cell].Text == ""
	}
	return !slices.ContainsFunc(c.Parts, func(part *Column) bool { return !part.isEmpty(cells) })
}
