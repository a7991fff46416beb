package ir

import "go/types"

// Signature is what callers know of a rule or rule set.
type Signature struct {
	Params []*Var
	Result types.Type // as declared: an `all` rule set returns a slice of it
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

// Mode says what a rule set makes of the rules that hold.
type Mode int

// The modes of a rule set.
const (
	ModeFirst  Mode = iota // the result of the first, or Otherwise
	ModeAll                // the results of all, in order; nil if there are none
	ModeSum                // the total of their results
	ModeUnique             // the result of the only one, or Otherwise; fails at a second, before its result
)

// PicksOne reports whether the result is that of one rule, or else of `otherwise`.
func (m Mode) PicksOne() bool { return m == ModeFirst || m == ModeUnique }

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

	Otherwise Expr // only if Mode picks one
	// Exhaustive says that no `otherwise` was written, so the rules must be shown to cover
	// every case. Otherwise then fails, for the values that only Go code can make.
	Exhaustive bool

	// With ModeSum, Total starts at zero and has the type of every Then: int64, Decimal or
	// float64. Adding to it fails as an [Arith] does, at that Clause. In the end Finish, which is a
	// [Ref] to Total or a [Convert] of one, gives the result.
	Total  *Var
	Finish Expr
}

// IsRule reports whether s was written as a rule with lets. It then has only those and Otherwise.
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
	Row   *Row // nil unless it is a row of a table, whose file and number Pos then has
}

// Row is how messages show a row of a table.
type Row struct {
	Sheet string // "" in a CSV file
	Text  string
}
