package driver

import (
	"fmt"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/runtime/show"
)

// Code compiled for -explain calls Try, Clause, See, Fire and Finish as it goes, so one
// evaluation gives both the result and its reasons, and no Go call is repeated.
// They return true or their argument, to stand inside conditions.

// explanation is global because compiled rules have no parameter to carry it.
var explanation recorder

type recorder struct {
	mu       sync.Mutex // the user's Go may call rules from goroutines of its own
	active   bool
	names    show.Names
	attempts []attempt
}

// An attempt is one rule that was tried.
type attempt struct {
	Rule    string    `json:"rule"`
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Outcome string    `json:"outcome"`          // "fired", "no" or "error"
	Clause  string    `json:"clause,omitempty"` // that did not hold, or failed
	Values  []operand `json:"values,omitempty"`

	finished bool
}

type operand struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Try notes that a rule is being tried.
func Try(label, file string, line int) bool {
	explanation.mu.Lock()
	defer explanation.mu.Unlock()
	if explanation.active {
		explanation.attempts = append(explanation.attempts, attempt{Rule: label, File: file, Line: line, Outcome: "no"})
	}
	return true
}

// Clause notes that the clauses before this one held.
func Clause(text string) bool {
	return explanation.update(func(a *attempt) { a.Clause, a.Values = text, nil })
}

// See notes a value that the current clause tests.
func See[T any](name string, value T) T {
	text := explanation.names.Brief(value) // outside the lock, since it may call the user's methods
	explanation.update(func(a *attempt) {
		seen := operand{name, text}
		for _, earlier := range a.Values {
			if earlier == seen {
				return
			}
		}
		a.Values = append(a.Values, seen)
	})
	return value
}

// Fire notes that every clause held.
func Fire() bool {
	return explanation.update(func(a *attempt) { a.Outcome, a.Clause, a.Values = "fired", "", nil })
}

// Finish notes that the last rule is done with, so that no rule is blamed for a later error.
func Finish() bool { return explanation.update(func(a *attempt) { a.finished = true }) }

// After returns value, which is computed after its first argument.
func After[T any](_ bool, value T) T { return value }

func (r *recorder) update(change func(*attempt)) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.attempts) > 0 {
		change(&r.attempts[len(r.attempts)-1])
	}
	return true
}

func (r *recorder) begin(names show.Names) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.active, r.names = true, names
}

// end returns the attempts since begin; the last is blamed if the evaluation failed in it.
func (r *recorder) end(failed bool) []attempt {
	if failed {
		r.update(func(a *attempt) {
			if !a.finished {
				a.Outcome = "error"
			}
		})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	attempts := r.attempts
	r.active, r.attempts = false, nil
	return attempts
}

func (a attempt) String() string {
	text := fmt.Sprintf("%-5s  %s:%d", a.Outcome, a.File, a.Line)
	if a.Rule != "" {
		text += fmt.Sprintf("  %q", a.Rule)
	}
	if a.Clause != "" {
		text += "  " + a.Clause
	}
	var values []string
	for _, v := range a.Values {
		if len(a.Values) == 1 && strings.HasPrefix(strings.TrimPrefix(a.Clause, "not "), v.Name) {
			values = append(values, v.Text)
		} else {
			values = append(values, v.Name+" = "+v.Text)
		}
	}
	if values != nil {
		text += ": " + strings.Join(values, ", ")
	}
	return text
}
