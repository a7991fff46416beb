package rules

import (
	"math"
	"math/big"

	"github.com/rulegen/rulegen/golden/rules/facts"
)

// This file is the arithmetic of the language, written with math/big and nothing of the product's.

// failure is what an evaluation panics with. The program under test prints the same words.
type failure string

const (
	overflow      failure = "overflow"
	zeroDivisor   failure = "division by zero"
	notANumber    failure = "not a number"
	negativeShift failure = "negative shift"
	absent        failure = "missing"
	odd           failure = "odd"
	otherFailure  failure = "other"
)

// state is one evaluation.
type state struct {
	*facts.Facts
	line    int // of what is being evaluated
	label   string
	lets    map[int]number // by line
	element int64          // of the innermost loop
}

// number is an exact value or, if that is nil, a float.
type number struct {
	exact *big.Rat
	float float64
}

func whole[T ~int8 | ~uint8 | ~int16 | ~int32 | ~int | ~int64](n T) number {
	return number{exact: big.NewRat(int64(n), 1)}
}

func fromBig(n *big.Int) number { return number{exact: new(big.Rat).SetInt(n)} }

func (n number) int64() int64 {
	if !n.exact.Num().IsInt64() {
		panic(overflow)
	}
	return n.exact.Num().Int64()
}

func (n number) narrowed() number { return whole(n.int64()) }

func (n number) float64() float64 {
	if n.exact == nil {
		return n.float
	}
	nearest, _ := n.exact.Float64()
	return nearest
}

func integerOp(op string, x, y int64) number {
	a, b, z := big.NewInt(x), big.NewInt(y), new(big.Int)
	switch {
	case (op == "div" || op == "%") && y == 0:
		panic(zeroDivisor)
	case (op == "<<" || op == ">>") && y < 0:
		panic(negativeShift)
	case op == "<<":
		z.Lsh(a, uint(min(y, 100)))
	case op == ">>":
		z.Rsh(a, uint(min(y, 100)))
	default:
		map[string]func(a, b *big.Int) *big.Int{"+": z.Add, "-": z.Sub, "*": z.Mul, "div": z.Quo, "%": z.Rem, "&": z.And, "|": z.Or, "xor": z.Xor}[op](a, b)
	}
	return fromBig(z).narrowed()
}

func exactOp(op string, x, y number) number {
	if op == "/" && y.exact.Sign() == 0 {
		panic(zeroDivisor)
	}
	z := new(big.Rat)
	return number{exact: map[string]func(a, b *big.Rat) *big.Rat{"+": z.Add, "-": z.Sub, "*": z.Mul, "/": z.Quo}[op](x.exact, y.exact)}
}

func floatOp(op string, x, y float64) number {
	z := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "**": math.Pow(x, y)}[op]
	switch {
	case op == "/" && y == 0, op == "**" && x == 0 && y < 0:
		panic(zeroDivisor)
	case math.IsInf(z, 0):
		panic(overflow)
	case math.IsNaN(z) && !math.IsNaN(x) && !math.IsNaN(y):
		panic(notANumber)
	}
	return number{float: z}
}

func rounded(how string, n number) number {
	r := n.exact
	if r == nil {
		if math.IsNaN(n.float) {
			panic(notANumber)
		} else if r = new(big.Rat).SetFloat64(n.float); r == nil {
			panic(overflow)
		}
	}
	floor := func(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }
	switch {
	case how == "ceil", how == "trunc" && r.Sign() < 0:
		return fromBig(new(big.Int).Neg(floor(new(big.Rat).Neg(r)))).narrowed()
	case how == "round":
		size := floor(new(big.Rat).Add(new(big.Rat).Abs(r), big.NewRat(1, 2)))
		return fromBig(size.Mul(size, big.NewInt(int64(r.Sign())))).narrowed()
	}
	return fromBig(floor(r)).narrowed()
}

// compare is by mathematical value. Beside a float, an exact number must be whole.
func compare(op string, x, y number) bool {
	var order int
	if x.exact != nil && y.exact != nil {
		order = x.exact.Cmp(y.exact)
	} else if math.IsNaN(x.float) || math.IsNaN(y.float) {
		return op == "!="
	} else {
		order = x.bigFloat().Cmp(y.bigFloat())
	}
	return ordered(op, order)
}

func ordered(op string, order int) bool {
	return map[string]bool{"==": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[op]
}

func (n number) bigFloat() *big.Float {
	if n.exact != nil {
		return new(big.Float).SetInt(n.exact.Num())
	}
	return big.NewFloat(n.float)
}
