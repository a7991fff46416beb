package ir

import (
	"go/token"
	"go/types"
)

// Convert gives X as type Typ:
//
//	integer or duration → integer or duration   fails with "256 does not fit in uint8" unless [Fits]
//	integer → Decimal                          exact
//	Decimal or float → Real                    exact, or a float that does not stand for a short decimal
//	integer → float                             the nearest value
//	Decimal or Real → float, float64 → float32 the nearest value; overflow if X is finite and that is not
//	anything else                               Go's conversion, which cannot fail: float32 → float64,
//	                                            named types, [SameInGo], []byte → string, a value → an interface
//
// A duration counts nanoseconds. Other numbers become integers only through a [Builtin].
type Convert struct {
	Node
	X Expr
	// Optional makes an integer that does not fit missing rather than an error. It is for map keys:
	// 300 is simply absent from a map[uint8]T.
	Optional bool
}

// ArithOp is an operator of [Arith].
type ArithOp int

// The arithmetic operators.
const (
	Add ArithOp = iota
	Sub
	Mul
	Quo // `/`, on Decimal and Real
	Pow // on Real: exact for a whole Y, and otherwise as math.Pow
	Div // Div and the operators after it work on int64; Div and Rem round towards zero
	Rem
	BitAnd
	BitOr
	BitXor
	Shl // X times 2 to the Y
	Shr // rounds down, as Go does
)

// Arith is arithmetic on X and Y, which both have type Typ: int64, Decimal or Real.
// Durations take part as int64. It fails with
//
//   - "division by zero" if Y is zero in Quo, Div or Rem;
//   - "overflow" if the true result is no int64, or a float64 result is infinite;
//   - "not a number" if a float64 result is NaN and neither operand is;
//   - "negative shift" if Y is negative in Shl or Shr.
type Arith struct {
	Node
	Op   ArithOp
	X, Y Expr
}

// Neg is -X, in int64, Decimal, Real, float32 or float64. The least int64 fails with "overflow".
type Neg struct {
	Node
	X Expr
}

// TimeAdd is the time X plus, or minus if Subtract, the duration Y. It fails with "overflow"
// if time.Time cannot hold the result.
type TimeAdd struct {
	Node
	X, Y     Expr
	Subtract bool
}

// TimeSub is the duration from time Y to time X. It fails with "overflow" if time.Duration cannot
// hold the result.
type TimeSub struct {
	Node
	X, Y Expr
}

// Concat joins two or more values of type string.
type Concat struct {
	Node
	Parts []Expr
}

// Logical joins two or more bool Terms with Op, token.LAND or token.LOR, and stops at the first that decides.
type Logical struct {
	Node
	Op    token.Token
	Terms []Expr
}

// Terms returns the operands of e if e is a [Logical] with the operator op. Otherwise it returns e
// as the only term.
func Terms(e Expr, op token.Token) []Expr {
	if chain, ok := e.(*Logical); ok && chain.Op == op {
		return chain.Terms
	}
	return []Expr{e}
}

// Not negates the bool X. `x not in xs` and `x != nil` are a Not with the same text as its X.
type Not struct {
	Node
	X Expr
}

// Compare compares X and Y by Op: token.EQL, NEQ, LSS, LEQ, GTR or GEQ.
//
// Usually X and Y have the same type, which may be named. Bools, strings, integers, floats and
// durations are compared as in Go, Decimal and Real by value, and times as instants. A constant
// takes the other side's type if it fits, so `o.Age > 17` needs no [Convert].
//
// If the types differ, they are two of int64, uint64 and float64, and are compared by their exact
// values. NaN is unequal to everything, and neither less nor greater.
type Compare struct {
	Node
	Op   token.Token
	X, Y Expr
}

// Mirrored gives the operator of a [Compare] for the operands in the other order.
var Mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ,
	token.LSS: token.GTR, token.GTR: token.LSS,
	token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// Equal reports whether the lists, maps or structs X and Y, of one type, are equal part by part, as the
// runtime's record.Equal defines it.
type Equal struct {
	Node
	X, Y Expr
	// Own is a struct type within X that belongs to the package of the rules and has private fields
	// and a Compare method, or nil. It tells the runtime which private fields rules can see.
	Own types.Type
}

// IsNil reports whether X, a pointer, slice, map, function or interface, is nil, or a sql.Null… is not valid.
type IsNil struct {
	Node
	X Expr
	// OnPath marks a test that the checker added for a pointer on the way to the value that the source compared with nil.
	OnPath bool
	// Beyond holds the fields that lead from the pointer X to the value that the source compared with nil:
	// Age, where `o.Customer.Age == nil` tests o.Customer. In Go that value cannot be missing, but
	// in the input of `rulegen run` it can, so only instrumenting uses Beyond.
	Beyond []*types.Var
}

// InSet reports whether X, a bool, string, integer, float or duration, is in Set.
type InSet struct {
	Node
	X   Expr
	Set *ConstSet // of X's type; not visited by [Walk]
}

// ConstSet is a list of distinct constants, which may be empty. All uses of one list with one type
// share a ConstSet, so nothing may change it.
type ConstSet struct {
	Name   string // of the `const` that lists them, or ""
	Values []*Const
}

// InRange is Lo <= X <= Hi, on one integer type, which may be named. All three are evaluated.
type InRange struct {
	Node
	X, Lo, Hi Expr
}

// InSlice reports whether X equals an element of Slice. X has the element type: a bool, string,
// integer, float or duration, so slices.Contains is right. Other cases of `in` become a [Fold].
type InSlice struct {
	Node
	X, Slice Expr
}

// InMap reports whether Key, which has the key type, is a key of Map.
type InMap struct {
	Node
	Key, Map  Expr
	ByInstant bool // as for a [Lookup]
}
