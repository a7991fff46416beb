package driver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"iter"
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/runtime/record"
)

// rule calls a function on each value of the input. It returns what keeps it from reading any.
func (s *Session) rule(function any) *LineError {
	f := reflect.ValueOf(function)
	switch {
	case len(s.params) == 0:
		s.announce(f.Type(), nil)
		s.reply(s.evaluate(f, nil))
	case s.request.Table:
		return s.table(f)
	default:
		s.announce(f.Type(), []string{"input"})
		for n, problem := range s.values(f.Type()) {
			var text bytes.Buffer
			if problem == nil && s.request.Echo {
				_ = json.Compact(&text, n.Raw) // which is valid
			}
			s.answer(f, n, problem, []string{text.String()})
		}
	}
	return nil
}

// announce names the cells of the replies to come.
func (s *Session) announce(f reflect.Type, input []string) {
	if s.request.Cells {
		s.reply(Reply{Input: input, Columns: s.columnsOf(f.Out(0))})
	}
}

// answer replies to one input value, or to the problem that stands in its place.
func (s *Session) answer(f reflect.Value, n *Node, problem *LineError, input []string) {
	var args []reflect.Value
	if problem == nil {
		s.resetFacts()
		args, problem = s.arguments(n, f.Type())
	}
	var reply Reply
	switch {
	case problem != nil:
		reply.Line, reply.Error, reply.Unread = problem.Line, problem.Message, problem
	case s.instrumented.IsValid() && !s.checksMissing && s.facts.Any():
		reply.Line, reply.Incomplete = n.Line, n.Raw
	default:
		reply = s.evaluate(f, args)
		reply.Line = n.Line
	}
	if s.request.Echo {
		reply.Input = input
	}
	s.reply(reply)
}

// values yields the input values for a function, one for each call.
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
		for record, problem := range recordsFrom(arrays.in, arrays.line) {
			values := []*Node{nil}
			if problem == nil {
				values = s.unpack(record, f)
			}
			for _, n := range values {
				if !yield(n, problem) {
					return
				}
			}
		}
	}
}

// listDepth returns how many arrays one input value for a function may start with, if there is a limit.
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
			_, readsItself := reflect.New(t).Interface().(json.Unmarshaler)
			return depth, depth == 0 || t.Kind() != reflect.Interface && !readsItself
		}
	}
	return depth, false
}

// Eval decodes the input into facts, a pointer to a struct, and calls function once.
// fraction is the runtime's exact.Constant.
func (s *Session) Eval(facts, function, fraction any) {
	s.fraction = reflect.ValueOf(fraction)
	for record, problem := range Records(s.in) {
		if problem == nil {
			problem = s.decode(record, reflect.ValueOf(facts), "")
		}
		if problem != nil {
			s.fail(problem)
			return
		}
	}
	s.reply(s.evaluate(reflect.ValueOf(function), nil))
}

// unpack returns the elements of an array of records, or else the record itself.
// Where the one parameter is a list, an array is that list if it can be.
func (s *Session) unpack(record *Node, f reflect.Type) []*Node {
	if record.Kind != Array || s.request.Whole {
		return []*Node{record}
	}
	if len(s.params) > 1 {
		return record.Children
	}
	t := f.In(0)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
		return record.Children
	}
	onlyLists := !slices.ContainsFunc(record.Children, func(n *Node) bool { return n.Kind != Array })
	if onlyLists && s.decode(record, reflect.New(t).Elem(), "") != nil {
		return record.Children
	}
	return []*Node{record}
}

// arguments reads the value itself for one parameter, and an object keyed by name for several.
func (s *Session) arguments(n *Node, f reflect.Type) ([]reflect.Value, *LineError) {
	if len(s.params) == 1 {
		arg, problem := s.argument(n, f, 0)
		return []reflect.Value{arg}, problem
	}
	args, problem := s.argumentsByName(n, f)
	for i := 0; i < len(args) && problem == nil; i++ {
		switch {
		case args[i].IsValid():
		case isSingle(f.In(i)):
			args[i], problem = s.argument(&Node{Kind: Null}, f, i)
		default:
			problem = errorAt(n.Line, "%s is missing: the parameters are %s", s.params[i], listSome(s.params))
		}
	}
	return args, problem
}

// argumentsByName leaves the arguments that n lacks invalid.
func (s *Session) argumentsByName(n *Node, f reflect.Type) ([]reflect.Value, *LineError) {
	if n.Kind != Object {
		return nil, errorAt(n.Line, "got %v, want an object with the keys %s", n, listSome(s.params))
	}
	params := make([]field, len(s.params))
	for i, name := range s.params {
		params[i].name = name
	}
	args := make([]reflect.Value, len(params))
	for _, member := range n.Children {
		i := findField(params, member.Key)
		if i < 0 && s.request.IgnoreUnknown {
			continue
		} else if i < 0 {
			return nil, unknownAt(member.Line, "unknown field %q: the parameters are %s", member.Key, listSome(s.params))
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

func (s *Session) argument(n *Node, f reflect.Type, i int) (reflect.Value, *LineError) {
	arg := reflect.New(f.In(i)).Elem()
	if n.Kind == Null && !isSingle(arg.Type()) && !record.Optional(arg.Type()) {
		return arg, errorAt(n.Line, "%s: got null, want %s", s.params[i], s.wanted(arg))
	}
	return arg, s.decode(n, arg, s.params[i])
}
