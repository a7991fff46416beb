package hir

import (
	"math/big"
	"slices"
)

// The import paths of the runtime's packages for exact arithmetic, dates and time zones.
const (
	ExactPackage    = Runtime + "/exact"
	CalendarPackage = Runtime + "/calendar"
	ZonePackage     = Runtime + "/zone"
)

// DecimalConst is a constant of type decimal.
type DecimalConst struct {
	Value *big.Rat
	// Literal is the number as the user wrote it, such as "5.90", if that is also a Go literal with
	// this value. Otherwise Literal is empty.
	Literal string
}

// IsShort reports whether the numerator and the denominator each fit in an int64. A short constant
// costs nothing at run time and may stand in a static table, whereas a long one allocates.
func (c *DecimalConst) IsShort() bool { return c.Value.Num().IsInt64() && c.Value.Denom().IsInt64() }

// Exact is an operation of the runtime's exact arithmetic. Its operands are decimals or Reals,
// where a Real ([ir.Real]) is the result of arithmetic on floats. Passes match on Op to find a
// cheaper way to the same result, and only codegen turns the node into a call.
type Exact struct {
	Op   ExactOp
	Args []Expr
	Real bool // the first of Args is a Real
	Raw  bool // the decimal that results need not be normalized
	Bits int  // only for ExactInt: the integer lies in [-2^Bits, 2^Bits)
}

// RuntimeName returns the name of the runtime's function or method that performs e.
func (e *Exact) RuntimeName() string {
	if e.Raw {
		return e.Op.String() + "Raw"
	}
	return e.Op.String()
}

// ExactOp says which operation an [Exact] performs.
type ExactOp int

// The operations of exact arithmetic. An operation that can fail has a second result, an ok or an
// error. It is then the whole value of a [Define], and the next statement is a guard that checks
// the second result: see [AwaitsGuard].
const (
	// Conversions that give a decimal.

	ExactInt   ExactOp = iota // from an int64 expression that is cheap to evaluate twice
	ExactUint                 // from a uint64
	ExactRatio                // from an int64 numerator and a positive int64 denominator

	// Conversions that give a Real.

	ExactFromFloat64
	ExactFromFloat32
	ExactFromDecimal
	ExactFromLoose // from the number in a loose value, a loose.Numeric

	// Arithmetic, whose result has the type of its operands. On Reals, the first five can fail.

	ExactAdd
	ExactSub
	ExactMul
	ExactDiv
	ExactPow // only on Reals
	ExactNeg
	ExactAbs
	ExactMin
	ExactMax

	// Comparisons. All but ExactCompare take two decimals and give a bool.

	ExactCompare // gives a number with the sign of x - y, and is the whole value of a Define
	ExactEquals
	ExactLess
	ExactAtMost
	ExactGreater
	ExactAtLeast

	// Roundings to an int64, which can fail.

	ExactRound
	ExactRoundEven
	ExactFloor
	ExactCeil
	ExactTrunc

	// Roundings to a decimal with as many places as the second argument says, which can fail.

	ExactRoundTo
	ExactRoundEvenTo
	ExactFloorTo
	ExactCeilTo

	// Roundings to the nearest float, which can fail.

	ExactFloat32
	ExactFloat64
)

var exactNames = [...]string{
	ExactInt: "Int", ExactUint: "Uint", ExactRatio: "Ratio",
	ExactFromFloat64: "Float", ExactFromFloat32: "Float32", ExactFromDecimal: "Real", ExactFromLoose: "Exact",
	ExactAdd: "Add", ExactSub: "Sub", ExactMul: "Mul", ExactDiv: "Div", ExactPow: "Pow",
	ExactNeg: "Neg", ExactAbs: "Abs", ExactMin: "Min", ExactMax: "Max",
	ExactCompare: "Compare", ExactEquals: "Equals",
	ExactLess: "Less", ExactAtMost: "AtMost", ExactGreater: "Greater", ExactAtLeast: "AtLeast",
	ExactRound: "Round", ExactRoundEven: "RoundEven", ExactFloor: "Floor", ExactCeil: "Ceil", ExactTrunc: "Trunc",
	ExactRoundTo: "RoundTo", ExactRoundEvenTo: "RoundEvenTo", ExactFloorTo: "FloorTo", ExactCeilTo: "CeilTo",
	ExactFloat32: "Float32", ExactFloat64: "Float64",
}

// String returns the name of the runtime's function or method that performs op.
func (op ExactOp) String() string { return exactNames[op] }

// IsMethod reports whether the runtime performs op by a method of the first argument. The other
// operations are functions of package exact.
func (op ExactOp) IsMethod() bool { return op >= ExactFromDecimal }

// IsArithmetic reports whether op computes a decimal from decimals, or a Real from Reals.
func (op ExactOp) IsArithmetic() bool { return ExactAdd <= op && op <= ExactMax }

// ExactMethod returns the operation that the named method of a decimal or a Real performs. It
// reports false for a method that no pass needs to understand, such as String.
func ExactMethod(name string) (ExactOp, bool) {
	i := slices.Index(exactNames[ExactAdd:], name)
	return ExactAdd + ExactOp(i), i >= 0
}

// AwaitsGuard reports whether the last statement of body is an [Exact] operation that can fail.
// The next statement must then be a guard that handles the failure by a return or a break. Passes
// rely on this, because they move the operation and its guard into a branch together.
func AwaitsGuard(body []Stmt) bool {
	if len(body) == 0 {
		return false
	}
	define, ok := body[len(body)-1].(*Define)
	if !ok || len(define.Vars) < 2 {
		return false
	}
	_, exact := define.Value.(*Exact)
	return exact
}
