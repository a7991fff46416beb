package driver

import (
	"bufio"
	"encoding/json"
	"iter"
	"reflect"

	"github.com/rulegen/rulegen/runtime/record"
)

// decode decodes the JSON value n into v, and records in s.facts the fields that n leaves out. path
// is how the rules refer to v, such as the name of a parameter.
func (s *Session) decode(n *Node, v reflect.Value, path string) *LineError {
	decoder := record.Decoder{Missing: s.facts, Names: s.namesFor, AllFields: true, FromCells: s.request.Table, UnknownKeys: record.RefuseEverywhere}
	if s.request.IgnoreUnknown {
		decoder.UnknownKeys = record.IgnoreEverywhere
	}
	if problem := decoder.Decode(n.Raw, v, path); problem != nil {
		return &LineError{Line: n.lineAt(problem.Offset), Message: problem.Message, Unknown: problem.UnknownKey}
	}
	return nil
}

// namesFor returns the Go constants and variables that the input may name in place of a value of type t.
// Variables are offered only for what JSON cannot spell: a function, an interface with methods, or a pointer to a struct.
func (s *Session) namesFor(t reflect.Type) (names []record.Name) {
	for _, constant := range s.constants {
		if reflect.TypeOf(constant.value) == t {
			names = append(names, record.Name{Text: constant.name, Value: constant.value})
		}
	}
	isObject := t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
	if !isObject && t.Kind() != reflect.Func && (t.Kind() != reflect.Interface || t.NumMethod() == 0) {
		return names
	}
	for _, variable := range s.variables {
		pointer := reflect.ValueOf(variable.value)
		for _, v := range []reflect.Value{pointer.Elem(), pointer} {
			if v.Type().AssignableTo(t) && v.Interface() != nil {
				names = append(names, record.Name{Text: variable.name, Value: v.Interface()})
				break
			}
		}
	}
	return names
}

// values yields one input value for each call of a function of type f.
// Arrays of such values at the start of the input are streamed, so that they can be of any size.
func (s *Session) values(f reflect.Type) iter.Seq2[*Node, *LineError] {
	return func(yield func(*Node, *LineError) bool) {
		arrays := arrayReader{bufio.NewReader(s.in), 1}
		depth, known := s.listDepth(f)
		for known && !s.request.Typed && !s.request.Whole && opensArrays(arrays.in, depth+1) {
			for n, problem := range arrays.elements() {
				if !yield(n, problem) {
					return
				}
			}
			if after, _ := arrays.in.Peek(1); string(after) == "," { // lines cut out of an array keep their commas
				arrays.next()
			}
		}
		for n, problem := range recordsFrom(arrays.in, arrays.line) {
			if problem != nil || !s.holdsSeveral(n, f) {
				if !yield(n, problem) {
					return
				}
				continue
			}
			for _, element := range n.members() {
				if !yield(element, nil) {
					return
				}
			}
		}
	}
}

// listDepth returns how many opening brackets one input value for a function of type f starts with:
// 0 for a struct, and 2 for a [][]int. known is false if the type does not tell, as for a []any.
func (s *Session) listDepth(f reflect.Type) (depth int, known bool) {
	if len(s.params) > 1 {
		return 0, true
	}
	for t := f.In(0); depth < maxDepth; t = t.Elem() {
		switch t.Kind() {
		case reflect.Slice, reflect.Array:
			depth++
		case reflect.Pointer:
		default:
			_, decodesItself := reflect.New(t).Interface().(json.Unmarshaler)
			return depth, depth == 0 || t.Kind() != reflect.Interface && !decodesItself
		}
	}
	return depth, false
}

// holdsSeveral reports whether n is an array of input values for a function of type f, rather than one
// input value. If the function's only parameter is a list, an array counts as that list wherever it can.
func (s *Session) holdsSeveral(n *Node, f reflect.Type) bool {
	if n.Raw.Kind() != record.Array || s.request.Whole {
		return false
	}
	t := f.In(0)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if len(s.params) > 1 || t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
		return true
	}
	for element := range n.Raw.Members() {
		if element.Value.Kind() != record.Array {
			return false
		}
	}
	return s.decode(n, reflect.New(t).Elem(), "") != nil
}

// arguments decodes the arguments for a function of type f. With one parameter n is the argument itself,
// and with several it is an object that has a key for each.
func (s *Session) arguments(n *Node, f reflect.Type) ([]reflect.Value, *LineError) {
	if len(s.params) == 1 {
		arg, problem := s.argument(n, f, 0)
		return []reflect.Value{arg}, problem
	}
	args, problem := s.argumentsByName(n, f)
	for i := 0; i < len(args) && problem == nil; i++ {
		switch {
		case args[i].IsValid():
		case record.IsScalar(f.In(i)), zeroIsMissing(f.In(i)):
			args[i], problem = s.argument(nullNode(n.Line), f, i)
		default:
			problem = errorAt(n.Line, "%s is missing: the parameters are %s", s.params[i], record.ListSome(s.params))
		}
	}
	return args, problem
}

// zeroIsMissing reports whether rules see the zero value of t as a missing fact, as they do a nil pointer.
// A nil list or map does not count, because rules see it as empty.
func zeroIsMissing(t reflect.Type) bool {
	return record.Optional(t) && t.Kind() != reflect.Slice && t.Kind() != reflect.Map
}

// argumentsByName decodes an object whose keys are parameter names. An argument that the object
// leaves out is the zero reflect.Value.
func (s *Session) argumentsByName(n *Node, f reflect.Type) ([]reflect.Value, *LineError) {
	if n.Raw.Kind() != record.Object {
		return nil, errorAt(n.Line, "got %s, want an object with the keys %s", n.Raw.Describe(), record.ListSome(s.params))
	}
	params := make([]record.Field, len(s.params))
	for i, name := range s.params {
		params[i].Key = name
	}
	args := make([]reflect.Value, len(params))
	for key, member := range n.members() {
		i := record.FindField(params, key)
		if i < 0 && s.request.IgnoreUnknown {
			continue
		} else if i < 0 {
			return nil, unknownAt(member.Line, "unknown field %q: the parameters are %s", key, record.ListSome(s.params))
		}
		if args[i].IsValid() {
			return nil, errorAt(member.Line, "%s is given twice", s.params[i])
		}
		var problem *LineError
		args[i], problem = s.argument(member, f, i)
		if problem != nil {
			return nil, problem
		}
	}
	return args, nil
}

// argument decodes n as parameter i of a function of type f.
func (s *Session) argument(n *Node, f reflect.Type, i int) (reflect.Value, *LineError) {
	arg := reflect.New(f.In(i)).Elem()
	if n.Raw.Kind() == record.Null && !record.IsScalar(arg.Type()) && !record.Optional(arg.Type()) {
		return arg, errorAt(n.Line, "%s needs a value, but is null", s.params[i])
	}
	return arg, s.decode(n, arg, s.params[i])
}

func nullNode(line int) *Node { return &Node{line, record.JSON("null")} }

// ServeExpression answers each request by calling instrumented once. That function has the form
// that [Session.ServeRule] describes, and all the rule's parameters have the type any. The input is
// one JSON object. Each parameter gets the value of the key with exactly its name, or else nil.
func (s *Session) ServeExpression(instrumented any) {
	s.instrumented = reflect.ValueOf(instrumented)
	s.serve(func() *LineError {
		var facts map[string]any
		for n, problem := range Records(s.in) {
			if problem == nil {
				problem = s.decode(n, reflect.ValueOf(&facts).Elem(), "facts")
			}
			if problem != nil {
				s.reply(unreadable(problem))
				return nil
			}
		}
		var args []reflect.Value
		for _, name := range s.params {
			fact := facts[name]
			args = append(args, reflect.ValueOf(&fact).Elem())
		}
		s.reply(s.evaluate(args))
		return nil
	})
}
