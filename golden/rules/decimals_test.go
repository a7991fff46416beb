package rules

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// This file draws decimals, the numbers of other packages, rounding to places and f-strings.

// decimalFact returns a random expression that reads f.Price, f.Big or f.Ratio as a decimal.
func (g *generator) decimalFact() numeric {
	price := func(s *state) number { return decimal(string(s.Price)) }
	return pick(g,
		numericOf(fraction, price, "decimal(f.Price)"),
		numericOf(fraction, price, "(+f.Price)"),
		numericOf(fraction, func(s *state) number { return fromBig(s.Big) }, "(+f.Big)"),
		numericOf(fraction, func(s *state) number { return number{exact: s.Ratio} }, "decimal(f.Ratio)"),
	)
}

// decimalForm returns a random expression that only decimals have: a remainder of two decimals, or
// a rounding to some number of places.
func (g *generator) decimalForm(depth int) numeric {
	x := g.number(pick(g, fraction, fraction, float), depth)
	if x.kind == fraction && g.IntN(4) == 0 {
		y := g.number(fraction, depth)
		return numericOf(fraction, func(s *state) number { return remainder(x.eval(s), y.eval(s)) }, "(%s %% %s)", x, y)
	}
	how, places := pick(g, "round", "roundEven", "floor", "ceil"), pick(g, 2, 2, 2, 0, 1, 4, -2, 18, 19, 40)
	return numericOf(fraction, func(s *state) number { return toPlaces(how, printed(x.eval(s)), places) }, "%s(%s, %d)", how, x, places)
}

// interpolated returns a random f-string with escaped braces and two numbers, one of them printed
// to fixed places.
func (g *generator) interpolated(depth int) expr[string] {
	x, y, places := g.number(pick(g, fraction, float), depth), g.number(fraction, depth), pick(g, 2, 2, 0, 5, 20)
	return exprOf(func(s *state) string {
		fixed := toPlaces("round", printed(x.eval(s)), places).exact.FloatString(places)
		return fmt.Sprintf("{%s} and %s", fixed, digitsOf(y.eval(s)))
	}, `f"{{{fixed(%s, %d)}}} and {%s}"`, x, places, y)
}

// printed converts a float to the shortest decimal that identifies it, however many digits that
// takes, and panics for NaN or an infinity. It returns an exact n unchanged.
func printed(n number) number {
	switch {
	case n.exact != nil:
		return n
	case math.IsNaN(n.float):
		panic(notANumber)
	case math.IsInf(n.float, 0):
		panic(overflow)
	}
	return decimal(strconv.FormatFloat(n.float, 'g', -1, 64))
}

func digitsOf(n number) string {
	if places, ends := n.exact.FloatPrec(); ends {
		return n.exact.FloatString(places)
	}
	if n.exact.Num().BitLen()-n.exact.Denom().BitLen() > 44 { // a large number keeps its whole part and two places
		return n.exact.FloatString(2)
	}
	return new(big.Float).SetPrec(53).SetRat(n.exact).Text('f', -1)
}

// toPlaces rounds the exact number n to the given decimal places. how is "round", "roundEven",
// "floor" or "ceil".
func toPlaces(how string, n number, places int) number {
	step := decimal(fmt.Sprint("1e", -places)).exact
	steps := new(big.Rat).Quo(n.exact, step)
	count := new(big.Int).Div(steps.Num(), steps.Denom())
	above := new(big.Rat).Sub(steps, new(big.Rat).SetInt(count))
	half := above.Cmp(big.NewRat(1, 2))
	goesUp := map[string]bool{
		"ceil":      above.Sign() > 0,
		"round":     half > 0 || half == 0 && steps.Sign() > 0,
		"roundEven": half > 0 || half == 0 && count.Bit(0) == 1,
	}
	if goesUp[how] {
		count.Add(count, big.NewInt(1))
	}
	return number{exact: step.Mul(step, new(big.Rat).SetInt(count))}
}

func remainder(x, y number) number {
	if y.exact.Sign() == 0 {
		panic(zeroDivisor)
	}
	quotient := new(big.Rat).Quo(x.exact, y.exact)
	times := fromBig(new(big.Int).Quo(quotient.Num(), quotient.Denom())).exact
	return capped(new(big.Rat).Sub(x.exact, times.Mul(times, y.exact)))
}

// halfOpen is the [thresholdTest] `x in a..<b`. It swaps the constants a and b if a is the greater.
func halfOpen(_ *generator, x, a, b numeric) expr[bool] {
	if compare(">", a.eval(nil), b.eval(nil)) {
		a, b = b, a
	}
	return exprOf(func(s *state) bool {
		n := constantOf(x.kind, x.eval(s), "")
		n.constant = false
		return compared(max(x.kind, a.kind), n, ">=", a).eval(s) && compared(max(x.kind, b.kind), n, "<", b).eval(s)
	}, "(%s in %s..<%s)", x, a, b)
}
