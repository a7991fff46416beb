package driver

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/record"
)

// ServeRule answers requests by evaluating a rule or rule set on each input value.
// instrumented is a func(*trace.Recorder, *missing.Facts, *P1, *P2, …) (Result, error), for the parameter
// types P1, P2 and so on. checksMissing says that instrumented fails when it reads a missing fact.
func (s *Session) ServeRule(instrumented any, checksMissing bool) {
	s.instrumented, s.checksMissing = reflect.ValueOf(instrumented), checksMissing
	t := s.instrumented.Type()
	var params []reflect.Type
	for i := 2; i < t.NumIn(); i++ {
		params = append(params, t.In(i).Elem())
	}
	signature := reflect.FuncOf(params, []reflect.Type{t.Out(0), t.Out(1)}, false)
	s.serve(func() *LineError { return s.answerAll(signature) })
}

// answerAll replies to each value of the current request's input. f is the type of the rule's plain function.
// answerAll returns nil unless a problem, such as a bad header, keeps it from reading any value.
func (s *Session) answerAll(f reflect.Type) *LineError {
	s.takes(f.In)
	switch {
	case len(s.reader.Params) == 0:
		s.announce(f, nil)
		in, _ := s.reader.Read(record.JSON("{}"), s.options()) // cannot fail
		s.reply(s.evaluate(in))
	case s.request.Table:
		return s.table(f)
	default:
		s.announce(f, []string{"input"})
		for n, problem := range s.values(f) {
			var text bytes.Buffer
			if problem == nil && s.request.Echo {
				_ = json.Compact(&text, n.Raw) // cannot fail: n.Raw has been parsed
			}
			s.answer(f, n, problem, []string{text.String()})
		}
	}
	return nil
}

// announce sends the reply that names the columns, if the request asks for cells. input holds the names
// of the input's columns, and those of the result come from f, the type of the rule's plain function.
func (s *Session) announce(f reflect.Type, input []string) {
	if s.request.Cells {
		s.reply(Reply{Input: input, Columns: s.columnsOf(f.Out(0))})
	}
}

// answer evaluates the rule on the input value n, and replies. If problem is not nil, the value could not
// be read, and the reply says why. input is the value as cells, for [Request.Echo].
func (s *Session) answer(f reflect.Type, n *Node, problem *LineError, input []string) {
	var in invoke.Input
	if problem == nil {
		var unread *record.Error
		in, unread = s.reader.Read(n.Raw, s.options())
		problem = n.place(unread)
	}
	var reply Reply
	switch {
	case problem != nil:
		reply = unreadable(problem)
	case !s.checksMissing && in.Missing.Any():
		reply.Line, reply.Incomplete = n.Line, json.RawMessage(n.Raw)
	default:
		reply = s.evaluate(in)
		reply.Line = n.Line
	}
	if s.request.Echo {
		reply.Input = input
	}
	s.reply(reply)
}

// unreadable returns the reply for an input value that could not be read.
func unreadable(problem *LineError) Reply {
	return Reply{Answer: Answer{Line: problem.Line, Error: problem.Message}, Unread: problem}
}
