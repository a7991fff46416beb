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
	isScalarMap  bool // Type is a map whose values are scalars
}

// resolve returns one column for each step of a heading such as order.items[0].price, starting at
// one of params. If there is one parameter, the heading may omit its name. If a
// step does not exist, unknown is a message that says what could stand there.
func resolve(heading string, params []Param) (path []*Column, unknown string) {
	keys := strings.FieldsFunc(heading, func(c rune) bool { return strings.ContainsRune(`.[]"`, c) })
	for i, key := range keys {
		keys[i] = strings.TrimSpace(key)
	}
	if len(params) == 1 && len(keys) > 0 {
		only := newColumn(params[0].Name, params[0].Type)
		isStruct := only.Type.Kind() == reflect.Struct
		if isStruct && record.FindField(record.Fields(only.Type), heading) >= 0 {
			keys = []string{heading} // a JSON key may hold a dot
		}
		path, unknown = follow(only.Key, params[0].Type, keys)
		if unknown == "" && (isStruct || keys[0] != only.Key) {
			return path, ""
		}
	}
	var names []string
	for _, param := range params {
		names = append(names, param.Name)
	}
	for i, name := range names {
		if len(keys) > 0 && strings.EqualFold(keys[0], name) && (keys[0] == name || !slices.Contains(names, keys[0])) {
			return follow(name, params[i].Type, keys[1:])
		}
	}
	return nil, cmp.Or(unknown, "the facts are "+record.ListSome(names))
}

// follow returns a column for a value of type t that is named key, and then one for each of keys,
// which are the fields, indexes or map keys that lead down from it. If one of them does not exist,
// unknown is a message that says what could stand there.
func follow(key string, t reflect.Type, keys []string) (path []*Column, unknown string) {
	c := newColumn(key, t)
	if len(keys) == 0 {
		return []*Column{c}, ""
	}
	next, inner := keys[0], c.Type
	switch kind := c.Type.Kind(); {
	case kind == reflect.Struct && !record.IsScalar(c.Type):
		fields := record.Fields(c.Type)
		i := record.FindField(fields, next)
		if i < 0 {
			i = record.FindField(fields, Joined(next))
		}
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
	path, unknown = follow(next, inner, keys[1:])
	return append([]*Column{c}, path...), unknown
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
	c.isScalarMap = c.Type.Kind() == reflect.Map && record.IsScalar(c.Type.Elem())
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
	}
	return c.Parts[i].add(path[1:], cell, heading)
}

// AppendJSON builds the value of c from the cells of a row, and appends it to out. An empty cell gives null.
func (c *Column) AppendJSON(out []byte, cells []cell.Cell) (record.JSON, *Fault) {
	switch {
	case c.Cell >= len(cells) || c.Cell >= 0 && cells[c.Cell].Text == "":
		return append(out, "null"...), nil
	case c.Cell >= 0:
		out, err := c.appendCell(out, &cells[c.Cell])
		if err != nil {
			return nil, &Fault{c.Cell, c.Heading + ": " + err.Error()}
		}
		return out, nil
	case c.kind == reflect.Slice, c.kind == reflect.Array:
		return c.appendList(out, cells)
	}
	start := len(out)
	out = append(out, '{')
	for _, part := range c.Parts {
		member := len(out)
		if member > start+1 {
			out = append(out, ',')
		}
		out = append(append(out, part.quotedKey...), ':')
		value := len(out)
		var fault *Fault
		out, fault = part.AppendJSON(out, cells)
		if fault != nil {
			return nil, fault
		} else if c.isScalarMap && isBlank(out[value:]) {
			out = out[:member]
		}
	}
	out = append(out, '}')
	if c.nilable && isBlank(out[start:]) {
		return append(out[:start], "null"...), nil
	}
	return out, nil
}

// appendList is [Column.AppendJSON] for a list whose elements have columns of their own, in any order.
// The list ends at its last element that is not blank.
func (c *Column) appendList(out []byte, cells []cell.Cell) (record.JSON, *Fault) {
	var elements [][]byte
	for _, part := range c.Parts {
		value, fault := part.AppendJSON(nil, cells)
		if fault != nil {
			return nil, fault
		} else if isBlank(value) {
			continue
		}
		index, _ := strconv.Atoi(part.Key)
		for len(elements) <= index {
			elements = append(elements, []byte("null"))
		}
		elements[index] = value
	}
	return append(append(append(out, '['), bytes.Join(elements, []byte(","))...), ']'), nil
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
