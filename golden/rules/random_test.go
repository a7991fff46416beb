package rules

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/golden/rules/facts"
)

// An expr is a random expression: its source text, and a function that evaluates it in the model.
type expr[T any] struct {
	text string
	eval func(*state) T
}

type kind int

const (
	integer kind = iota
	fraction
	float
)

// numeric is an expression that gives a number.
type numeric struct {
	expr[number]
	kind     kind
	constant bool
}

func numericOf(k kind, eval func(*state) number, format string, args ...any) numeric {
	return numeric{expr: expr[number]{fmt.Sprintf(format, args...), eval}, kind: k}
}

func exprOf[T any](eval func(*state) T, format string, args ...any) expr[T] {
	return expr[T]{fmt.Sprintf(format, args...), eval}
}

func (e expr[T]) String() string { return e.text }

// generator makes random expressions that the checker accepts.
type generator struct {
	*rand.Rand
	lets   []numeric
	inLoop bool
	pairs  []pair // the records of the file's consts
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) constant(k kind) numeric {
	text := strconv.FormatInt(pick(g, facts.Integers...), 10)
	if k != integer {
		text = pick(g, "0.5", "1.15", "0.1", "-2.5", "0.075", "100.0", "0.000000001", "3.0000000000000000000001")
	} else if g.IntN(2) == 0 {
		text = strconv.Itoa(g.IntN(12))
	}
	value, _ := new(big.Rat).SetString(text)
	n := numericOf(min(k, fraction), func(*state) number { return number{exact: value} }, "(%s)", text)
	n.constant = true
	return n
}

// operand returns a random number expression that may be a constant. Callers pair it with one that
// is not, because the checker would compute an operation on two constants itself.
func (g *generator) operand(k kind, depth int) numeric {
	if g.IntN(3) == 0 {
		return g.constant(k)
	}
	return g.number(k, depth)
}

// path returns a read of a number that may be missing, such as f.Next.Opt or f.List[2]. Its eval
// panics with absent only if a step of that path is missing.
func (g *generator) path() numeric {
	need := func(present bool) {
		if !present {
			panic(absent)
		}
	}
	index, key := g.IntN(3), pick(g, "a", "ab")
	element := func(s *state, i int) number { need(0 <= i && i < len(s.List)); return whole(s.List[i]) }
	entry := func(s *state, key string) number { n, ok := s.Map[key]; need(ok); return whole(n) }
	return pick(g,
		numericOf(integer, func(s *state) number { need(s.Opt != nil); return whole(*s.Opt) }, "f.Opt"),
		numericOf(integer, func(s *state) number { need(s.NullOpt.Valid); return whole(s.NullOpt.Int32) }, "f.NullOpt"),
		numericOf(integer, func(s *state) number { need(s.Next != nil); return whole(s.Next.I32) }, "f.Next.I32"),
		numericOf(integer, func(s *state) number { need(s.Next != nil && s.Next.Opt != nil); return whole(*s.Next.Opt) }, "f.Next.Opt"),
		numericOf(integer, func(s *state) number { return element(s, index) }, "f.List[%d]", index),
		numericOf(integer, func(s *state) number { return element(s, int(s.I8)) }, "f.List[f.I8]"),
		numericOf(integer, func(s *state) number { return entry(s, key) }, "f.Map[%q]", key),
		numericOf(integer, func(s *state) number { return entry(s, s.S) }, "f.Map[f.S]"),
	)
}

func (g *generator) leaf(k kind) numeric {
	if let := g.IntN(2*len(g.lets) + 1); let < len(g.lets) && g.lets[let].kind == k {
		return g.lets[let]
	}
	switch {
	case k == fraction && g.IntN(2) == 0:
		return g.decimalFact()
	case k == fraction:
		return g.arithmetic(fraction, pick(g, "*", "+", "/"), g.leaf(integer), g.constant(fraction))
	case k == float:
		return pick(g,
			numericOf(float, func(s *state) number { return number{float: s.F64} }, "f.F64"),
			numericOf(float, func(s *state) number { return widened(s.F32) }, "float(f.F32)"))
	case g.inLoop && g.IntN(2) == 0:
		return numericOf(integer, func(s *state) number { return whole(s.element) }, "x")
	case g.IntN(5) == 0:
		return g.path()
	}
	return pick(g,
		numericOf(integer, func(s *state) number { return whole(s.I8) }, "f.I8"),
		numericOf(integer, func(s *state) number { return whole(s.U8) }, "f.U8"),
		numericOf(integer, func(s *state) number { return whole(s.I32) }, "f.I32"),
		numericOf(integer, func(s *state) number { return whole(s.I) }, "f.I"),
		numericOf(integer, func(s *state) number { return whole(s.I64) }, "f.I64"),
		numericOf(integer, func(s *state) number { return fromBig(new(big.Int).SetUint64(s.U64)) }, "f.U64"),
		numericOf(integer, func(s *state) number { return whole(len(s.List)) }, "len(f.List)"),
	)
}

// arithmetic returns the expression `x op y`, of kind k. If y is a constant with which op always
// fails, such as a zero divisor, it is replaced by a random integer expression.
func (g *generator) arithmetic(k kind, op string, x, y numeric) numeric {
	if y.constant { // the checker refuses a constant that always fails
		sign := y.eval(nil).exact.Sign()
		if sign == 0 && (op == "/" || op == "div" || op == "%") || sign < 0 && (op == "<<" || op == ">>") {
			y = g.leaf(integer)
		}
	}
	return numericOf(k, func(s *state) number {
		switch k {
		case integer:
			left := x.eval(s).int64()
			return integerOp(op, left, y.eval(s).int64())
		case fraction:
			return exactOp(op, x.eval(s), y.eval(s))
		}
		return floatOp(op, x.eval(s), y.eval(s))
	}, "(%s %s %s)", x, op, y)
}

// pair returns two random operands in random order: one of kind k, and one of kind k or an earlier
// kind in the order integer, fraction, float.
func (g *generator) pair(k kind, depth int) (x, y numeric) {
	x, y = g.number(k, depth), g.operand(kind(g.IntN(int(k)+1)), depth)
	if g.IntN(2) == 0 {
		return y, x
	}
	return x, y
}

// as wraps x in int(…) or float(…) if k is integer or float. For decimals it returns x.
func as(k kind, x numeric) numeric {
	switch k {
	case integer:
		return numericOf(k, func(s *state) number { return x.eval(s).narrowed() }, "int(%s)", x)
	case float:
		return numericOf(k, func(s *state) number { return number{float: x.eval(s).stored()} }, "float(%s)", x)
	}
	return x
}

func (g *generator) number(k kind, depth int) numeric {
	if depth <= 0 {
		return g.leaf(k)
	}
	depth -= 1 + g.IntN(2)
	if k != float && g.pairs != nil && g.IntN(12) == 0 {
		return g.dataForm(k, depth)
	}
	switch g.IntN(10) {
	case 0:
		c, x, y := g.condition(depth), as(k, g.number(k, depth)), as(k, g.operand(k, depth))
		return numericOf(k, func(s *state) number {
			if c.eval(s) {
				return x.eval(s)
			}
			return y.eval(s)
		}, "(%s ? %s : %s)", c, x, y)
	case 1:
		return g.signed(k, pick(g, "-", "abs"), as(k, g.number(k, depth)))
	case 2:
		name, x, y := pick(g, "min", "max"), as(k, g.number(k, depth)), as(k, g.operand(k, depth))
		return numericOf(k, func(s *state) number { return extreme(name, x.eval(s), y.eval(s)) }, "%s(%s, %s)", name, x, y)
	case 3:
		return g.total(k, depth)
	case 4, 5, 6:
		if k == integer {
			return g.integerForm(depth)
		} else if k == fraction && g.IntN(2) == 0 {
			return g.decimalForm(depth)
		} else if k == fraction && g.IntN(2) == 0 {
			x, y := g.pair(integer, depth)
			return g.arithmetic(fraction, "/", x, y)
		}
	}
	ops := [][]string{integer: {"+", "-", "*", "+", "-", "*", "div", "%", "&", "|", "xor", "<<", ">>"}, fraction: {"+", "-", "*", "/"}, float: {"+", "-", "*", "/", "**"}}
	x, y := g.pair(k, depth)
	return g.arithmetic(k, pick(g, ops[k]...), x, y)
}

func (g *generator) signed(k kind, name string, x numeric) numeric {
	return numericOf(k, func(s *state) number {
		n := x.eval(s)
		switch {
		case k == float && name == "abs":
			return number{float: math.Abs(n.float)}
		case k == float:
			return number{float: -n.float}
		case name == "-" || n.exact.Sign() < 0:
			n = number{exact: new(big.Rat).Neg(n.exact)}
		}
		if k == integer {
			return n.narrowed()
		}
		return n
	}, "(%s(%s))", name, x)
}

func extreme(name string, x, y number) number {
	switch {
	case x.exact == nil && name == "min":
		return number{float: min(x.float, y.float)}
	case x.exact == nil:
		return number{float: max(x.float, y.float)}
	case compare("<", x, y) == (name == "min"):
		return x
	}
	return y
}

// loop returns the `for … in … if …` part of a random comprehension. Its eval gives a function that
// calls body for each element that passes the filter, until body returns false.
func (g *generator) loop(depth int) expr[func(body func() bool)] {
	list := pick(g,
		exprOf(func(s *state) []int64 { return s.List }, "f.List"),
		exprOf(func(*state) []int64 { return []int64{3, -1, 100} }, "[3, -1, 100]"),
		exprOf(func(s *state) []int64 { return []int64{0, 1, 2, 3}[min(len(s.Items), 4):] }, "len(f.Items)..3"),
		exprOf(func(*state) []int64 { return []int64{math.MaxInt64 - 1, math.MaxInt64} }, "9223372036854775806..9223372036854775807"),
	)
	g.inLoop = true
	filter := exprOf(func(*state) bool { return true }, "")
	if g.IntN(3) == 0 {
		filter = g.condition(depth)
		filter.text = " if " + filter.text
	}
	return exprOf(func(s *state) func(func() bool) {
		return func(body func() bool) {
			defer func(outer int64) { s.element = outer }(s.element)
			for _, s.element = range list.eval(s) {
				if filter.eval(s) && !body() {
					return
				}
			}
		}
	}, "for x in %s%s", list, filter)
}

func (g *generator) total(k kind, depth int) numeric {
	defer func(outer bool) { g.inLoop = outer }(g.inLoop)
	name, loop := pick(g, "sum", "sum", "min", "max"), g.nestedLoop(depth)
	x := as(k, g.number(k, depth))
	return numericOf(k, func(s *state) number {
		result, seen := whole(0), name == "sum"
		loop.eval(s)(func() bool {
			switch n := x.eval(s); {
			case name == "sum":
				result = add(k, result, n)
			case seen:
				result = extreme(name, result, n)
			default:
				result, seen = n, true
			}
			return true
		})
		if !seen {
			panic(otherFailure)
		}
		return result
	}, "%s(%s %s)", name, x, loop)
}

func add(k kind, x, y number) number {
	switch k {
	case integer:
		return integerOp("+", x.int64(), y.int64())
	case fraction:
		return exactOp("+", x, y)
	}
	return floatOp("+", x, y)
}

// integerForm gives one of the expressions that only integers have.
func (g *generator) integerForm(depth int) numeric {
	switch g.IntN(20) {
	case 14, 15, 16, 17, 18, 19:
		return g.fromList(depth)
	case 10, 11:
		return g.calendarForm(depth)
	case 12, 13:
		return g.listForm(depth)
	case 0, 1:
		path, fallback := g.path(), as(integer, g.operand(integer, depth))
		return numericOf(integer, func(s *state) number {
			var n number
			if attempt(func() { n = path.eval(s) }) == absent {
				return fallback.eval(s)
			}
			return n
		}, "(%s ?? %s)", path, fallback)
	case 2:
		x := g.number(integer, depth)
		return numericOf(integer, func(s *state) number {
			n, err := s.Even(x.eval(s).int64())
			if err != nil {
				panic(odd)
			}
			return whole(n)
		}, "f.Even(%s)", x)
	case 3, 6: // a value read before the call must be kept, and a check made before it repeated
		spoil := numericOf(integer, func(s *state) number { return whole(s.Spoil()) }, "f.Spoil()")
		x := pick(g, g.path(), numericOf(integer, func(s *state) number { return whole(s.I) }, "f.I"))
		return g.arithmetic(integer, "xor", g.arithmetic(integer, "-", x, spoil), x)
	case 4:
		text := g.text(depth)
		return pick(g,
			numericOf(integer, func(s *state) number { return whole(len([]rune(text.eval(s)))) }, "len(%s)", text),
			numericOf(integer, func(s *state) number {
				n, ok := new(big.Int).SetString(text.eval(s), 10)
				if !ok {
					panic(otherFailure)
				}
				return fromBig(n).narrowed()
			}, "int(%s)", text),
			numericOf(integer, func(s *state) number {
				total := whole(0)
				for _, item := range s.Items {
					total = add(integer, total, integerOp("*", item.Cents, int64(item.Quantity)))
				}
				return total
			}, "sum(item.Cents * item.Quantity for item in f.Items)"))
	case 5:
		d := g.duration(depth)
		return numericOf(integer, d.eval, "(%s div 1ms)", d).then(func(n number) number { return integerOp("div", n.int64(), 1e6) })
	}
	how, x := pick(g, "round", "floor", "ceil"), g.number(pick(g, fraction, fraction, float), depth+1)
	return numericOf(integer, func(s *state) number { return rounded(how, x.eval(s)) }, "%s(%s)", how, x)
}

func (n numeric) then(change func(number) number) numeric {
	return numericOf(n.kind, func(s *state) number { return change(n.eval(s)) }, "%s", n)
}

// attempt runs evaluate, and returns its failure or "".
func attempt(evaluate func()) (failed failure) {
	defer func() {
		if r := recover(); r != nil {
			if failed, _ = r.(failure); failed == "" {
				panic(r)
			}
		}
	}()
	evaluate()
	return ""
}

func nanoseconds(t time.Time) number {
	return exactOp("+", exactOp("*", whole(t.Unix()), whole(time.Second)), whole(t.Nanosecond()))
}

// duration returns a random expression of type duration, whose value in the model is in
// nanoseconds.
func (g *generator) duration(depth int) expr[number] {
	factor := g.operand(fraction, depth)
	return pick(g,
		exprOf(func(s *state) number { return integerOp("+", int64(s.D), int64(90*time.Minute)) }, "(f.D + 1h30m)"),
		exprOf(func(s *state) number { return rounded("trunc", exactOp("*", whole(s.D), factor.eval(s))) }, "(f.D * %s)", factor),
		exprOf(func(s *state) number {
			return exactOp("-", exactOp("-", nanoseconds(s.To), whole(s.D)), nanoseconds(s.From)).narrowed()
		}, "(f.To - f.D - f.From)"),
	)
}

func (g *generator) text(depth int) expr[string] {
	if depth <= 0 {
		return exprOf(func(s *state) string { return s.S }, "f.S")
	}
	x, suffix := g.text(depth-1), pick(g, facts.Texts...)
	n := g.number(integer, depth-1)
	return pick(g,
		exprOf(func(s *state) string { return x.eval(s) + suffix }, "(%s + %q)", x, suffix),
		exprOf(func(s *state) string { return strings.ToUpper(x.eval(s)) }, "upper(%s)", x),
		exprOf(func(s *state) string { return strings.TrimSpace(x.eval(s)) }, "trim(%s)", x),
		exprOf(func(s *state) string { return n.eval(s).exact.RatString() }, "string(%s)", n),
		g.interpolated(depth-1),
		g.edited(x), g.edited(x),
	)
}
