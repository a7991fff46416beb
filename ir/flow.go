package ir

import "time"

// Flow is a dialogue as a state machine.
type Flow struct {
	Header
	NewName string // the Go name of its constructor
	Params  []*Var
	// Vars last for the flow. Each is a bool, string, integer, fraction, float, duration or time,
	// perhaps of a named type. An initial value may use the parameters and the variables before it.
	Vars   []*Define
	States []*State // as written
	Main   *State
}

// State is a state of a flow. Reaching the end of Body with no Listen, or the end of a block of
// the Listen, ends the flow.
type State struct {
	Pos    Pos
	Name   string
	Body   []Stmt
	Listen *Listen // the last statement, or nil; it sees none of Body's lets
}

// Listen waits for text.
type Listen struct {
	Pos           Pos
	Within, After time.Duration // Within is 0 if there is no clock; otherwise 0 <= After <= Within
	Heard         *Var          // a string, for all the conditions and blocks
	Cases         []*Case
	Otherwise     *Block // may be nil
	Silence       *Block // nil exactly if there is no clock
}

// Block is a list of statements that differs from an absent one even when it is empty.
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

// Stmt is a statement of a flow or a test.
type Stmt interface{ Position() Pos }

// At is the position of a statement.
type At struct{ Pos Pos }

// Position returns where the statement starts.
func (a At) Position() Pos { return a.Pos }

// Define computes Value into the new variable Var, which may never be read: a `let` of a flow
// or test, or a flow's `var`.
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

// Do evaluates a [Call] or [CallRule] and drops its result, if it has one.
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

// Goto leaves the state at once for Target. Like [End], it is the last statement of its block.
type Goto struct {
	At
	Target *State
}

// End ends the flow.
type End struct{ At }
