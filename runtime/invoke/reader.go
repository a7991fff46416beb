package invoke

import (
	"fmt"
	"reflect"

	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/record"
)

// A Reader decodes the arguments of one rule from JSON. Several goroutines may use it at once.
//
//rulegen:partial
type Reader struct {
	Params []Param
	// Needed holds the Go names of the struct fields that the rule could read. The JSON may leave out
	// any other field. If Needed is nil, every field is needed.
	Needed map[string]bool
	// Constants are the Go constants that the JSON may name in place of their values.
	Constants []record.Name
	// Variables are the package-level variables that the JSON may name for a value that it cannot
	// spell, such as a function. The Value of each is a pointer to the variable.
	Variables []record.Name
}

// A Param is a parameter of a rule.
type Param struct {
	Name string
	Type reflect.Type
}

// Options adjust how a [Reader] reads one JSON value.
type Options struct {
	IgnoreUnknown bool // skip the keys that name no parameter or field, which are otherwise errors
	FromCells     bool // the JSON was made from a row of a sheet, so errors call null an empty cell
	RefuseHidden  bool // as in [record.Decoder]
	Explain       bool // mark even the missing fields that the rule cannot read, so that an explanation can show them
}

// Read decodes the arguments for one evaluation. For a rule with one parameter, text is the
// argument itself. For any other rule it is an object with a key for each parameter.
func (r *Reader) Read(text record.JSON, options Options) (in Input, problem *record.Error) {
	problem = r.ReadInto(&in, text, options)
	return in, problem
}

// ReadInto is [Reader.Read], but overwrites the arguments that r has read into *in before, to save allocations.
// Nothing may still refer to them.
func (r *Reader) ReadInto(in *Input, text record.JSON, options Options) *record.Error {
	r.reset(in, options)
	if len(r.Params) == 1 {
		return r.argument(in, 0, text, options)
	}
	problem := r.argumentsByName(in, text, options)
	for i := 0; i < len(in.Args) && problem == nil; i++ {
		switch param := r.Params[i]; {
		case in.Args[i].IsValid():
		case record.IsScalar(param.Type), ZeroIsMissing(param.Type):
			problem = r.argument(in, i, record.JSON("null"), options)
		default:
			problem = errorAt(0, "%s is missing: the facts are %s", param.Name, r.listParams())
		}
	}
	return problem
}

// ZeroIsMissing reports whether rules see the zero value of t as a missing fact, as they do a nil pointer.
// A nil list or map does not count, because rules see it as empty.
func ZeroIsMissing(t reflect.Type) bool {
	return record.Optional(t) && t.Kind() != reflect.Slice && t.Kind() != reflect.Map
}

// ReadByName decodes an object whose keys are parameter names. For a parameter that the object
// leaves out, the element of [Input.Args] is the zero reflect.Value.
func (r *Reader) ReadByName(text record.JSON, options Options) (in Input, problem *record.Error) {
	r.reset(&in, options)
	problem = r.argumentsByName(&in, text, options)
	return in, problem
}

func (r *Reader) argumentsByName(in *Input, text record.JSON, options Options) *record.Error {
	if text.Kind() != record.Object && len(r.Params) == 0 {
		return errorAt(0, "got %s, want {}, since there are no parameters", text.Describe())
	} else if text.Kind() != record.Object {
		return errorAt(0, "got %s, want an object with the keys %s", text.Describe(), r.listParams())
	}
	for member := range text.Members() {
		i := r.findParam(member.Key)
		switch {
		case i < 0 && options.IgnoreUnknown:
			continue
		case i < 0:
			problem := errorAt(member.Offset, "unknown field %q: the facts are %s", member.Key, r.listParams())
			problem.UnknownKey = true
			return problem
		case in.Args[i].IsValid():
			return errorAt(member.Offset, "%s is given twice", r.Params[i].Name)
		}
		if problem := r.argument(in, i, member.Value, options); problem != nil {
			problem.Offset += member.Offset
			return problem
		}
	}
	return nil
}

// reset makes *in an input with no arguments and no missing facts.
func (r *Reader) reset(in *Input, options Options) {
	if n := len(r.Params); in.Missing == nil {
		both := make([]reflect.Value, 2*n)
		*in = Input{both[:n:n], new(missing.Facts), both[n:]}
	}
	clear(in.Args)
	*in.Missing = missing.Facts{Needed: r.Needed, MarkUnneeded: options.Explain}
}

// findParam returns the position of the parameter that key names, or -1. As for the fields of a
// struct, an exact match comes before one in another letter case.
func (r *Reader) findParam(key string) int {
	for i, param := range r.Params {
		if param.Name == key {
			return i
		}
	}
	fields := make([]record.Field, len(r.Params))
	for i, param := range r.Params {
		fields[i].Key = param.Name
	}
	return record.FindField(fields, key)
}

// listParams returns the names of the parameters for an error message.
func (r *Reader) listParams() string {
	if len(r.Params) == 0 {
		return "none"
	}
	names := make([]string, len(r.Params))
	for i, param := range r.Params {
		names[i] = param.Name
	}
	return record.ListSome(names)
}

// argument decodes text as the argument for parameter i, and stores it in in.Args.
func (r *Reader) argument(in *Input, i int, text record.JSON, options Options) *record.Error {
	param := r.Params[i]
	if in.memory[i].IsValid() {
		in.memory[i].Elem().SetZero()
	} else {
		in.memory[i] = reflect.New(param.Type)
	}
	in.Args[i] = in.memory[i]
	if text.Kind() == record.Null && !record.IsScalar(param.Type) && !record.Optional(param.Type) {
		return errorAt(0, "%s needs a value, but is null", param.Name)
	}
	decoder := record.Decoder{Missing: in.Missing, AllFields: true, RefuseHidden: options.RefuseHidden, FromCells: options.FromCells, UnknownKeys: record.RefuseEverywhere}
	if options.IgnoreUnknown {
		decoder.UnknownKeys = record.IgnoreEverywhere
	}
	if r.Constants != nil || r.Variables != nil {
		decoder.Names = r.namesFor
	}
	return decoder.Decode(text, in.Args[i].Elem(), param.Name)
}

// namesFor returns the Go constants and variables that the JSON may name in place of a value of type t.
// Variables are offered only for what JSON cannot spell: a function, an interface with methods, or a pointer to a struct.
func (r *Reader) namesFor(t reflect.Type) (names []record.Name) {
	for _, constant := range r.Constants {
		if reflect.TypeOf(constant.Value) == t {
			names = append(names, constant)
		}
	}
	isObject := t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
	if !isObject && t.Kind() != reflect.Func && (t.Kind() != reflect.Interface || t.NumMethod() == 0) {
		return names
	}
	for _, variable := range r.Variables {
		pointer := reflect.ValueOf(variable.Value)
		for _, v := range []reflect.Value{pointer.Elem(), pointer} {
			if v.Type().AssignableTo(t) && v.Interface() != nil {
				names = append(names, record.Name{Text: variable.Text, Value: v.Interface()})
				break
			}
		}
	}
	return names
}

func errorAt(offset int, format string, args ...any) *record.Error {
	return &record.Error{Message: fmt.Sprintf(format, args...), Offset: offset}
}
