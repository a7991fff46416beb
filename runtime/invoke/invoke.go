// Package invoke calls a rule on facts that arrive as JSON. "rulegen run", a service and a built
// program all use it, so they accept the same input, treat missing facts alike, and write the same results.
//
// The steps are [Parse], which checks the syntax, [Reader.Read], which decodes the arguments,
// [Input.Call], and [AppendJSON] for the result.
package invoke

import (
	"fmt"
	"reflect"

	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/trace"
)

// An Input holds the arguments for one evaluation of a rule.
//
//rulegen:partial
type Input struct {
	// Args has a pointer to the argument for each parameter.
	Args []reflect.Value
	// Missing marks the facts that the JSON left out. If there are any, only a function that checks
	// for missing facts may be called: the rule's plain function would read them as zero.
	Missing *missing.Facts

	memory []reflect.Value // the pointers that Args has had, for [Reader.ReadInto] to use again
}

// A Panic is the error for a panic in Go code that a rule called.
type Panic struct {
	Value any // what was passed to panic
}

func (p *Panic) Error() string { return fmt.Sprint("panic in Go code: ", p.Value) }

// Call evaluates a rule on the input. instrumented is a function of the type
// func(*trace.Recorder, *missing.Facts, *P1, *P2, …) (Result, error), where P1, P2 and so on are the
// types of the rule's parameters.
func (in Input) Call(instrumented reflect.Value, recorder *trace.Recorder) (result reflect.Value, err error) {
	args := append(make([]reflect.Value, 0, 8), reflect.ValueOf(recorder), reflect.ValueOf(in.Missing))
	results := instrumented.Call(append(args, in.Args...))
	if !results[1].IsNil() {
		err = results[1].Interface().(error)
	}
	return results[0], err
}
