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
	reply         Reply
	input         invoke.Input
	recorder      trace.Recorder
	resultPointer reflect.Value // to where a direct call stores its result
	text          []byte        // the memory of reply.Text
	result        []byte        // the memory of reply.Result
	cells         []Part        // the memory of reply.Cells

	// For the rows of a sheet:
	row     Row
	rowJSON []byte
	echo    []string // the memory of reply.Input
}

// evaluate calls function on w.input. It sets w.reply to the result or the error,
// the rules that fired, and whatever else the current request asks for.
func (s *Session) evaluate(w *worker, function *Function) {
	w.recorder.Reset()
	w.recorder.Names, w.recorder.Gaps = s.names, w.input.Missing
	result, err := function.call(w)
	w.reply = Reply{Fired: w.recorder.Firings}
	reply := &w.reply
	if s.request.Explain {
		reply.Explain = w.recorder.Steps(err != nil)
	}
	if err == nil && s.request.Result {
		w.result, reply.Exact, err = invoke.AppendJSON(w.result[:0], result)
		reply.Result = w.result
		if err != nil && s.request.Comparing {
			reply.Result, reply.Exact, err = nil, nil, nil
		}
	}
	if err != nil {
		reply.Result, reply.Error, reply.Cause = nil, cmp.Or(err.Error(), "failed"), causeOf(err).Error()
		return
	}
	switch {
	case s.request.NoText:
	case s.givesDecimal && reply.Result != nil && reply.Exact == nil: // the JSON of such a decimal is its text too
		reply.Text = view(reply.Result)
	default:
		w.text = s.names.AppendFull(w.text[:0], result)
		reply.Text = view(w.text)
	}
	if s.request.Cells {
		w.cells = w.cells[:0]
		for _, c := range s.columns {
			w.cells = append(w.cells, s.cellOf(c, result))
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
