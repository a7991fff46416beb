package record

import (
	"reflect"
	"slices"
	"sync"
)

// A Decoder stores JSON in Go values. It reads what encoding/json reads, with these differences:
//
//   - null is never read as zero, and a key that is given twice is an error.
//   - An own record must have each field that is not [Optional], and no other key unless it is declared with `...`.
//   - An integer may be written as 3.0, a duration as "1h30m" or "7d", and a time as [ParseTime] describes.
//   - An `any` holds a long number as a json.Number, so that no digit is lost.
//
// The zero Decoder is what generated code uses. Inside an own record, Missing and AllFields accept no
// more than the zero Decoder does, so that a case tried with "rulegen run" also works in production.
type Decoder struct {
	// Missing, if set, is told which values the JSON leaves out. null is then no error where a value is needed.
	Missing Marker
	// Names, if set, lists the Go constants and variables that a JSON string may name in place of a value of the type.
	Names func(reflect.Type) []Name
	// AllFields lets a key name any field that rules can read, even one that encoding/json ignores.
	AllFields bool
	// RefuseHidden excepts from AllFields the fields tagged `json:"-"`, which Go programs rely on callers not to set.
	RefuseHidden bool
	// FromCells says that the JSON was made from a row of a sheet, so that errors call null an empty cell.
	FromCells bool
	// UnknownKeys says where a key that names no field is an error.
	UnknownKeys UnknownKeys
}

// UnknownKeys is a policy for JSON keys that name no field. An own record declared with `...` always ignores them.
type UnknownKeys int

// The policies for unknown keys.
const (
	RefuseInOwnRecords UnknownKeys = iota // and in the Go structs inside them
	RefuseEverywhere
	IgnoreEverywhere
)

// A Name is a Go constant or variable, and the text by which JSON can refer to it.
type Name struct {
	Text  string
	Value any
}

// A Marker records which values are missing from an input, since Go's numbers and strings cannot show that.
// Each reflect.Value but a map and its key is addressable, and each path is in the syntax of rules.
type Marker interface {
	// Mark records that the input has null, or nothing, for v.
	Mark(v reflect.Value, path string)
	// MarkFields records that the fields of the struct v are missing, except those whose addresses are keys of given.
	// It is not called for a struct that the input gives in full.
	MarkFields(v reflect.Value, path string, given map[any]bool)
	// Path returns the path with which v was marked, or "".
	Path(v reflect.Value) string
	// SetEntry records that m[key] is a copy of original, which may have marks inside.
	SetEntry(m, key, original reflect.Value)
}

// Unmarshal decodes the JSON data into *place. It implements UnmarshalJSON for a struct that rules
// declare with `type T { … }`. It replaces all of *place, or nothing if there is an error.
// constants are the Go constants that the JSON may name.
func Unmarshal[T any](data []byte, place *T, constants ...Name) error {
	var decoder Decoder
	if constants != nil {
		decoder.Names = func(t reflect.Type) []Name {
			return slices.DeleteFunc(slices.Clone(constants), func(c Name) bool { return reflect.TypeOf(c.Value) != t })
		}
	}
	text, err := Parse(data)
	if err != nil {
		return err
	}
	old, v := *place, reflect.ValueOf(place).Elem()
	v.SetZero()
	if problem := decoder.Decode(text, v, v.Type().Name()); problem != nil {
		*place = old
		return problem
	}
	return nil
}

// Decode stores text in v, which must be addressable and hold its zero value. name is what errors call v.
// Several goroutines may decode at once, unless they share a Marker.
func (d Decoder) Decode(text JSON, v reflect.Value, name string) *Error {
	r := readers.Get().(*reader)
	*r = reader{Decoder: d, cursor: cursor{data: text}, root: name, steps: r.steps[:0], given: r.given[:0]}
	problem := r.value(planFor(v.Type()), v)
	r.Decoder, r.data = Decoder{}, nil
	readers.Put(r)
	return problem
}

// readers lets one call of Decode reuse the stacks that an earlier call allocated.
var readers = sync.Pool{New: func() any { return new(reader) }}

// A reader is the state of one call of Decode. Its methods decode the value at the cursor, and move past it.
type reader struct {
	Decoder
	cursor
	root       string // the name of the whole value
	steps      []step // the path from the whole value to the current one
	given      []bool // for each field of each struct that is being decoded, whether its key has been seen
	ownRecords int    // how many own records surround the current value
	marks      int    // how many times Missing has been told of a missing value
}

func (r *reader) value(p *plan, v reflect.Value) *Error {
	kind := r.kind()
	if kind == Null {
		return r.null(p, v)
	}
	if kind == String && r.Names != nil && r.named(v) {
		return nil
	}
	switch s := p.strategy; {
	case s == asPointer:
		v.Set(reflect.New(v.Type().Elem()))
		return r.value(p.elem, v.Elem())
	case s == asNullable && kind != Object:
		v.Field(1).SetBool(true)
		return r.value(p.fieldPlans[0], v.Field(0))
	case s == asLoose:
		held, problem := r.loose()
		if problem == nil {
			v.Set(reflect.ValueOf(held))
		}
		return problem
	case kind == Object && s == asOwnRecord:
		r.ownRecords++
		problem := r.structure(p, v)
		r.ownRecords--
		return problem
	case kind == Object && (s == asStruct || s == asNullable):
		return r.structure(p, v)
	case kind == Object && s == asMap:
		return r.entries(p, v)
	case kind == Array && s == asList:
		return r.list(p, v)
	}
	return r.leaf(p, v)
}

// part decodes the JSON value at the cursor into v, which is a field, an element or a map value.
// next leads to v from its container, for the paths in errors, and p is the plan for v's type.
// quoted says that the JSON may be inside a string, as for a field tagged ",string".
func (r *reader) part(next step, p *plan, v reflect.Value, quoted bool) (problem *Error) {
	r.steps = append(r.steps, next)
	if quoted && r.kind() == String {
		problem = r.inQuotes(p, v)
	} else {
		problem = r.value(p, v)
	}
	r.steps = r.steps[:len(r.steps)-1]
	return problem
}

// inQuotes decodes the JSON that is inside a string, as in "12". A string that holds no JSON is decoded as it stands.
func (r *reader) inQuotes(p *plan, v reflect.Value) *Error {
	after := r.cursor
	inner, err := Parse(after.skip().unquoted())
	if err != nil {
		return r.value(p, v)
	}
	start := r.offset
	r.cursor = cursor{data: inner}
	problem := r.value(p, v)
	r.cursor = after
	if problem != nil {
		problem.Offset = start
	}
	return problem
}

// named sets v to the constant or variable that the string at the cursor names, and reports whether there is one.
func (r *reader) named(v reflect.Value) bool {
	if v.Kind() == reflect.String {
		return false // "Gold" is the text Gold, even if there is a constant Gold = "gold"
	}
	for _, name := range r.Names(v.Type()) {
		if after := r.cursor; string(after.skip().unquoted()) == name.Text {
			r.cursor = after
			v.Set(reflect.ValueOf(name.Value))
			return true
		}
	}
	return false
}

func (r *reader) null(p *plan, v reflect.Value) *Error {
	start := r.offset
	switch {
	case p.strategy == byUnmarshalJSON && !p.scalar && (p.optional || r.ownRecords == 0):
		// The type may have its own meaning for null. By convention most ignore it, which must not pass for zero.
		problem := r.leaf(p, v)
		if problem == nil && !p.optional && v.IsZero() {
			r.markMissing(v, r.path())
		}
		return problem
	case p.optional:
	case p.strategy == asOwnRecord || !r.markMissing(v, r.path()):
		if r.FromCells {
			return r.errorAt(start, "%s needs a value, but is empty", r.path())
		}
		return r.errorAt(start, "%s needs a value, but is null", r.path())
	}
	r.skip()
	return nil
}

// markMissing tells r.Missing that the input has no value for v, which is at path. It returns false
// instead if a missing value is an error here: r.Missing is nil, or v is inside a struct that rules
// declare.
func (r *reader) markMissing(v reflect.Value, path string) bool {
	if r.Missing == nil || r.ownRecords > 0 {
		return false
	}
	r.marks++
	r.Missing.Mark(v, path)
	return true
}

func (r *reader) structure(p *plan, v reflect.Value) *Error {
	start, marks, base, count := r.offset, r.marks, len(r.given), 0
	r.given = append(r.given, make([]bool, len(p.fields))...)
	for expected := 0; r.nextMember(); {
		// Keys mostly come in the order of the fields, which spares reading the key and looking it up.
		i, key := expected, []byte(nil)
		if i >= len(p.fields) || !r.skipKey(p.quotedKeys[i]) {
			key = r.key().unquoted()
			i = r.findField(p, key)
		}
		if i < 0 && r.refusesUnknown(p) {
			problem := r.errorAt(r.offset, "unknown field %q: %s has %s", key, r.path(), ListFields(r.usable(p.fields)))
			problem.UnknownKey = true
			return problem
		} else if i < 0 {
			r.skip()
			continue
		}
		field := &p.fields[i]
		next := step{kind: toField, name: field.Name}
		if next.name == "" {
			next.name = field.Key
		}
		if r.given[base+i] {
			return r.errorAt(r.offset, "%s is given twice", r.path(next))
		}
		r.given[base+i] = true
		count, expected = count+1, i+1
		place, _ := field.In(v, true)
		if problem := r.part(next, p.fieldPlans[i], place, field.Quoted); problem != nil {
			return problem
		}
	}
	given := r.given[base:]
	r.given = r.given[:base]
	if count == len(p.fields) && count == v.NumField() && r.marks == marks {
		return nil
	}
	return r.absentFields(p, v, given, start)
}

// findField returns the position in p.fields of the field that key names, or -1.
func (r *reader) findField(p *plan, key []byte) int {
	if i, known := p.byKey[string(key)]; known {
		return i
	}
	if r.readsAllFields() {
		if i := FindField(p.fields, string(key)); i >= 0 && r.canName(p.fields[i]) {
			return i
		}
		return -1
	}
	return findPublicField(p.fields, string(key))
}

func (r *reader) readsAllFields() bool { return r.AllFields && r.ownRecords == 0 }

// canName reports whether a JSON key can name f here.
func (r *reader) canName(f Field) bool {
	if r.readsAllFields() {
		return !f.hidden || !r.RefuseHidden
	}
	return !f.Private && f.Key != ""
}

// usable returns a copy of fields with only those that a JSON key can name here.
func (r *reader) usable(fields []Field) []Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return !r.canName(f) })
}

func (r *reader) refusesUnknown(p *plan) bool {
	return !p.open && (r.UnknownKeys == RefuseEverywhere || r.UnknownKeys == RefuseInOwnRecords && r.ownRecords > 0)
}

// absentFields handles the fields of the struct v that its JSON object left out. given[i] says
// whether the object had p.fields[i], and start is the object's offset, for errors. In a struct
// that rules declare, an absent required field is an error. In a Go struct, absent fields stay
// zero, and r.Missing, if set, is told.
func (r *reader) absentFields(p *plan, v reflect.Value, given []bool, start int) *Error {
	if p.strategy == asOwnRecord {
		for i, field := range p.fields {
			if !given[i] && !p.fieldPlans[i].optional {
				return r.errorAt(start, "%s needs a value, but is missing", r.path(step{kind: toField, name: field.Name}))
			}
		}
	} else if r.Missing != nil {
		addresses := map[any]bool{}
		for i := range p.fields {
			if given[i] {
				place, _ := p.fields[i].In(v, false)
				addresses[place.Addr().Interface()] = true
			}
		}
		r.marks++
		r.Missing.MarkFields(v, r.path(), addresses)
	}
	return nil
}

// entries decodes an object into the map v. A value that is marked as missing becomes an absent key.
func (r *reader) entries(p *plan, v reflect.Value) *Error {
	t := v.Type()
	v.Set(reflect.MakeMap(t))
	for r.nextMember() {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		keyStart := r.cursor
		next := step{kind: toEntry, name: r.key().Text()}
		valueStart := r.cursor
		r.cursor = keyStart
		isNumber := p.key.strategy != byUnmarshalText && p.key.strategy != asLoose && key.Kind() != reflect.String && next.name != "null"
		if problem := r.part(step{kind: toKey}, p.key, key, isNumber); problem != nil {
			return problem
		}
		r.cursor = valueStart
		if v.MapIndex(key).IsValid() {
			return r.errorAt(r.offset, "%s is given twice", r.path(next))
		}
		marks := r.marks
		if problem := r.part(next, p.elem, value, false); problem != nil {
			return problem
		}
		if r.marks > marks && p.elem.scalar {
			continue
		} else if r.marks > marks {
			r.Missing.SetEntry(v, key, value)
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

// list decodes a JSON array into the slice or array v.
func (r *reader) list(p *plan, v reflect.Value) *Error {
	start, marks, count := r.cursor, r.marks, 0
	if v.Kind() == reflect.Slice && r.Missing != nil && !p.elem.optional {
		// A Marker knows values by their addresses, so the slice must not move as it grows.
		v.Set(reflect.MakeSlice(v.Type(), 0, countMembers(start)))
	} else if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	for ; r.nextMember(); count++ {
		if v.Kind() == reflect.Slice {
			v.Grow(1)
			v.SetLen(count + 1)
		} else if count == v.Len() {
			return r.errorAt(start.offset, "%s must have a length of at most %d, not %d", r.path(), v.Len(), countMembers(start))
		}
		if problem := r.part(step{kind: toElement, index: count}, p.elem, v.Index(count), false); problem != nil {
			return problem
		}
	}
	for i := count; i < v.Len() && !p.elem.optional; i++ {
		if !r.markMissing(v.Index(i), r.path(step{kind: toElement, index: i})) {
			return r.errorAt(start.offset, "%s must have a length of %d, not %d", r.path(), v.Len(), count)
		}
	}
	// An array of scalars is a scalar itself, and so is missing as a whole if any element is.
	for i := 0; p.scalar && r.marks > marks && i < v.Len(); i++ {
		if path := r.Missing.Path(v.Index(i)); path != "" {
			r.Missing.Mark(v, path)
			break
		}
	}
	return nil
}

// countMembers returns the length of the JSON array that starts at c.
func countMembers(c cursor) (count int) {
	for ; c.nextMember(); count++ {
		c.skip()
	}
	return count
}

// loose returns the value at the cursor as an `any` holds it: as from encoding/json, except for long numbers.
func (r *reader) loose() (any, *Error) {
	switch r.kind() {
	case Array:
		list := []any{}
		for r.nextMember() {
			element, problem := r.loosePart(step{kind: toElement, index: len(list)})
			if problem != nil {
				return nil, problem
			}
			list = append(list, element)
		}
		return list, nil
	case Object:
		entries := map[string]any{}
		for r.nextMember() {
			next := step{kind: toEntry, name: r.key().Text()}
			if _, twice := entries[next.name]; twice {
				return nil, r.errorAt(r.offset, "%s is given twice", r.path(next))
			}
			value, problem := r.loosePart(next)
			if problem != nil {
				return nil, problem
			}
			entries[next.name] = value
		}
		return entries, nil
	}
	return looseLiteral(r.skip()), nil
}

func (r *reader) loosePart(next step) (any, *Error) {
	r.steps = append(r.steps, next)
	value, problem := r.loose()
	r.steps = r.steps[:len(r.steps)-1]
	return value, problem
}
