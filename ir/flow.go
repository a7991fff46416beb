package ir

import (
	"slices"
	"time"
)

// Flow is a dialogue as a state machine.
type Flow struct {
	Header
	NewName       string // the Go name of its constructor
	VariablesName string // the Go name of the struct that exposes its variables
	Params        []*Var
	Now           *Var // the time that the caller passed to the current step
	Vars          []*Variable
	States        []*State // in source order
	// the state that the flow starts in
	Main *State

	// Anytime has the cases that are tried after those of every [Listen]; only its Heard and Cases
	// are set. Anytime and OnError may be nil. The flow ends when a block of either runs to its
	// end, and a [Goto] in such a block drops the pending calls.
	Anytime *Listen
	OnError *Handler
}

// Variable is a `var` of a flow, which keeps its value from step to step. Its initial value may use
// the parameters and the variables before it.
type Variable struct {
	*Define
	Was   []string // names that it had in earlier versions, which stored flows may still use
	Field string   // its name in Go
}

// Handler is a flow's error block. It runs instead of a step in which an expression failed.
type Handler struct {
	Block
	Error *Var // the error's message, a string
}

// Listens returns every listen of f: those of its states, and then Anytime.
func (f *Flow) Listens() (listens []*Listen) {
	for _, state := range f.States {
		listens = append(listens, state.Listen)
	}
	return slices.DeleteFunc(append(listens, f.Anytime), func(l *Listen) bool { return l == nil })
}

// ListenOf returns the listen of the named state, or the zero Listen if it has none.
func (f *Flow) ListenOf(name string) Listen {
	for _, state := range f.States {
		if state.Name == name && state.Listen != nil {
			return *state.Listen
		}
	}
	return Listen{}
}

// State is a state of a flow. It acts as if it ended in a [Return] when Body finishes without a
// Listen, or when a block of the Listen finishes.
type State struct {
	Pos    Pos
	Name   string
	Was    []string // names that it had in earlier versions, which stored flows may still use
	Body   []Stmt
	Listen *Listen // runs after Body, and cannot read its lets; may be nil
}

// Listen waits for text.
type Listen struct {
	Pos           Pos
	Within, After time.Duration // Within is 0 if the listen has no time limit; otherwise 0 <= After <= Within
	Heard         *Var          // the text that was heard, which all the conditions and blocks can read
	Cases         []*Case
	Otherwise     *Block // may be nil
	Silence       *Block // runs on a timeout; nil if and only if there is no time limit
}

// Block is an optional list of statements. A nil *Block was not written, whereas an empty Body was
// written as {}.
type Block struct {
	Pos  Pos
	Body []Stmt
}

// Case is a block with the bool condition on which it runs.
type Case struct {
	Pos  Pos
	Text string // the condition as written: `contains "bill", contains "invoice"`
	Cond Expr
	Body []Stmt
}

// Quote gives the condition on one line, cut short if it is long.
func (c *Case) Quote() string { return (&Node{Text: c.Text}).Quote() }

// Stmt is a statement of a flow or a test.
type Stmt interface {
	Position() Pos
	Source() string
}

// At is the position and the source text of a statement.
type At struct {
	Pos  Pos
	Text string
}

// Source returns the statement as it is written.
func (a At) Source() string { return a.Text }

// Position returns where the statement starts.
func (a At) Position() Pos { return a.Pos }

// Define evaluates Value and stores it in the new variable Var. It is a `let` of a flow or test, or
// a flow's `var`. Var may be unused.
type Define struct {
	At
	Var   *Var
	Value Expr
}

// Assign sets one of the flow's Vars.
type Assign struct {
	At
	Var   *Var
	Value Expr
}

// Say adds a string to the lines that the step says.
type Say struct {
	At
	Value Expr
}

// Do evaluates a [Call], [CallRule] or [FuncFail] and drops its result, if it has one.
type Do struct {
	At
	Call Expr
}

// If runs the first of its Cases that holds, or else Else: a chain of `if` and `else if`.
type If struct {
	At
	Cases []*Case
	Else  []Stmt
}

// Match computes Value into Subject, which the conditions read, and runs the first of its
// Cases that holds, or else Otherwise.
type Match struct {
	At
	Subject   *Var
	Value     Expr
	Cases     []*Case
	Otherwise []Stmt
}

// Goto leaves the state at once for Target. Like [End], [Return] and [Again], it is the last statement of its block.
type Goto struct {
	At
	Target *State
}

// End ends the flow.
type End struct{ At }

// CallState enters the state Target, and continues with the next statement when that state returns.
// The flow may be stored in between, so later statements never read a [Define] or [Capture] from
// before the call.
type CallState struct {
	At
	Target *State
}

// Return continues after the latest pending [CallState], or ends the flow if there is none.
type Return struct{ At }

// Again restarts the state that the flow was waiting in.
type Again struct{ At }

// Leaves reports whether body ends in a statement that jumps elsewhere: a [Goto], [End], [Return]
// or [Again].
func Leaves(body []Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch body[len(body)-1].(type) {
	case *Goto, *End, *Return, *Again:
		return true
	}
	return false
}

// Resumes reports whether s is a [CallState], or contains one in a block that does not end in a
// jump. The flow may then reach the statement after s by returning from the called state.
func Resumes(s Stmt) bool {
	inBlock := func(body []Stmt) bool { return !Leaves(body) && slices.ContainsFunc(body, Resumes) }
	inCase := func(c *Case) bool { return inBlock(c.Body) }
	switch s := s.(type) {
	case *If:
		return slices.ContainsFunc(s.Cases, inCase) || inBlock(s.Else)
	case *Match:
		return slices.ContainsFunc(s.Cases, inCase) || inBlock(s.Otherwise)
	}
	_, isCall := s.(*CallState)
	return isCall
}
