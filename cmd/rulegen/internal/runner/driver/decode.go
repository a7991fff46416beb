package driver

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
	"reflect"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/record"
)

// maxDepth bounds the recursion over a type that contains itself.
const maxDepth = 1000

// options returns how the current request wants its input values to be read.
func (s *Session) options() invoke.Options {
	return invoke.Options{IgnoreUnknown: s.request.IgnoreUnknown, FromCells: s.request.Table, Explain: s.request.Explain}
}

// values yields each input value in the JSON text in.
// Arrays of such values at the start of the input are streamed, so that they can be of any size.
func (s *Session) values(in io.Reader) iter.Seq2[Node, *LineError] {
	return func(yield func(Node, *LineError) bool) {
		arrays := arrayReader{in: bufio.NewReaderSize(in, bufferSize), line: 1}
		depth, known := s.listDepth()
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
			if problem != nil || !s.holdsSeveral(n) {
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

// listDepth returns how many opening brackets one input value starts with:
// 0 for a struct, and 2 for a [][]int. known is false if the type does not tell, as for a []any.
func (s *Session) listDepth() (depth int, known bool) {
	if len(s.reader.Params) > 1 {
		return 0, true
	}
	for t := s.reader.Params[0].Type; depth < maxDepth; t = t.Elem() {
		_, decodesItself := reflect.New(t).Interface().(json.Unmarshaler)
		switch t.Kind() {
		case reflect.Slice, reflect.Array:
			if decodesItself { // as json.RawMessage does
				return depth, false
			}
			depth++
		case reflect.Pointer:
		default:
			return depth, depth == 0 || t.Kind() != reflect.Interface && !decodesItself
		}
	}
	return depth, false
}

// holdsSeveral reports whether n is an array of input values, rather than one
// input value. If the rule's only parameter is a list, an array counts as that list wherever it can.
func (s *Session) holdsSeveral(n Node) bool {
	if n.Raw.Kind() != record.Array || s.request.Whole {
		return false
	}
	t := s.reader.Params[0].Type
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if len(s.reader.Params) > 1 || t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
		return true
	}
	for element := range n.Raw.Members() {
		if element.Value.Kind() != record.Array {
			return false
		}
	}
	var problem *record.Error
	_ = guard(func() { _, problem = s.reader.Read(n.Raw, s.options()) }) // a panic comes again when n is answered
	return problem != nil
}

// ServeExpression answers each request by calling instrumented once. That function has the form
// that [Session.ServeRule] describes, and all the rule's parameters have the type any. The input is
// one JSON object. Each parameter gets the value of the key with exactly its name, or else nil.
func (s *Session) ServeExpression(instrumented any) {
	s.serve(func() *LineError {
		object := invoke.Reader{Params: []invoke.Param{{Name: "facts", Type: reflect.TypeFor[map[string]any]()}}}
		in, _ := object.Read(record.JSON("{}"), invoke.Options{}) // cannot fail
		for n, problem := range Records(s.in) {
			if problem == nil {
				var unread *record.Error
				in, unread = object.Read(n.Raw, invoke.Options{})
				problem = n.place(unread)
			}
			if problem != nil {
				s.send(unreadable(problem))
				return nil
			}
		}
		facts := in.Args[0].Elem().Interface().(map[string]any)
		in.Args = nil
		for _, param := range s.reader.Params {
			fact := facts[param.Name]
			in.Args = append(in.Args, reflect.ValueOf(&fact))
		}
		w, function := worker{input: in}, functionOf(instrumented)
		s.evaluate(&w, &function)
		s.send(w.reply)
		return nil
	})
}
