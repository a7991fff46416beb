package driver

import (
	"cmp"
	"errors"
	"reflect"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/trace"
)

// evaluate calls s.instrumented with the arguments of in. The reply holds
// the result or the error, the rules that fired, and whatever else the current request asks for.
func (s *Session) evaluate(in invoke.Input) (reply Reply) {
	recorder := &trace.Recorder{Names: s.names, Gaps: in.Missing}
	result, err := in.Call(s.instrumented, recorder)
	reply.Fired = recorder.Firings
	if s.request.Explain {
		reply.Explain = recorder.Steps(err != nil)
	}
	if err == nil && s.request.Result {
		reply.Result, err = invoke.AppendJSON(nil, result)
	}
	if err != nil {
		reply.Result = nil
		reply.Error, reply.Cause = cmp.Or(err.Error(), "failed"), causeOf(err).Error()
		return reply
	}
	reply.Text = s.names.Full(result.Interface())
	if s.request.Cells {
		reply.Cells = s.cellsOf(result)
	}
	return reply
}

// causeOf returns the reason for a rule's error, without the positions and labels that the runtime wraps
// around the reason. An edit elsewhere in a file changes those, and `diff` must not report that as a change.
//
// The rules use another copy of the runtime than the driver does. So their errors cannot be tested with
// errors.As, and are recognized by being convertible to the driver's types.
func causeOf(err error) error {
	cause, runtimePath := err, ""
	for ; err != nil; err = errors.Unwrap(err) {
		switch t := reflect.TypeOf(err); {
		case t.ConvertibleTo(reflect.TypeFor[*rulegen.Error]()):
			cause, runtimePath = errors.Unwrap(err), t.Elem().PkgPath()
		case t.ConvertibleTo(reflect.TypeFor[rulegen.Fired]()): // the other rule that held in a `unique` set
			return rulegen.ErrNotUnique
		case t.PkgPath() == runtimePath && runtimePath != "":
			cause = cmp.Or(errors.Unwrap(err), err)
		}
	}
	return cause
}
