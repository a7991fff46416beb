package driver

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// ServeRule answers the requests on standard input by evaluating a rule or rule set on each input value.
// instrumented is a func(*trace.Recorder, *missing.Facts, *P1, *P2, …) (Result, error), for the parameter
// types P1, P2 and so on, or a [Function] made from one. checksMissing says that instrumented fails when it reads a missing fact.
func (s *Session) ServeRule(instrumented any, checksMissing bool) {
	if checksMissing {
		s.setRule(nil, instrumented)
	} else {
		s.setRule(instrumented, nil)
	}
	s.serve(s.answerAll)
}

// StartRule is [Session.ServeRule] on a goroutine, for a [Client] in the same process. It returns the writer for requests.
// checked fails when it reads a missing fact. unchecked does not, and may be nil; if it is not, it answers
// the input values that lack nothing.
func (s *Session) StartRule(unchecked, checked any, replies io.Writer) io.Writer {
	s.setRule(unchecked, checked)
	in, requests := io.Pipe()
	go s.serveOn(in, replies, s.answerAll)
	return requests
}

// setRule stores the instrumented functions of a rule, one of which may be nil, and takes the types
// of the rule's parameters and result from them.
func (s *Session) setRule(unchecked, checked any) {
	s.unchecked, s.checked = functionOf(unchecked), functionOf(checked)
	given := s.checked.value
	if checked == nil {
		given = s.unchecked.value
	}
	signature := given.Type()
	s.givesDecimal = show.Predeclared(signature.Out(0)) == "decimal"
	s.takes(func(i int) reflect.Type { return signature.In(i + 2).Elem() }) // after the recorder and the facts
	s.columns = columnsOf(signature.Out(0), column{name: "result"}, nil)
}

// answerAll replies to each value of the current request's input. It returns nil unless a problem,
// such as a bad header, keeps it from reading any value.
func (s *Session) answerAll() *LineError {
	switch {
	case len(s.reader.Params) == 0:
		s.announce(nil)
		var w worker
		s.answer(&w, item{node: Node{Raw: record.JSON("{}")}})
		s.send(w.reply)
	case s.request.Table:
		return s.answerRows()
	default:
		s.announce([]string{"input"})
		q := s.newQueue(s.answerJSON)
		defer q.close()
		for n, problem := range s.values(q) {
			q.add(item{n, problem})
		}
	}
	return nil
}

// announce sends the reply that names the columns, if the request asks for cells. input holds the names
// of the input's columns.
func (s *Session) announce(input []string) {
	if !s.request.Cells {
		return
	}
	reply := Reply{Input: input}
	for _, c := range s.columns {
		reply.Columns = append(reply.Columns, c.name)
	}
	s.send(reply)
}

// answerJSON is [Session.answer] for a value of JSON input. For [Request.Echo], the value is one cell.
func (s *Session) answerJSON(w *worker, value item) {
	s.answer(w, value)
	if s.request.Echo {
		var text bytes.Buffer
		_ = json.Compact(&text, value.node.Raw) // leaves text empty for a value that could not be cut out
		w.reply.Input = []string{text.String()}
	}
}

// answer sets w.reply to the outcome of the rule for a JSON value, or to the reason why the value cannot be read.
func (s *Session) answer(w *worker, value item) {
	// The user's Go also runs outside the rule, in methods such as UnmarshalJSON and Error.
	if failure := guard(func() { s.readAndEvaluate(w, value) }); failure != nil {
		w.reply = Reply{}
		w.reply.Line, w.reply.Error, w.reply.Cause = value.node.Line, failure.Error(), failure.Error()
	}
}

// readAndEvaluate is [Session.answer], but lets a panic through.
func (s *Session) readAndEvaluate(w *worker, value item) {
	n, problem := value.node, value.problem
	if !s.concurrent { // the user's Go may have kept a pointer into the last arguments
		w.input = invoke.Input{}
	}
	allKnown, isNamed := false, false
	if problem == nil && s.request.ByName && !s.request.Table {
		n, isNamed = s.namedArgument(w, n)
	}
	if problem == nil && s.request.CheckKnown && !s.request.Table && !isNamed {
		strict := s.options()
		strict.IgnoreUnknown = false
		allKnown = s.reader.ReadInto(&w.input, n.Raw, strict) == nil
	}
	if problem == nil && !allKnown {
		problem = n.place(s.reader.ReadInto(&w.input, n.Raw, s.options()))
	}
	switch {
	case problem != nil:
		w.reply = unreadable(problem)
		return
	case s.unchecked.value.IsValid() && !w.input.Missing.Any():
		s.evaluate(w, &s.unchecked)
	case s.checked.value.IsValid():
		s.evaluate(w, &s.checked)
	default:
		w.reply = Reply{Details: Details{Incomplete: n.Raw}}
	}
	w.reply.Line, w.reply.AllKnown = n.Line, allKnown
}

// namedArgument returns the member of n that has the name of the rule's only parameter. If there is none, it returns n and false.
// A member that is no object and does not fit the parameter is taken for a field, as in {"amount": 5} for `amount Money`.
func (s *Session) namedArgument(w *worker, n Node) (Node, bool) {
	param := []record.Field{{Key: s.reader.Params[0].Name}}
	for key, member := range n.members() {
		if record.FindField(param, key) == 0 && (member.Raw.Kind() == record.Object || s.reader.ReadInto(&w.input, member.Raw, s.options()) == nil) {
			return member, true
		}
	}
	return n, false
}

// unreadable returns the reply for an input value that could not be read.
func unreadable(problem *LineError) Reply {
	return Reply{Answer: Answer{Line: problem.Line, Error: problem.Message}, Details: Details{Unread: problem}}
}
