package service

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"runtime"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A Rule describes a rule or rule set of a service. Its functions return the result and an error.
// They are called by reflection, since each rule has its own types P1, P2 and so on for its parameters.
type Rule struct {
	Name   string
	Params []string // the names of the parameters

	Plain  any // func(P1, P2, …)
	Traced any // func(*trace.Recorder, P1, P2, …), which also reports its steps
	// Checked is a func(*trace.Recorder, *missing.Facts, *P1, *P2, …), which also fails where it reads a
	// fact that the input left out. It is nil if the types of the parameters refuse all such input.
	Checked any

	Needs     []string         // the Go names of the struct fields that Checked could read
	Constants []trace.Constant // those that input and traces can give by name
}

// An endpoint is a [Rule] in the form in which requests need it.
type endpoint struct {
	Rule
	reader invoke.Reader
	names  show.Names
}

func newEndpoint(rule Rule) *endpoint {
	e := &endpoint{Rule: rule, reader: invoke.Reader{Needed: map[string]bool{}}, names: trace.Names(rule.Constants)}
	for i, name := range rule.Params {
		e.reader.Params = append(e.reader.Params, invoke.Param{Name: name, Type: reflect.TypeOf(rule.Plain).In(i)})
	}
	for _, field := range rule.Needs {
		e.reader.Needed[field] = true
	}
	for _, constant := range rule.Constants {
		e.reader.Constants = append(e.reader.Constants, record.Name{Text: constant.Name, Value: constant.Value})
	}
	return e
}

// evaluate returns the answer of rule to the facts in body. It may append the answer to out.
func (h *Handler) evaluate(rule *endpoint, body []byte, wantsTrace bool, out []byte) (reply answer) {
	// The user's Go runs in the rule, but also in the methods by which its types read and write themselves.
	defer func() {
		if value := recover(); value != nil {
			h.logPanic(rule, value)
			reply = failure(http.StatusInternalServerError, "a panic in Go code; see the service's log")
		}
	}()
	if len(body) == 0 && len(rule.Params) == 0 {
		body = []byte("{}")
	}
	text, problem := invoke.Parse(body)
	var input invoke.Input
	if problem == nil {
		input, problem = rule.reader.Read(text, invoke.Options{RefuseHidden: true, Explain: wantsTrace})
	}
	if problem != nil {
		return failure(http.StatusBadRequest, problem.Message)
	}
	if h.recorder != nil {
		h.recorder.add(rule, text)
	}

	var recorder *trace.Recorder
	if wantsTrace {
		recorder = trace.NewRecorder(rule.names)
	}
	result, err := rule.call(input, recorder)
	if err == nil {
		var exact []byte
		out, exact, err = invoke.AppendJSON(append(out, `{"result":`...), result)
		if exact != nil {
			out = append(append(out, `,"exact":`...), exact...)
		}
	}
	switch {
	case err == nil:
		reply = answer{http.StatusOK, out}
	case errors.As(err, new(missing.Error)):
		reply = failure(http.StatusBadRequest, err.Error())
	default:
		reply = failure(http.StatusUnprocessableEntity, err.Error())
	}
	if wantsTrace {
		steps, _ := recorder.Trace(rule.Name, h.Version, err).MarshalJSON() // cannot fail: a trace holds only text and integers
		reply.body = append(append(reply.body, `,"trace":`...), steps...)
	}
	return reply
}

// call evaluates the rule on input, with the fastest of its functions that is right for the input. recorder may be nil.
func (e *endpoint) call(input invoke.Input, recorder *trace.Recorder) (result reflect.Value, err error) {
	if input.Missing.Any() {
		if recorder != nil {
			recorder.Gaps = input.Missing
		}
		return input.Call(reflect.ValueOf(e.Checked), recorder)
	}
	function, args := e.Plain, make([]reflect.Value, 0, 8)
	if recorder != nil {
		function, args = e.Traced, append(args, reflect.ValueOf(recorder))
	}
	for _, pointer := range input.Args {
		args = append(args, pointer.Elem())
	}
	results := reflect.ValueOf(function).Call(args)
	err, _ = results[1].Interface().(error)
	return results[0], err
}

// logPanic logs a panic with the given value. It must be called by the deferred function that
// recovered. The value may hold facts, so by default the line has only the value's type.
func (h *Handler) logPanic(rule *endpoint, value any) {
	cause := fmt.Sprintf("a value of type %T", value)
	if h.logFacts {
		cause = fmt.Sprint(value)
	}
	h.logger().Error("panic in Go code", "rule", rule.Name, "version", h.Version, "panic", cause, "stack", callStack())
}

// callStack returns the functions and lines that led to a panic or to runtime.Goexit. Its caller must have
// been called by a deferred function. Unlike debug.Stack, it leaves out the arguments, which may hold facts.
func callStack() (stack []string) {
	callers := make([]uintptr, 32)
	const ownFrames = 4 // runtime.Callers, callStack, its caller and the deferred function
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		stack = append(stack, fmt.Sprintf("%s %s:%d", frame.Function, frame.File, frame.Line))
	}
	return stack
}
