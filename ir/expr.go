package ir

import (
	"go/constant"
	"go/types"
	"math/big"
	"time"
)

// Expr is a typed expression. All nodes keep these rules:
//
//   - Operands are evaluated once, in the order of the node's fields, unless the node says
//     otherwise. The first failure ends the evaluation.
//   - A node fails only if its comment says so; [CanFail] has the list.
//   - Nothing is converted or dereferenced implicitly. Where a value is stored or passed (an
//     argument, a field, an element, a result), Go can assign its type to the place.
//   - Expressions are trees: no node has two parents, so a pass may change one in place.
type Expr interface {
	// Base gives the part that all expressions share.
	Base() *Node
	Type() types.Type
}

// Node is what every expression has. A node that the checker adds, such as a [Convert] or a
// [NonNil], has the position and text of its operand.
type Node struct {
	Pos  Pos
	Text string // as written, so it may span lines; see [Node.Quote]
	Typ  types.Type
}

// Base returns n.
func (n *Node) Base() *Node { return n }

// Type is the type of the value. It is never an untyped type, and nil only for a [Call] with no result.
func (n *Node) Type() types.Type { return n.Typ }

// Const is a bool, string, number or duration that Typ holds exactly: a float's Value is
// already rounded, and an int or uint fits in 32 bits (a larger one is a [Convert]).
type Const struct {
	Node
	Value constant.Value
	// Object is the Go constant that was named, if it has this value and, unless untyped, this type.
	Object *types.Const
	// Written is the source text that first gave the value, such as "5.90". Unlike Text, it stays the
	// same when the constant is used through the name of a const or a let. It may be empty.
	Written string
}

// Rat gives the value of a numeric constant.
func (c *Const) Rat() *big.Rat {
	switch v := constant.Val(c.Value).(type) {
	case int64:
		return new(big.Rat).SetInt64(v)
	case *big.Int:
		return new(big.Rat).SetInt(v)
	case *big.Rat:
		return new(big.Rat).Set(v)
	case *big.Float:
		exact, _ := v.Rat(nil)
		return exact
	}
	panic("ir: " + c.Value.String() + " is not a number")
}

// Time is a constant time.Time or [Date]. Value is in UTC, or in a fixed zone with no name.
type Time struct {
	Node
	Value time.Time
}

// Nil is the nil pointer, slice, map, function or interface of type Typ.
type Nil struct{ Node }

// Var is a value that is already computed wherever it can be named: a parameter, a loop
// variable, the name of a [Bind], and the variables and lets of flows and tests. Names are as
// the user wrote them, and may repeat or hide Go's; a variable is known by its address.
type Var struct {
	Pos  Pos
	Name string
	Type types.Type
}

// Ref reads a variable.
type Ref struct {
	Node
	Var *Var
}

// LetRef reads a rule set's lazy [Let], computing it if this is its first use in this
// evaluation. It fails if that does; the failure is never a missing value to a [Coalesce].
type LetRef struct {
	Node
	Let *Let
}

// Global is a package-level Go variable, read each time, or function, of this or another package.
// It is a constant only if that differs between builds.
type Global struct {
	Node
	Object   types.Object
	TypeArgs []types.Type // of a generic function
}

// Bind computes Value into Var, then gives Body. The checker uses it to name an operand twice.
type Bind struct {
	Node
	Var   *Var
	Value Expr
	Body  Expr
}

// NonNil gives X, a pointer, interface, function or sql.Null…. If that is nil or not valid it fails with
// "<X's text> is nil", or is missing if Optional.
type NonNil struct {
	Node
	X        Expr
	Optional bool
}

// Deref is Go's *X. X is not nil: the checker puts a [NonNil] there.
type Deref struct {
	Node
	X Expr
	// Kept says that X needs none: it is an [Address] that a let or a choice has passed on.
	Kept bool
}

// Address is a pointer to X. If X is a place that Go can take the address of (a variable, a
// [Deref], or a [Field] or [Index] of such a place, a pointer or a slice) it points there, and
// otherwise to a copy.
type Address struct {
	Node
	X Expr
}

// Field is Go's X.Name, where X is a struct or a pointer to one that is not nil. The field may
// be promoted, but never through an embedded pointer: that is a Field and a [NonNil] of its own.
type Field struct {
	Node
	X     Expr
	Field *types.Var
}

// Index is an element of the slice or array X. Index has any integer type. Out of range, it
// fails, or is missing if Optional.
type Index struct {
	Node
	X, Index Expr
	Optional bool
}

// Lookup is the value of Key, which has the key type, in Map. If the key is absent it fails,
// or is missing if Optional. If the key type [HasManyForms], it also fails when Map has two keys
// that equal Key and hold different values.
type Lookup struct {
	Node
	Map, Key Expr
	Optional bool
}

// Coalesce is `X ?? Fallback`: X, unless an Optional node in X is missing; then the rest of X
// is skipped and Fallback is evaluated. An Optional node belongs to the nearest Coalesce that
// has it within X. Failures of other nodes stay failures. Both operands have type Typ.
type Coalesce struct {
	Node
	X, Fallback Expr
}

// Cond is `If ? Then : Else`, which evaluates one branch. Both have type Typ.
type Cond struct {
	Node
	If, Then, Else Expr
}

// Call calls Go: Func is a [Global], a [Method], or a function value that is not nil.
// A panic is not caught.
type Call struct {
	Node
	Func Expr
	Args []Expr
	// Spread says that the last argument is the whole slice of a variadic parameter: f(xs...).
	Spread bool
	// Fallible says that Func's last result is an error that, if not nil, fails the call, which
	// wraps it. Typ is then the other result, or nil if there is none.
	Fallible bool
}

// Method is Go's Recv.Name, and stands only as the Func of a [Call]. The method is in the
// method set of Recv's type. Recv is nil only where the language allows the call on nil.
type Method struct {
	Node
	Recv Expr
	Func *types.Func
}

// CallRule calls a rule or rule set, and fails with its error if it has one. Calls form no cycle.
type CallRule struct {
	Node
	Callee Callable
	Args   []Expr
}

// List builds a slice or array. An array may have more room than elements.
type List struct {
	Node
	Elems []Expr
	// Name is that of the `const` that this is a use of, or "". Its Elems are then constants.
	// Uses of one name may differ in type.
	Name string
	// Shared identifies a long slice of [Const] or [Time] values by its first use in this type. All
	// such uses have the same Elems, which [Children] leaves out, so that one costs no more than a name.
	Shared *List
}

// Record builds a struct. Fields are the struct's own, in the order written; the rest are zero.
type Record struct {
	Node
	Fields []FieldValue
}

// FieldValue is one field of a [Record].
type FieldValue struct {
	Field *types.Var
	Value Expr
}

// Map builds a map, evaluating each key and then its value. Constant keys differ; of other
// keys that are equal, the last wins.
type Map struct {
	Node
	Entries []Entry
}

// Entry is one entry of a [Map].
type Entry struct{ Key, Value Expr }

// Matches reports whether Regex matches anywhere in X, a string. If it does and there is a
// Capture, the groups of the leftmost match are kept there.
type Matches struct {
	Node
	X       Expr
	Regex   *Regex
	Set     *RegexSet // in place of Regex: whether any of its patterns matches
	Capture *Capture  // nil without `as`, and when no group is read
}

// NamesGroups reports whether e holds a match whose groups are read.
func NamesGroups(e Expr) bool {
	return Contains(e, func(e Expr) bool { match, ok := e.(*Matches); return ok && match.Capture != nil })
}

// Capture is the `m` of `matches … as m`. It is read only after its [Matches] gave true, but
// also outside the condition: in a rule's result, or the block of an `if` or `case`.
type Capture struct {
	Name   string
	Groups []int // those that are read, ascending; 0 is the whole match
}

// Group is the text of a captured group, or "" if it took no part in the match.
type Group struct {
	Node
	Capture *Capture
	Index   int
}

// FoldOp says how a [Fold] combines values.
type FoldOp int

// The folds. Value is a bool for the first three, an element for FoldList, and otherwise has the type of the result.
const (
	FoldAny   FoldOp = iota // stops at the first true value
	FoldAll                 // stops at the first false value
	FoldCount               // an int: the number of true values
	FoldSum                 // from zero, in int64, Decimal or Real, adding and failing as an [Arith] does
	FoldMin                 // as [FuncMin]; fails if there is no value
	FoldMax                 // as [FuncMax]; fails if there is no value
	FoldList                // a new slice, never nil; over a [Range], fails at more than [MaxListValues]
)

// MaxListValues is the most values that a list may have without being given as many.
const MaxListValues = 1 << 20

// Fold is `Op(Value for Var in Over if Filter)`. Over, a slice, an array or a [Range], is
// evaluated once. Then for each element, Filter is evaluated, and Value if that holds.
type Fold struct {
	Node
	Op     FoldOp
	Var    *Var
	Over   Expr
	Filter Expr // may be nil
	Value  Expr
}

// Range is the int64 values from Lo to Hi, both included, and stands only as the Over of a
// [Fold]. Typ is int64. Hi may be the greatest int64, so a loop must not step past it.
type Range struct {
	Node
	Lo, Hi Expr
}
