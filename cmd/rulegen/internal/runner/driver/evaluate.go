package driver

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/trace"
)

// evaluate calls s.instrumented with pointers to args, which must be addressable. The reply holds
// the result or the error, the rules that fired, and whatever else the current request asks for.
func (s *Session) evaluate(args []reflect.Value) (reply Reply) {
	recorder := &trace.Recorder{Names: s.names, Gaps: s.facts}
	pointers := []reflect.Value{reflect.ValueOf(recorder), reflect.ValueOf(s.facts)}
	for _, arg := range args {
		pointers = append(pointers, arg.Addr())
	}
	result, err := call(s.instrumented, pointers)
	reply.Fired = recorder.Firings
	if s.request.Explain {
		reply.Explain = recorder.Steps(err != nil)
	}
	if err == nil && s.request.Result {
		reply.Result, err = s.encode(result, 0)
	}
	if err != nil {
		reply.Error, reply.Cause = cmp.Or(err.Error(), "failed"), causeOf(err).Error()
		return reply
	}
	reply.Text = s.names.Full(result.Interface())
	if s.request.Cells {
		reply.Cells = s.cellsOf(result)
	}
	return reply
}

// resetFacts replaces s.facts by an empty record, in which decoding the next input value notes the
// fields that it leaves out.
func (s *Session) resetFacts() {
	s.facts = &missing.Facts{Needed: s.needed, MarkUnneeded: s.request.Explain}
}

// call calls a function that returns a value and an error. It turns a panic in the user's Go code into an
// error, so that the remaining input values still run.
func call(f reflect.Value, args []reflect.Value) (result reflect.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in Go code: %v", cause)
		}
	}()
	results := f.Call(args)
	err, _ = results[1].Interface().(error)
	return results[0], err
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
