package ir

// Test is a `test` block, whose Header.Name is the text in quotes. Its Body holds [Define],
// [Expect], [ExpectFailure], [Start], [Hear] and [Wait]. An error anywhere but in an
// ExpectFailure fails the test.
type Test struct {
	Header
	// FuncName is the Go test function's name, which nothing else in the package has.
	FuncName string
	Body     []Stmt
}

// Expect wants the bool Cond to be true. [Operands] gives the sides to show if it is not.
type Expect struct {
	At
	Cond Expr
	// Sides are the two constants of a comparison that Cond is the folded outcome of, or nil.
	Sides []Expr
}

// ExpectFailure wants the evaluation of X, which may be a [Call] with no result, to fail.
type ExpectFailure struct {
	At
	X Expr
}

// Start makes a Flow and starts it on the simulated clock. It replaces any started before.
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

// Wait moves the simulated clock on by a duration, ticking the flow last started.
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

// Observe is the expression `said`, `state`, `done` or `vars.name`. It stands only after a [Start].
type Observe struct {
	Node
	Aspect Aspect
	// With AspectVariable, the flow that was started last, and which of its variables.
	Flow     *Flow
	Variable *Variable
}
