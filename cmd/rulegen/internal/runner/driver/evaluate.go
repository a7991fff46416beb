package driver

import (
	"cmp"
	"errors"
	"reflect"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A worker holds the reply to one input value, and the memory that is reused for the next. One goroutine uses it at a time.
type worker struct {
	reply    Reply
	recorder trace.Recorder
	result   []byte // the memory of reply.Result
	cells    []Part // the memory of reply.Cells

	// For the rows of a sheet:
	row     Row
	rowJSON []byte
	echo    []string // the memory of reply.Input
}

// evaluate calls instrumented with the arguments of in. It sets w.reply to the result or the error,
// the rules that fired, and whatever else the current request asks for.
func (s *Session) evaluate(w *worker, instrumented reflect.Value, in invoke.Input) {
	w.recorder = trace.Recorder{Names: s.names, Gaps: in.Missing, Firings: w.recorder.Firings[:0]}
	result, err := in.Call(instrumented, &w.recorder)
	w.reply = Reply{Fired: w.recorder.Firings}
	reply := &w.reply
	if s.request.Explain {
		reply.Explain = w.recorder.Steps(err != nil)
	}
	if err == nil && s.request.Result {
		w.result, err = invoke.AppendJSON(w.result[:0], result)
		reply.Result = w.result
		if errors.Is(err, invoke.ErrNoLastDigit) {
			reply.Result, reply.Exact, err = invoke.RoundedJSON(result)
		}
	}
	if err != nil {
		reply.Result, reply.Error, reply.Cause = nil, cmp.Or(err.Error(), "failed"), causeOf(err).Error()
		return
	}
	if !s.request.NoText {
		reply.Text = s.names.Full(result.Interface())
	}
	if s.request.Cells {
		w.cells = w.cells[:0]
		for _, c := range s.columns {
			w.cells = append(w.cells, s.cell(c.in(result)))
		}
		reply.Cells = w.cells
	}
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
