package ir

import (
	"slices"
	"time"
)

// Flow is a dialogue as a state machine.
type Flow struct {
	Header
	NewName       string // the Go name of its constructor
	VariablesName string // that of the struct of its variables
	Params        []*Var
	Now           *Var // the time that the step was given
	Vars          []*Variable
	States        []*State // as written
	Main          *State

	// Anytime, which has only Heard and Cases, is tried after the cases of every [Listen]. It and
	// OnError may be nil. Reaching the end of a block of either ends the flow, and a [Goto] in one
	// drops the pending calls.
	Anytime *Listen
	OnError *Handler
}

// Variable lasts for the flow. Its initial value may use the parameters and the variables before it.
type Variable struct {
	*Define
	Was   []string // its earlier names
	Field string   // its name in Go
}

// Handler runs in place of a step in which an expression failed.
type Handler struct {
	Block
	Error *Var // a string
}

// Listens returns those of the states, and Anytime.
func (f *Flow) Listens() (listens []*Listen) {
	for _, state := range f.States {
		listens = append(listens, state.Listen)
	}
	return slices.DeleteFunc(append(listens, f.Anytime), func(l *Listen) bool { return l == nil })
}

// State is a state of a flow. Reaching the end of Body with no Listen, or the end of a block of
// the Listen, is a [Return].
type State struct {
	Pos    Pos
	Name   string
	Was    []string // its earlier names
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

// CallState enters Target, and goes on when that returns. Nothing after it reads a [Define] or a
// [Capture] from before it.
type CallState struct {
	At
	Target *State
}

// Return goes on after the latest pending [CallState], or ends the flow if there is none.
type Return struct{ At }

// Again enters anew the state that the flow was waiting in.
type Again struct{ At }

// Leaves reports whether the last statement of body is one after which nothing of it could run.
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

// Resumes reports whether what follows s may run after a call: s is one, or has one in a block that goes on.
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
