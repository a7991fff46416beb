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
	// Base returns the position, source text and type of the expression.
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

// Const is a constant bool, string, number or duration. Typ holds Value exactly, so the Value of a
// float is already rounded. A constant int or uint fits in 32 bits; a larger one is a [Convert] of
// a 64-bit constant.
type Const struct {
	Node
	Value constant.Value
	// Object is the Go constant that the rule named, so that the output can name it too. It is nil
	// for a literal, and once a conversion has changed the value or the type.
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

// Var is a variable: a parameter, a loop variable, the variable of a [Bind], or a var or let of a
// flow or test. Unlike a lazy [Let], it has its value before anything reads it.
//
// Name is as the user wrote it, and need not be unique. Compare *Var pointers to tell variables
// apart.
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

// LetRef reads a rule set's lazy [Let], and computes it on the first use in an evaluation. It fails
// if computing the let fails. A [Coalesce] around the LetRef does not catch that failure.
type LetRef struct {
	Node
	Let *Let
}

// Global is a package-level Go variable or function, of this or another package. A variable is read
// anew at each use. A Go constant is a Global only if its value differs between builds, as
// runtime.GOOS does; others become a [Const].
type Global struct {
	Node
	Object   types.Object
	TypeArgs []types.Type // of a generic function
}

// Bind evaluates Value, stores it in Var, and then evaluates to Body. The checker uses it when an
// operand is needed twice but must be evaluated once.
type Bind struct {
	Node
	Var   *Var
	Value Expr
	Body  Expr
}

// NonNil checks that X is present, and evaluates to X. X is a pointer, interface, function or
// sql.Null…. If X is nil or not valid, NonNil fails with "<X's text> is nil", or is missing if
// Optional; see [Coalesce].
type NonNil struct {
	Node
	X        Expr
	Optional bool
}

// Deref is Go's *X. X is never nil, because the checker wraps it in a [NonNil].
type Deref struct {
	Node
	X Expr
	// Kept says that X needs no NonNil, because it is an [Address] that came through a let or a
	// conditional.
	Kept bool
}

// Address is Go's &X if X is addressable: a variable, a [Deref], or a [Field] or [Index] of a
// pointer, a slice or something addressable. Otherwise it is a pointer to a copy of X.
type Address struct {
	Node
	X Expr
}

// Field is Go's X.Name, where X is a struct or a non-nil pointer to one. The field may be promoted
// from an embedded struct. An embedded pointer gets its own Field and [NonNil], since it can be
// nil.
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
	// ByInstant says that a Key that spells a time also finds another spelling of it; see [Fold.ByInstant].
	ByInstant bool
}

// Coalesce is `X ?? Fallback`. Both operands have type Typ.
//
// The steps of X that `??` covers are marked Optional. Where such a step would fail, it is
// "missing" instead: the rest of X is skipped, and Fallback is evaluated. In `a.b[i] ?? 0`, the
// test of a for nil and the index are Optional. An Optional node belongs to the nearest Coalesce
// whose X contains it. All other failures in X stay failures.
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
	// Report says that instrumenting added the call, to record a step of the evaluation.
	Report Report
}

// A Report tells what value a [Call] has that only records a step. Lowering can then make the call a plain statement.
type Report int

// The kinds of report.
const (
	NoReport     Report = iota
	ReportsEvent        // the function has no result, and the call counts as true
	ReportsValue        // the function has no result, and the call has the value of its last argument
)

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

// List builds a slice or array. An array may be longer than Elems, and the rest of it is zero.
type List struct {
	Node
	Elems []Expr
	// Name is the name of the `const` that this list is a use of, or "". The Elems of a named list
	// are constants. Two uses of one const may have different types.
	Name string
	// Shared is set for a long slice of [Const] or [Time] values, and points to the first use of
	// that list with this type. All uses share the same Elems, which [Children] does not visit, so
	// a pass spends no time on them.
	Shared *List
}

// Record builds a struct. Fields are the struct's own, in the order written. The other fields are
// those of Rest, which has the type Typ, or zero if Rest is nil.
type Record struct {
	Node
	Rest   Expr
	Fields []FieldValue
}

// FieldValue is one field of a [Record].
type FieldValue struct {
	Field *types.Var
	Value Expr
	// Copied says that the rule does not name the field: a record copy takes it from its source.
	Copied bool
}

// Map builds a map, evaluating each key and then its value. The checker refuses two equal constant
// keys. If two computed keys are identical, the last value wins.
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
	Set     *RegexSet // set instead of Regex, to test whether any pattern of a set matches
	Capture *Capture  // nil without `as`, and when no group is read
}

// NamesGroups reports whether e contains a `matches … as m` whose groups are read somewhere.
func NamesGroups(e Expr) bool {
	return Contains(e, func(e Expr) bool { match, ok := e.(*Matches); return ok && match.Capture != nil })
}

// Capture is the `m` of `matches … as m`. It is read only after its [Matches] gave true, but
// also outside the condition: in a rule's result, or the block of an `if` or `case`.
type Capture struct {
	Name   string
	Groups []int // the numbers of the groups that are read, ascending; 0 is the whole match
}

// Group is the text of a captured group, or "" if it took no part in the match.
type Group struct {
	Node
	Capture *Capture
	Index   int
}
