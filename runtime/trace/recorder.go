// Package trace records how one evaluation reached its result: which rules were tried, which values
// they tested, and which lets and called rules they needed.
//
// Instrumented rules take a [Recorder] as a parameter and report to it as they run. One evaluation
// therefore gives both the result and its reasons, and concurrent evaluations share nothing.
// Recording only appends to a flat log. [Recorder.Steps] builds the tree and formats the values later.
//
// Reports stand inside expressions, so each returns either true or the value that it was given.
// The condition `a > 1 and b` runs as
//
//	Try(r, …) && Clause(r, "a > 1") && See(r, "a", a) > 1 && Clause(r, "b") && See(r, "b", b) && Hold(r)
package trace

import (
	"fmt"
	"reflect"

	"github.com/rulegen/rulegen/runtime/show"
)

// A Recorder collects the reports of one evaluation, on one goroutine. The zero value is ready to use.
type Recorder struct {
	Names   show.Names // lets values be shown by the names of Go constants; may be nil
	Gaps    show.Gaps  // lets missing facts be shown as missing; may be nil
	Firings []Firing   // the rules whose conditions held, in order, even if the evaluation then failed

	events []event
	files  []string // the file of each run of steps that are in the same file
}

// A Firing identifies a rule whose condition held. Set is the number that the compiler gave to the
// rule set. Rule counts from 0 in written order, and is -1 for the set's `otherwise`.
type Firing struct{ Set, Rule int }

// An event is one report in the log of a [Recorder]. It is small, because the size of the log sets the cost of a trace.
type event struct {
	kind     eventKind
	nextFile bool // the event begins a step in the next of [Recorder.files]
	line     int32
	text     string // a label, a name, or the source of a clause
	value    any    // as returned by [Recorder.snapshot]
}

type eventKind uint8

const (
	ruleTried eventKind = iota
	clauseBegun
	valueSeen
	ruleHeld
	ruleEnded
	letBegun
	callBegun
	valueComputed // ends the innermost let or call
)

// initialEvents is the first capacity of the log, which spares a small rule set from growing it.
const initialEvents = 48

func (r *Recorder) add(e event) bool {
	if r.events == nil {
		r.events = make([]event, 0, initialEvents)
	}
	r.events = append(r.events, e)
	return true
}

// begin logs an event that starts a step (a rule, a let or a call) written at file and line. text
// is the step's label or name. It always returns true.
func (r *Recorder) begin(kind eventKind, text, file string, line int) bool {
	nextFile := len(r.files) == 0 || r.files[len(r.files)-1] != file
	if nextFile {
		r.files = append(r.files, file)
	}
	return r.add(event{kind: kind, nextFile: nextFile, line: int32(line), text: text})
}

// An instrumented table calls Fire, Try, Clause, See and Hold in each of its rows. They are noinline
// because a copy of their bodies in every row makes a large table several times slower to compile.

// Fire records in r.Firings that the condition of a rule held. set and rule are the numbers of the
// rule set and of the rule in it.
//
//go:noinline
func Fire(r *Recorder, set, rule int) { r.Firings = append(r.Firings, Firing{set, rule}) }

// Try records that the condition of the rule with this label, file and line is about to be
// evaluated, which ends the previous rule. It always returns true, so that it can be joined to the
// condition by &&.
//
//go:noinline
func Try(r *Recorder, label, file string, line int) bool {
	return r.begin(ruleTried, label, file, line)
}

// Clause records that the next operand of the current rule's `and` chain, whose text is source, is
// about to be evaluated. It always returns true.
//
//go:noinline
func Clause(r *Recorder, source string) bool { return r.add(event{kind: clauseBegun, text: source}) }

// Hold records that the whole condition of the current rule held. It always returns true.
//
//go:noinline
func Hold(r *Recorder) bool { return r.add(event{kind: ruleHeld}) }

// EndRule reports that the last rule of a set is over, so that a later error is not attributed to that rule.
func EndRule(r *Recorder) bool { return r.add(event{kind: ruleEnded}) }

// Let reports that a let is about to be computed. [Result] ends it.
func Let(r *Recorder, name, file string, line int) bool {
	return r.begin(letBegun, name, file, line)
}

// Call reports that a rule or rule set is about to be called. [Result] ends the call.
func Call(r *Recorder, name, file string, line int) bool {
	return r.begin(callBegun, name, file, line)
}

// See reports a value that the current clause tests, or an argument of the current call, and returns the value.
//
//go:noinline
func See[T any](r *Recorder, name string, value T) T {
	r.add(event{kind: valueSeen, text: name, value: r.snapshot(value)})
	return value
}

// Result reports the value of the innermost let or call, and returns the value.
func Result[T any](r *Recorder, value T) T {
	r.add(event{kind: valueComputed, value: r.snapshot(value)})
	return value
}

// formatted is the text of a value that had to be formatted when it was reported.
type formatted string

// snapshot returns value in a form that later changes to the facts cannot affect.
// Formatting is slow, so it is put off for values that cannot change.
func (r *Recorder) snapshot(value any) any {
	_, isStringer := value.(fmt.Stringer)
	if isImmutable(reflect.ValueOf(value), isStringer) {
		return value
	}
	return formatted(r.Names.BriefWithGaps(value, r.Gaps))
}

// format returns the text of a value from [Recorder.snapshot].
func (r *Recorder) format(value any) string {
	if text, ok := value.(formatted); ok {
		return string(text)
	}
	return r.Names.Brief(value)
}

// isImmutable reports whether a copy of v shares no memory that Go code could change. Times and
// decimals do hold pointers, but never write through them: like other such value types, they are
// recognized as comparable structs that have a String method. isStringer says whether v has one.
func isImmutable(v reflect.Value, isStringer bool) bool {
	if v.Kind() != reflect.Struct {
		return v.Kind() <= reflect.Complex128 || v.Kind() == reflect.String
	}
	if isStringer && v.Type().Comparable() {
		return true
	}
	for i := range v.NumField() {
		if field := v.Field(i); !isImmutable(field, field.Type().Implements(reflect.TypeFor[fmt.Stringer]())) {
			return false
		}
	}
	return true
}
