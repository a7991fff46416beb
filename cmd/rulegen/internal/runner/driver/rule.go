package driver

import (
	"bytes"
	"encoding/json"
	"reflect"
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
		reply.Line, reply.Incomplete = n.Line, json.RawMessage(n.Raw)
	default:
		reply = s.evaluate(f, args)
		reply.Line = n.Line
	}
	if s.request.Echo {
		reply.Input = input
	}
	s.reply(reply)
}
