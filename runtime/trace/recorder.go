// Package trace records how one evaluation reached its result: which rules were tried, which values
// they tested, and which lets and called rules they needed.
//
// Instrumented rules take a [Recorder] as a parameter and report to it as they run. One evaluation
// therefore gives both the result and its reasons, and concurrent evaluations share nothing.
// Recording only appends to a flat log. [Recorder.Steps] builds the tree and formats the values later.
//
// The condition `a > 1 and b` runs as
//
//	Try(r, …); Clause(r, "a > 1"); See(r, "a", a)
//	if a > 1 {
//		Clause(r, "b"); See(r, "b", b)
//		if b {
//			Hold(r)
package trace

import "github.com/rulegen/rulegen/runtime/show"

// A Recorder collects the reports of one evaluation, on one goroutine. The zero value is ready to use.
// A nil *Recorder ignores the reports of steps.
type Recorder struct {
	Names   show.Names // lets values be shown by the names of Go constants; may be nil
	Gaps    show.Gaps  // lets missing facts be shown as missing; may be nil
	Firings []Firing   // the rules whose conditions held, in order, even if the evaluation then failed

	events []event
	files  []string // the file of each run of steps that are in the same file
}

// NewRecorder returns a recorder that shows constants by names, which may be nil. One allocation
// holds the recorder and the start of its log.
func NewRecorder(names show.Names) *Recorder {
	block := new(struct {
		recorder Recorder
		files    [4]string
		events   [initialEvents]event
	})
	r := &block.recorder
	r.Names, r.files, r.events = names, block.files[:0], block.events[:0]
	return r
}

// Reset empties r for another evaluation, which reuses the memory of the log and of r.Firings.
func (r *Recorder) Reset() { r.Firings, r.events, r.files = r.Firings[:0], r.events[:0], r.files[:0] }

// A Firing identifies a rule whose condition held. Set is the number that the compiler gave to the
// rule set. Rule counts from 0 in written order, and is -1 for the set's `otherwise`.
type Firing struct{ Set, Rule int }

// An event is one report in the log of a [Recorder]. It is small, because the size of the log sets the cost of a trace.
type event struct {
	kind     eventKind
	nextFile bool // the event begins a step in the next of [Recorder.files]
	line     int32
	text     string // a label, a name, a sheet, or the source of a clause
	value    any    // as returned by [Recorder.snapshot]
}

type eventKind uint8

const (
	ruleTried eventKind = iota
	sheetNamed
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

func (r *Recorder) add(e event) {
	if r != nil {
		r.events = append(r.events, e)
	}
}

// begin logs an event that starts a step (a rule, a let or a call) written at file and line. text
// is the step's label or name.
func (r *Recorder) begin(kind eventKind, text, file string, line int) {
	if r == nil {
		return
	}
	nextFile := len(r.files) == 0 || r.files[len(r.files)-1] != file
	if nextFile {
		r.files = append(r.files, file)
	}
	r.add(event{kind: kind, nextFile: nextFile, line: int32(line), text: text})
}

// An instrumented table calls Fire, Try, Clause, See and Hold in each of its rows. They are noinline
// because a copy of their bodies in every row makes a large table several times slower to compile.

// Fire records in r.Firings that the condition of a rule held. set and rule are the numbers of the
// rule set and of the rule in it.
//
//go:noinline
func Fire(r *Recorder, set, rule int) { r.Firings = append(r.Firings, Firing{set, rule}) }

// Try records that the condition of the rule with this label, file and line is about to be
// evaluated, which ends the previous rule.
//
//go:noinline
func Try(r *Recorder, label, file string, line int) {
	r.begin(ruleTried, label, file, line)
}

// InSheet records that the current rule is a row of the sheet with this name.
//
//go:noinline
func InSheet(r *Recorder, name string) { r.add(event{kind: sheetNamed, text: name}) }

// Clause records that the next operand of the current rule's `and` chain, whose text is source, is
// about to be evaluated.
//
//go:noinline
func Clause(r *Recorder, source string) { r.add(event{kind: clauseBegun, text: source}) }

// Hold records that the whole condition of the current rule held.
//
//go:noinline
func Hold(r *Recorder) { r.add(event{kind: ruleHeld}) }

// Select records a rule that holds, but whose condition was not evaluated, because an index has established it.
func (r *Recorder) Select(label, file, sheet string, line int) {
	Try(r, label, file, line)
	if sheet != "" {
		InSheet(r, sheet)
	}
	Hold(r)
}

// EndRule reports that the last rule of a set is over, so that a later error is not attributed to that rule.
func EndRule(r *Recorder) { r.add(event{kind: ruleEnded}) }

// Let reports that a let is about to be computed. [Result] ends it.
func Let(r *Recorder, name, file string, line int) {
	r.begin(letBegun, name, file, line)
}

// Call reports that a rule or rule set is about to be called. [Result] ends the call.
func Call(r *Recorder, name, file string, line int) {
	r.begin(callBegun, name, file, line)
}

// See reports a value that the current clause tests, or an argument of the current call.
//
//go:noinline
func See[T any](r *Recorder, name string, value T) {
	if r != nil {
		r.add(event{kind: valueSeen, text: name, value: r.snapshot(value)})
	}
}

// Result reports the value of the innermost let or call.
func Result[T any](r *Recorder, value T) {
	if r != nil {
		r.add(event{kind: valueComputed, value: r.snapshot(value)})
	}
}
