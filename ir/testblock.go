package ir

// Test is a `test` block, whose Header.Name is the text in quotes. Its Body holds [Define],
// [Expect], [ExpectFailure], [Start], [Hear] and [Wait]. An error anywhere but in an
// ExpectFailure fails the test.
type Test struct {
	Header
	// FuncName is the name of the Go test function. It is unique in the package.
	FuncName string
	Body     []Stmt
}

// Expect fails the test unless Cond is true.
type Expect struct {
	At
	Cond Expr
	// Sides are the two operands of a comparison of constants, or nil. The checker has already
	// reduced such a Cond to true or false, and a failed test still needs to show both sides.
	Sides []Expr
}

// ExpectFailure fails the test unless evaluating X fails. X may be a [Call] with no result.
type ExpectFailure struct {
	At
	X Expr
}

// Start creates a flow and starts it on the test's simulated clock. It replaces any flow that the
// test started before.
type Start struct {
	At
	Flow *Flow
	Args []Expr
}

// Hear delivers a string to the flow last started.
type Hear struct {
	At
	Value Expr
}

// Wait advances the simulated clock by a duration, and fires the timeouts of the flow that was
// started last.
type Wait struct {
	At
	Value Expr
}

// Aspect is something that a test can read of a flow.
type Aspect int

// The aspects of a flow.
const (
	AspectSaid     Aspect = iota // a string: the last step's lines, joined by newlines
	AspectState                  // a string
	AspectDone                   // a bool
	AspectVariable               // one of the flow's Vars
)

// Observe is one of the test expressions `said`, `state`, `done` and `vars.name`. It occurs only
// after a [Start].
type Observe struct {
	Node
	Aspect Aspect
	// Flow and Variable are set only for AspectVariable. They are the flow that was started last,
	// and the variable to read.
	Flow     *Flow
	Variable *Variable
}
