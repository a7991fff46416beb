// Package flow drives generated dialogue flows. Generated code supplies a
// [Script], which says what each state does; a [Machine] supplies what all
// flows share: the clocks, the limits, calls, undoing a failed step, and storage.
package flow

import "time"

// A Script is the generated half of a flow. S is the struct that holds the flow's parameters and
// variables. A Machine runs each step on a copy of that struct, and keeps the copy if the step
// succeeds.
type Script[S any] interface {
	Plan() *Plan[S]
	// State returns the state that has or had this name, or nil.
	State(name string) *State[S]
	// Variables returns the address of the struct of variables in s.
	Variables(s *S) any
}

// A Plan is the generated description of a flow as a whole: everything but its states.
type Plan[S any] struct {
	Name, File string
	Variables  []Variable[S] // one for each field of the struct of variables, in order
	// HoldsReferences says that some variable has a pointer or a slice in it, and so needs a deep
	// copy.
	HoldsReferences bool
	Calls           []Call[S]
	// Anytime is tried when none of a state's Cases holds, and OnError runs in place of a step that
	// failed. Either may be nil.
	Anytime, OnError Action[S]
}

// A State holds the generated code of one state. An action is nil if the state has no such block.
type State[S any] struct {
	Name string
	Line int // in the .rules file, for error messages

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

// An Action is the generated code of a block of statements. It returns where the flow goes next.
type Action[S any] func(*S, *Step) (Next, error)

// Next says where a flow goes after an Action. It is the name of a state, or one of the constants
// below.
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
	// NoCase says that the action tested a list of cases and none held.
	NoCase Next = "(no case)"
	// Proceed says that a case held and its block ran to the end. A method that holds part of a
	// long `match` returns it to its caller; the machine never sees it.
	Proceed Next = "(proceed)"

	calling Next = "(call)"
)

// Goto enters the named state.
func Goto(state string) Next { return Next(state) }

// A Step holds the input and collects the output of one call of Start, Hear or Tick.
type Step struct {
	// Text is what was heard or, in `on error`, the text of the error.
	Text string
	Now  time.Time

	said       []string
	transcript *transcript // how far earlier cases have searched Text, or nil
	call       int32
	dropsCalls bool
}

// Say adds a line to the step's result.
func (s *Step) Say(line string) { s.said = append(s.said, line) }

// Call returns the Next that performs the `call` statement with this index in [Plan.Calls].
func (s *Step) Call(index int32) Next {
	s.call = index
	return calling
}

// Abandon is `goto` within `anytime` or `on error`: it drops the pending calls, and enters the
// named state.
func (s *Step) Abandon(state string) Next {
	s.dropsCalls = true
	return Next(state)
}
