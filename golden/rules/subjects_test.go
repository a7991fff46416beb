package rules

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// A subject is what the rules of a set compare with thresholds. To test a new kind of value, give
// it a field and a dial in package facts, and a unit and an entry in subjects here.
type subject struct {
	numeric
	*unit
}

// A unit says how thresholds are written. The model holds every ordered value as a number.
type unit struct {
	// near returns a constant at or close to a value, if there is one.
	near func(value number) (numeric, bool)
	// tests are the forms that the language has for this unit.
	tests []thresholdTest
}

var subjects = []func(g *generator) subject{
	(*generator).dateSubject, (*generator).dateSubject,
	func(g *generator) subject { return plain(g.calendarForm(0)) },
	func(g *generator) subject { return plain(g.leaf(integer)) },
	func(g *generator) subject { return plain(g.leaf(pick(g, fraction, float))) },
	func(g *generator) subject { return plain(g.decimalFact()) },
	func(g *generator) subject { return plain(g.decimalForm(0)) },
	func(g *generator) subject { return plain(g.path()) },
	looseSubject,
	func(g *generator) subject { return plain(g.integerForm(0)) },
	func(g *generator) subject { return plain(g.number(kind(g.IntN(3)), 2)) },
	func(g *generator) subject { return plain(g.total(kind(g.IntN(3)), 0)) },
	func(g *generator) subject {
		return plain(numericOf(float, func(s *state) number { return widened(s.F32) }, "f.F32"))
	},
	func(g *generator) subject { return plain(g.priced()) },
	func(g *generator) subject { return plain(g.rounding(g.priced())) },
	func(g *generator) subject { return plain(g.rounding(g.leaf(float))) },
	func(g *generator) subject {
		hours := func(s *state) number { return exactOp("/", whole(s.D), whole(time.Hour)) }
		return plain(g.rounding(numericOf(fraction, hours, "f.D / 1h")))
	},
	func(g *generator) subject {
		return subject{numericOf(integer, func(s *state) number { return whole(s.D) }, "f.D"), durations}
	},
	func(g *generator) subject { return subject{numeric{expr: g.duration(0)}, durations} },
	func(g *generator) subject {
		return subject{numericOf(integer, func(s *state) number { return nanoseconds(s.From) }, "f.From"), times}
	},
}

func plain(n numeric) subject {
	return subject{n, []*unit{integer: integers, fraction: fractions, float: floats}[n.kind]}
}

// priced returns a random fact multiplied or divided by a decimal constant, such as 1.15.
func (g *generator) priced() numeric {
	k := pick(g, integer, integer, float)
	return g.arithmetic(max(k, fraction), pick(g, "*", "*", "/"), g.leaf(k), written(fraction, pick(g, "1.15", "0.075", "100.0", "-0.5")))
}

func (g *generator) rounding(x numeric) numeric {
	how := pick(g, "round", "floor", "ceil")
	return numericOf(integer, func(s *state) number { return rounded(how, x.eval(s)) }, "%s(%s)", how, x)
}

// written returns a constant expression of kind k for a number literal such as "1.25".
func written(k kind, text string) numeric { return constantOf(k, decimal(text), "("+text+")") }

func constantOf(k kind, value number, text string) numeric {
	return numeric{expr: expr[number]{text, func(*state) number { return value }}, kind: k, constant: true}
}

var (
	integers = &unit{
		func(n number) (numeric, bool) { return written(integer, n.exact.RatString()), n.exact.Num().IsInt64() },
		[]thresholdTest{against, against, against, halfAbove, between, halfOpen, among},
	}
	fractions = &unit{
		func(n number) (numeric, bool) {
			return written(fraction, n.exact.FloatString(4)), math.Abs(n.float64()) < 1e30
		},
		[]thresholdTest{against, against, halfOpen},
	}
	floats = &unit{
		func(n number) (numeric, bool) {
			x := n.float64()
			if size := math.Abs(x); x != 0 && !(1e-9 < size && size < 1e15) {
				return numeric{}, false
			}
			text := strconv.FormatFloat(x, 'f', -1, 64)
			if !strings.Contains(text, ".") {
				text += ".0"
			}
			return written(fraction, text), true
		},
		[]thresholdTest{against, against, halfOpen},
	}
	durations = &unit{
		func(n number) (numeric, bool) {
			return constantOf(integer, n, fmt.Sprintf("(%dns)", n.int64())), n.int64() != math.MinInt64
		},
		[]thresholdTest{against, against, between, halfOpen, among},
	}
	times = &unit{
		func(n number) (numeric, bool) {
			seconds, rest := new(big.Int).DivMod(n.exact.Num(), big.NewInt(1e9), new(big.Int))
			t := time.Unix(seconds.Int64(), rest.Int64()).UTC()
			return constantOf(integer, n, fmt.Sprintf("time(%q)", t.Format(time.RFC3339Nano))), 1 <= t.Year() && t.Year() <= 9999
		},
		[]thresholdTest{against, against, halfOpen},
	}
)

// A thresholdTest tests x against one or both of two constants.
type thresholdTest func(g *generator, x, a, b numeric) expr[bool]

func against(g *generator, x, a, _ numeric) expr[bool] {
	k, op := max(x.kind, a.kind), pick(g, comparisons...)
	if g.IntN(4) == 0 {
		return compared(k, a, op, x)
	}
	return compared(k, x, op, a)
}

func halfAbove(g *generator, x, a, b numeric) expr[bool] {
	return against(g, x, written(fraction, exactOp("+", a.eval(nil), decimal("0.5")).exact.FloatString(1)), b)
}

func between(_ *generator, x, a, b numeric) expr[bool] {
	if compare(">", a.eval(nil), b.eval(nil)) {
		a, b = b, a
	}
	return exprOf(func(s *state) bool {
		n := x.eval(s)
		return compare(">=", n, a.eval(s)) && compare("<=", n, b.eval(s))
	}, "(%s in %s..%s)", x, a, b)
}

func among(g *generator, x, a, b numeric) expr[bool] {
	in := pick(g, "in", "not in")
	return exprOf(func(s *state) bool {
		n := x.eval(s)
		return (compare("==", n, a.eval(s)) || compare("==", n, b.eval(s))) == (in == "in")
	}, "(%s %s [%s, %s])", x, in, a, b)
}
