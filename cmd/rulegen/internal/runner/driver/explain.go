package driver

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rulegen/rulegen/runtime/show"
)

// Compiled rules call the exported functions of this file as they go, so one evaluation gives both
// the result and its reasons, and no Go call is repeated. Those that stand inside expressions
// return true or their argument.

// explanation is global because compiled rules have no parameter to carry it.
var explanation recorder

type recorder struct {
	mu     sync.Mutex  // the user's Go may call rules from goroutines of its own
	wanted atomic.Bool // steps are, and not only fired
	names  show.Names
	open   []*Step // those under way, outermost first, after one that stands for the evaluation
	fired  []Firing
}

// A Firing says that a rule of a rule set held, by their numbers. Rule is -1 if none did.
type Firing struct{ Set, Rule int }

// Fired notes the rules that held in an evaluation of a rule set that did not fail.
func Fired(set int, rules ...int) {
	explanation.mu.Lock()
	defer explanation.mu.Unlock()
	if len(rules) == 0 {
		rules = []int{-1}
	}
	for _, rule := range rules {
		explanation.fired = append(explanation.fired, Firing{set, rule})
	}
}

// Enter notes a call of a rule or rule set.
func Enter(name, file string, line int) {
	explanation.update(func(*Step) { explanation.push(&Step{Call: name, File: file, Line: line, Outcome: "value"}) })
}

// Leave notes what the current call gives.
func Leave(result any, err error) {
	text := explanation.brief(result)
	explanation.update(func(*Step) {
		call := explanation.popThrough(func(s *Step) bool { return s.Call != "" }, err != nil)
		if err == nil {
			call.Text = text
		}
		if len(call.Steps) == 1 && call.Steps[0].Rule == call.Call && call.Steps[0].Line == call.Line && len(explanation.open) > 1 {
			body := call.Steps[0] // of a rule that gives a bool, which needs a line only to say why not
			body.Rule = ""
			if body.Outcome == "fired" {
				call.Steps = body.Steps
			}
		}
	})
}

// Let notes that a let is being computed.
func Let(name, file string, line int) bool {
	return explanation.update(func(*Step) { explanation.push(&Step{Let: name, File: file, Line: line, Outcome: "value"}) })
}

// LetIs notes the value of the current let, which is computed after the first argument.
func LetIs[T any](_ bool, value T) T {
	text := explanation.brief(value)
	explanation.update(func(*Step) { explanation.popThrough(func(s *Step) bool { return s.Let != "" }, false).Text = text })
	return value
}

// Try notes that a rule is being tried.
func Try(label, file string, line int) bool {
	Finish()
	return explanation.update(func(*Step) { explanation.push(&Step{Rule: label, File: file, Line: line, Outcome: "no"}) })
}

// Clause notes that the clauses before this one held.
func Clause(text string) bool {
	return explanation.update(func(s *Step) { s.Clause, s.Values = text, nil })
}

// See notes a value that the current clause tests, or an argument of the current call.
func See[T any](name string, value T) T {
	explanation.see(name, value)
	return value
}

func (r *recorder) see(name string, value any) {
	seen := Operand{name, r.brief(value)}
	r.update(func(s *Step) {
		if !slices.Contains(s.Values, seen) {
			s.Values = append(s.Values, seen)
		}
	})
}

// Fire notes that every clause held.
func Fire() bool {
	return explanation.update(func(s *Step) { s.Outcome, s.Clause, s.Values = "fired", "", nil })
}

// Finish notes that the current rule is done with, so that it is not blamed for a later error.
func Finish() bool {
	return explanation.update(func(s *Step) {
		if s.Call == "" {
			explanation.popThrough(func(*Step) bool { return true }, false)
		}
	})
}

// After returns value, which is computed after its first argument.
func After[T any](_ bool, value T) T { return value }

// brief is called outside the lock, since it may call the user's methods.
func (r *recorder) brief(value any) string {
	if !r.wanted.Load() {
		return ""
	}
	return r.names.Brief(value)
}

func (r *recorder) update(change func(current *Step)) bool {
	if r.wanted.Load() {
		r.mu.Lock()
		defer r.mu.Unlock()
		change(r.open[len(r.open)-1])
	}
	return true
}

func (r *recorder) push(step *Step) {
	current := r.open[len(r.open)-1]
	current.Steps, r.open = append(current.Steps, step), append(r.open, step)
}

// popThrough ends the steps up to the one that isLast accepts, and returns that.
func (r *recorder) popThrough(isLast func(*Step) bool, failed bool) *Step {
	for len(r.open) > 1 {
		step := r.open[len(r.open)-1]
		r.open = r.open[:len(r.open)-1]
		if failed {
			step.Outcome = "error"
		}
		if isLast(step) {
			return step
		}
	}
	return &Step{}
}

func (r *recorder) begin(names show.Names, withSteps bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.names, r.open, r.fired = names, []*Step{{}}, nil
	r.wanted.Store(withSteps)
}

// end returns the steps within the first call since begin, and the rules that fired.
func (r *recorder) end() (steps []*Step, fired []Firing) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wanted.Store(false)
	r.popThrough(func(*Step) bool { return false }, true) // which a panic has left open
	if calls := r.open[0].Steps; len(calls) > 0 {
		steps = calls[0].Steps
	}
	return steps, r.fired
}
