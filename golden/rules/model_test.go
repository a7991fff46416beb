package rules

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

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

// state holds the facts and the progress of one evaluation in the model, which is the tests' own
// interpreter of rules.
type state struct {
	*facts.Facts
	line    int // of what is being evaluated
	label   string
	lets    map[int]number // by line
	element int64          // of the innermost loop
}

// A number is a numeric value in the model: the rational in exact or, if that is nil, float.
type number struct {
	exact *big.Rat
	float float64
	long  bool // the float was computed from one that stands for no decimal, so neither does it
}

// onPaper converts a float to the exact decimal that it prints as, if that has at most 15
// significant digits, and otherwise marks it as long. A number that is already exact or long is
// unchanged.
func (n number) onPaper() number {
	if n.exact != nil || n.long {
		return n
	}
	text := fmt.Sprintf("%.14e", n.float)
	if back, _ := strconv.ParseFloat(text, 64); back == n.float && !math.IsInf(back, 0) {
		return decimal(fmt.Sprint(n.float))
	}
	return number{float: n.float, long: true}
}

func decimal(text string) number {
	r, _ := new(big.Rat).SetString(text)
	return number{exact: r}
}

// widened returns the float64 that prints with the same digits as x, so that 0.1 stays 0.1.
func widened(x float32) number {
	wide, _ := strconv.ParseFloat(fmt.Sprint(x), 64)
	return number{float: wide}
}

// capped rounds a result whose denominator has outgrown 512 bits to 100 digits, but no fewer than 50 places.
func capped(r *big.Rat) number {
	if r.Denom().BitLen() <= 512 {
		return number{exact: r}
	} else if r.Denom().BitLen()-r.Num().BitLen() > 4096 {
		return whole(0)
	} else if new(big.Rat).Abs(r).Cmp(decimal("1e50").exact) >= 0 {
		return decimal(r.FloatString(50))
	}
	return decimal(new(big.Float).SetPrec(20_000).SetMode(big.AwayFromZero).SetRat(r).Text('e', 99))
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

// stored converts n to a float64 result. It panics with overflow if n is exact and too large for
// one.
func (n number) stored() float64 {
	if n.exact != nil && math.IsInf(n.float64(), 0) {
		panic(overflow)
	}
	return n.float64()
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
	return capped(map[string]func(a, b *big.Rat) *big.Rat{"+": z.Add, "-": z.Sub, "*": z.Mul, "/": z.Quo}[op](x.exact, y.exact))
}

func power(base *big.Rat, n int64) number {
	if n < 0 && base.Sign() == 0 {
		panic(zeroDivisor)
	} else if n < 0 {
		base = new(big.Rat).Inv(base)
	}
	count := new(big.Int).Abs(big.NewInt(n))
	approximate, factor := big.NewFloat(1).SetPrec(2000), new(big.Float).SetPrec(2000).SetRat(base)
	for i := count.BitLen() - 1; i >= 0; i-- {
		if approximate.Mul(approximate, approximate); count.Bit(i) != 0 {
			approximate.Mul(approximate, factor)
		}
	}
	switch exponent := approximate.MantExp(nil); {
	case approximate.IsInf() || exponent > 4096:
		panic(overflow)
	case exponent < -4096:
		return whole(0)
	case count.BitLen() <= 13:
		return capped(new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), count, nil), new(big.Int).Exp(base.Denom(), count, nil)))
	}
	r, _ := approximate.Rat(nil)
	return capped(r)
}

// floatOp returns `left op right`, where an operand is a float or op is "**". The result is exact
// if [number.onPaper] makes both operands exact and any exponent is an int64. Otherwise it is a
// float. floatOp panics on division by zero, overflow and a newly arising NaN.
func floatOp(op string, left, right number) number {
	if left, right = left.onPaper(), right.onPaper(); left.exact != nil && right.exact != nil {
		if op != "**" {
			return exactOp(op, left, right)
		} else if right.exact.IsInt() && right.exact.Num().IsInt64() {
			return power(left.exact, right.exact.Num().Int64())
		}
	}
	x, y := left.float64(), right.float64()
	isZero := func(n number) bool { return n.float64() == 0 && (n.exact == nil || n.exact.Sign() == 0) }
	z := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "**": math.Pow(x, y)}[op]
	switch {
	case op == "/" && isZero(right), op == "**" && isZero(left) && y < 0:
		panic(zeroDivisor)
	case math.IsInf(z, 0) && !math.IsNaN(x) && !math.IsNaN(y):
		panic(overflow)
	case math.IsNaN(z) && !math.IsNaN(x) && !math.IsNaN(y):
		panic(notANumber)
	}
	return number{float: z, long: true}
}

func rounded(how string, n number) number {
	r := n.onPaper().exact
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

// compare reports whether `x op y` holds for the mathematical values. With NaN, only "!=" holds. If
// one operand is a float and the other exact, the exact one must be an integer.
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

// compareComputed reports whether `x op y` holds, in a comparison with a float where an operand is
// a computed value. It first applies [number.onPaper] to both. If just one is then exact, and is
// not an integer, it is rounded to a float.
func compareComputed(op string, x, y number) bool {
	x, y = x.onPaper(), y.onPaper()
	beside := func(n, other number) number {
		if n.exact != nil && other.exact == nil && !n.exact.IsInt() {
			return number{float: n.float64()}
		}
		return n
	}
	return compare(op, beside(x, y), beside(y, x))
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
