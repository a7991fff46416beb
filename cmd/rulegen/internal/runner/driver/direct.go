package driver

import (
	"reflect"

	"github.com/rulegen/rulegen/runtime/invoke"
	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A Function is an instrumented function, in the form that [Session.ServeRule] describes.
// The zero Function stands for none.
type Function struct {
	value reflect.Value
	// direct, if not nil, calls value without reflection, which costs more than a small rule does.
	// It stores the result through the pointer result.
	direct func(r *trace.Recorder, in *invoke.Input, result any) error
}

// MaxDirect is the most parameters for which there is a function such as [Direct1].
const MaxDirect = 3

// Direct1 prepares the instrumented function of a rule with one parameter, so that it is called without reflection.
func Direct1[A, R any](f func(*trace.Recorder, *missing.Facts, *A) (R, error)) Function {
	return Function{reflect.ValueOf(f), func(r *trace.Recorder, in *invoke.Input, result any) (err error) {
		*result.(*R), err = f(r, in.Missing, argument[A](in, 0))
		return err
	}}
}

// Direct2 is [Direct1] for two parameters.
func Direct2[A, B, R any](f func(*trace.Recorder, *missing.Facts, *A, *B) (R, error)) Function {
	return Function{reflect.ValueOf(f), func(r *trace.Recorder, in *invoke.Input, result any) (err error) {
		*result.(*R), err = f(r, in.Missing, argument[A](in, 0), argument[B](in, 1))
		return err
	}}
}

// Direct3 is [Direct1] for three parameters.
func Direct3[A, B, C, R any](f func(*trace.Recorder, *missing.Facts, *A, *B, *C) (R, error)) Function {
	return Function{reflect.ValueOf(f), func(r *trace.Recorder, in *invoke.Input, result any) (err error) {
		*result.(*R), err = f(r, in.Missing, argument[A](in, 0), argument[B](in, 1), argument[C](in, 2))
		return err
	}}
}

func argument[T any](in *invoke.Input, i int) *T { return in.Args[i].Interface().(*T) }

// functionOf returns instrumented as a Function. instrumented is a Function already, a Go function, or nil.
func functionOf(instrumented any) Function {
	if f, ok := instrumented.(Function); ok {
		return f
	}
	return Function{value: reflect.ValueOf(instrumented)}
}

// call evaluates f on w.input, and reports to w.recorder. The result is valid until w calls again.
// If the user's Go panics, the error is an [*invoke.Panic].
func (f *Function) call(w *worker) (result reflect.Value, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &invoke.Panic{Value: value}
		}
	}()
	if f.direct == nil {
		return w.input.Call(f.value, &w.recorder)
	}
	if !w.resultPointer.IsValid() {
		w.resultPointer = reflect.New(f.value.Type().Out(0))
	}
	return w.resultPointer.Elem(), f.direct(&w.recorder, &w.input, w.resultPointer.Interface())
}
