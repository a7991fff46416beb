// Package flow drives generated dialogue flows. Generated code supplies a
// [Script], which says what each state does; a [Machine] supplies what all
// flows share: the clocks, the limits, undoing a failed step, and storage.
package flow

import (
	"strings"
	"time"
	"unicode/utf8"
)

// A Script is the generated half of a flow. S is a struct of the flow's
// parameters and variables, which a Machine copies to try a step on.
type Script[S any] interface {
	// Name returns the flow's name.
	Name() string
	// State returns the named state, or one with no Name if there is none.
	State(name string) State[S]
	// Variables describes the variables held in s, in their written order.
	Variables(s *S) []Variable
}

// A State holds the code of one state. The parts that it lacks are nil.
type State[S any] struct {
	Name     string
	Position string // file and line, for errors

	// Enter runs the statements above the listen.
	Enter Action[S]
	// Cases runs the first case of the listen that holds, or returns Listen.
	Cases     Action[S]
	Otherwise Action[S]
	Silence   Action[S]

	// After and Within are the least and the greatest time that the listen
	// waits. Within is 0 if it has no clock.
	After, Within time.Duration
}

// An Action is a block of statements.
type Action[S any] func(*S, *Step) (Next, error)

// Next says where a flow goes after an Action.
type Next string

const (
	// End ends the flow.
	End Next = ""
	// Listen waits in the current state. No state can have this name.
	Listen Next = "(listen)"
)

// Goto enters the named state.
func Goto(state string) Next { return Next(state) }

// A Variable connects one variable of a flow with its stored form.
type Variable struct {
	Name  string
	Value Value
	// Initialize sets the variable to its initial value.
	Initialize func() error
	// Uses names the earlier variables that Initialize reads.
	Uses []string
}

// A Step is what the statements of a flow hear and say during one call of
// Start, Hear or Tick.
type Step struct {
	// Heard is the text that the cases of a listen test.
	Heard string

	rejected int // no case held for this many bytes at the start of Heard
	said     []string
}

// Say adds a line to the step's result.
func (s *Step) Say(line string) { s.said = append(s.said, line) }

// Contains reports whether Heard contains text, which must be the constant of
// a case that holds whenever it does. It skips what an earlier test has ruled
// out, so that hearing many small pieces takes linear time.
func (s *Step) Contains(text string) bool {
	return strings.Contains(s.Heard[max(0, s.rejected-len(text)):], text)
}

// Recent returns the end of Heard in which a match of at most length bytes must
// lie if an earlier test has not ruled it out. The margin covers, on each side,
// a character that was split and the one that an assertion looks at.
func (s *Step) Recent(length int) string {
	const margin = 4 * utf8.UTFMax
	return s.Heard[max(0, s.rejected-length-margin):]
}
