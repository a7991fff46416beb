package ir

import "go/types"

// Signature is what callers know of a rule or rule set.
type Signature struct {
	Params []*Var
	Result types.Type // as declared: an `all` rule set returns a slice of it
	// TraceName is the Go name of the function that also returns a trace, or "" unless the declaration is `traced`.
	TraceName string
}

// Sig returns s.
func (s *Signature) Sig() *Signature { return s }

// Callable is a *[Rule] or a *[RuleSet].
type Callable interface {
	Decl
	Sig() *Signature
}

// Rule is `rule Name(Params) Result = Body`.
type Rule struct {
	Header
	Signature
	Body Expr
}

// Mode says how a rule set combines the results of the rules that hold.
type Mode int

// The modes of a rule set.
const (
	ModeFirst  Mode = iota // the result of the first rule that holds, or Otherwise
	ModeAll                // a list of the results of all rules that hold, in order; nil if none does
	ModeSum                // the total of the results of all rules that hold
	ModeUnique             // like ModeFirst, but a second rule that holds is an error
	ModeAny                // like ModeUnique, but several rules may hold if their results are equal
)

// PicksOne reports whether the result is that of one rule, or else of `otherwise`.
func (m Mode) PicksOne() bool { return m == ModeFirst || m == ModeUnique || m == ModeAny }

// RuleSet tries its Clauses from top to bottom, evaluating the result of each that holds
// before it tries the next. A rule that has lets is one too: see [RuleSet.IsRule].
type RuleSet struct {
	Header
	Signature
	Mode        Mode
	ExplainName string // the Go name of the variant that also lists the rules that fired
	Lets        []*Let // each refers only to those before it; one that nothing uses is never computed
	Clauses     []*Clause
	// InlinedLets has the source, as "name = value", of each let that a pass has copied to its use
	// and removed from Lets. The output quotes them in comments.
	InlinedLets []string

	Otherwise Expr // nil unless [Mode.PicksOne]
	// Exhaustive says that no `otherwise` was written, so the compiler must prove that the rules
	// cover every case. Otherwise is then a failure, which is reached only if Go code passes a
	// value outside a `type … in […]`.
	Exhaustive bool

	// Total and Finish are set only for ModeSum. Total starts at zero, and each Clause that holds
	// adds its Then, which can overflow as an [Arith] does. Total and every Then have one numeric
	// type. Finish gives the result: it is a [Ref] to Total, perhaps converted to the declared
	// type.
	Total  *Var
	Finish Expr

	Agreement *Agreement // set only for ModeAny
}

// An Agreement says when two results of an `any` rule set count as equal. Equal is a condition on the
// variables Earlier and Later, which have the set's result type. No pass visits it.
type Agreement struct {
	Earlier, Later *Var
	Equal          Expr
}

// IsRule reports whether s was written as a `rule` with lets, not as a `ruleset`. It then has no
// Clauses, and Otherwise is its body.
func (s *RuleSet) IsRule() bool { return s.ExplainName == "" }

// Let is a value that is computed at its first use, at most once in an evaluation of its rule set.
type Let struct {
	Pos   Pos
	Name  string
	Value Expr
}

// Clause is one rule of a rule set: `"Label": when When then Then`.
type Clause struct {
	Pos   Pos    // of the label, or of `when` if there is none
	Label string // may be "", and may repeat
	When  Expr
	Then  Expr
	Row   *Row // set only for a row of a table; Pos then has the table's file and the row's number
}

// Row describes a row of a decision table, or a cell of a grid, for messages and comments.
type Row struct {
	Sheet  string // "" in a CSV file
	Column int    // from 1, if the rule is a cell of a grid, whose name is then its label; otherwise 0
	Text   string

	Side, Top string // for a cell of a grid, the facts that its row and its column test, as the corner cell writes them
}
