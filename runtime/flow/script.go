// Package flow drives generated dialogue flows. Generated code supplies a
// [Script], which says what each state does; a [Machine] supplies what all
// flows share: the clocks, the limits, calls, undoing a failed step, and storage.
package flow

import "time"

// A Script is the generated half of a flow. S is a struct of the flow's
// parameters and variables, which a Machine copies to try a step on.
type Script[S any] interface {
	Plan() *Plan[S]
	// State returns the state that has or had this name, or nil.
	State(name string) *State[S]
	// Variables returns the address of the struct of variables in s.
	Variables(s *S) any
}

// A Plan holds the parts of a flow that belong to no state.
type Plan[S any] struct {
	Name, File string
	Variables  []Variable[S] // one for each field of their struct, in order
	// HoldsReferences says that copying that struct would leave something shared.
	HoldsReferences bool
	Calls           []Call[S]
	// Anytime is tried after the Cases of each state. It and OnError may be nil.
	Anytime, OnError Action[S]
}

// A State holds the code of one state. The parts that it lacks are nil.
type State[S any] struct {
	Name string
	Line int // for errors

	// Enter runs the statements above the listen.
	Enter Action[S]
	// Cases runs the first case of the listen that holds, or returns NoCase.
	Cases     Action[S]
	Otherwise Action[S]
	Silence   Action[S]

	// After and Within are the least and the greatest time that the listen
	// waits. Within is 0 if it has no clock.
	After, Within time.Duration
}

// A Variable describes one variable of a flow.
type Variable[S any] struct {
	Name string
	Was  []string // its earlier names
	// Initialize sets the variable to its initial value.
	Initialize Action[S]
	// Uses names the earlier variables that Initialize reads.
	Uses []string
}

// An Action is a block of statements.
type Action[S any] func(*S, *Step) (Next, error)

// Next says where a flow goes after an Action: to the state of that name, or as the constants say.
type Next string

const (
	// End ends the flow.
	End Next = ""
	// Listen waits in the current state.
	Listen Next = "(listen)"
	// Again enters the current state anew.
	Again Next = "(again)"
	// Return resumes the latest pending call, or ends the flow if there is none.
	Return Next = "(return)"
	// NoCase says that none of some cases held.
	NoCase Next = "(no case)"
	// Proceed says that one of them held and ran to its end. Only generated code sees it.
	Proceed Next = "(proceed)"

	calling Next = "(call)"
)

// Goto enters the named state.
func Goto(state string) Next { return Next(state) }

// A Step is what the statements of a flow hear and say during one call of
// Start, Hear or Tick.
type Step struct {
	// Text is what was heard or, in `on error`, the text of the error.
	Text string
	Now  time.Time

	said       []string
	transcript *transcript // what earlier tests have found in Text, or nil
	call       int32
	dropsCalls bool
}

// Say adds a line to the step's result.
func (s *Step) Say(line string) { s.said = append(s.said, line) }

// Call makes the call that has this index in [Plan.Calls].
func (s *Step) Call(index int32) Next {
	s.call = index
	return calling
}

// Abandon drops the pending calls, and enters the named state.
func (s *Step) Abandon(state string) Next {
	s.dropsCalls = true
	return Next(state)
}
