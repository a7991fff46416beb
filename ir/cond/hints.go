package cond

import (
	"go/constant"
	"go/types"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A hint is an untyped constant that is worth trying as the value of an input. A bad hint only
// wastes time, because every example is confirmed by evaluating the conditions.

const (
	maxHints   = 48      // hints for one test
	maxChoices = 64      // values to try for one input
	maxRelated = 16      // tests, and earlier inputs, from which one input's values are drawn
	maxPadding = 1 << 10 // bytes in a made-up text
)

func number(r *big.Rat) ir.Expr { return &ir.Const{Value: constant.Make(r)} }

func textHint(text string) ir.Expr { return &ir.Const{Value: constant.MakeString(text)} }

func numberOf(value ir.Expr) *big.Rat {
	if c, ok := value.(*ir.Const); ok && (c.Value.Kind() == constant.Int || c.Value.Kind() == constant.Float) {
		return c.Rat()
	}
	return nil
}

func textOf(value ir.Expr) (string, bool) { return (&term{node: value}).text() }

// around returns the constant value, followed by value+1 and value-1 if it is a number, or by the
// next and the previous day if it is a time or date.
func around(value ir.Expr) []ir.Expr {
	if n := numberOf(value); n != nil {
		one := big.NewRat(1, 1)
		return []ir.Expr{value, number(new(big.Rat).Add(n, one)), number(new(big.Rat).Sub(n, one))}
	}
	if t, ok := value.(*ir.Time); ok {
		return []ir.Expr{value, &ir.Time{Value: t.Value.AddDate(0, 0, 1)}, &ir.Time{Value: t.Value.AddDate(0, 0, -1)}}
	}
	return []ir.Expr{value}
}

// distance returns 0 if t is a variable, a field, a dereference or a nil test, and 1 for any other
// expression, such as a sum or a call.
func (t *term) distance() int {
	switch t.node.(type) {
	case *ir.Ref, *ir.Field, *ir.Deref, *ir.IsNil:
		return 0
	}
	return 1
}

// hintsFor returns one list of constants for each of tests. They are guesses at input values that
// make the test pass, which a [Search] tries first.
func hintsFor(tests []Test) [][]ir.Expr {
	hints := make([][]ir.Expr, len(tests))
	var searched string // a text that contains a literal of every search that must succeed
	for i, test := range tests {
		unit := int64(1)
		if kind := ir.KindOf(test.Fact.Source().Type()); kind == ir.KindTime || kind == ir.KindDuration {
			unit = int64(time.Second)
		}
		hints[i] = test.Fact.term.inputHints(test.Fact.Samples(test.Set, unit))
		for _, need := range test.Fact.Needs {
			if test.Set.Has(1) && len(searched) < maxPadding {
				searched += need[0].Text
			}
		}
	}
	for i, test := range tests {
		for _, hint := range hints[i] {
			if text, ok := textOf(hint); ok && searched != "" && test.Fact.Kind == valueset.Text {
				hints[i] = append(hints[i], textHint(text+searched))
			}
		}
		if test.Fact.Needs != nil && searched != "" {
			hints[i] = append(hints[i], textHint(searched))
		}
	}
	return hints
}

// inputHints works backwards from values that are wanted for t to values for the inputs of t. To
// make n + 5 equal 12, for example, it suggests 7.
func (t *term) inputHints(wanted []ir.Expr) (hints []ir.Expr) {
	if t.distance() == 0 || t.size > maxInlinedSize {
		return wanted
	}
	wanted = slices.Clone(wanted)
	switch e := t.node.(type) {
	case *ir.Const, *ir.Time:
		return nil
	case *ir.Arith:
		for i, operand := range t.operands {
			if c := numberOf(operand.unconverted().node); c != nil {
				wanted = invert(e.Op, wanted, c, i == 0)
			}
		}
	case *ir.InSet:
		for _, c := range e.Set.Values[:min(len(e.Set.Values), maxElements)] {
			wanted = append(wanted, c)
		}
	default:
		for _, operand := range t.operands {
			if c := operand.unconverted().node; ir.IsConstant(c) {
				wanted = append(wanted, around(c)...)
			}
		}
		if b, ok := e.(*ir.Builtin); ok && b.Func == ir.FuncLen {
			for _, want := range wanted {
				if n := numberOf(want); n != nil && n.Sign() >= 0 && n.Cmp(big.NewRat(maxPadding, 1)) <= 0 {
					length, _ := n.Float64()
					wanted = append(wanted, textHint(strings.Repeat("x", int(math.Ceil(length)))))
				}
			}
		}
	}
	for _, operand := range t.operands {
		hints = append(hints, operand.inputHints(wanted)...)
	}
	return hints[:min(len(hints), maxHints)]
}

// invert solves `x op c == result` for x, for each of results; if first is set, it solves `c op x
// == result`. The solutions are only hints, and need not be exact.
func invert(op ir.ArithOp, results []ir.Expr, c *big.Rat, first bool) (xs []ir.Expr) {
	for _, result := range results {
		x := numberOf(result)
		switch {
		case x == nil:
			continue
		case op == ir.Add:
			x.Sub(x, c)
		case op == ir.Sub && first:
			x.Sub(c, x)
		case op == ir.Sub:
			x.Add(x, c)
		case op == ir.Mul && c.Sign() != 0:
			x.Quo(x, c)
		case (op == ir.Quo || op == ir.Div) && !first:
			x.Mul(x, c)
		}
		xs = append(xs, number(x))
	}
	return xs
}

// lastResort holds common values of every type, which are tried after an input's own hints.
var lastResort = func() []ir.Expr {
	values := []ir.Expr{truth(false), truth(true), textHint("other"), textHint(""), &ir.Time{Value: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}}
	for _, n := range []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 100, -1} {
		values = append(values, integer(n))
	}
	return append(values, valueset.NaN)
}()

// choices returns the distinct constants of type t that the search will try for a newly read input,
// the most promising first. aspect says whether they stand for its value, its length, or whether it
// is nil or present.
func (s *Search) choices(aspect aspect, t types.Type) (choices []ir.Expr) {
	switch aspect {
	case isNil:
		return []ir.Expr{truth(false), truth(true)}
	case isPresent:
		return []ir.Expr{truth(true), truth(false)}
	}
	var hints []ir.Expr
	if aspect == isLength {
		hints = append(hints, integer(1), integer(0), integer(2))
	}
	for i := range min(len(s.hints), maxRelated) {
		hints = append(hints, s.hints[(s.testing+i)%len(s.hints)]...)
	}
	for _, earlier := range s.inputs[max(0, len(s.inputs)-maxRelated):] {
		hints = append(hints, around(earlier.choices[0])...)
	}
	hints = append(hints, lastResort...)

	var closed []string
	for _, value := range ir.EnumValues(t) {
		closed = append(closed, constant.StringVal(value.Val()))
		hints = append(hints, textHint(closed[len(closed)-1]))
	}
	s.Steps -= termSteps * len(hints) / 2
	seen := map[string]bool{}
	for _, hint := range hints {
		near := []ir.Expr{hint}
		if n := numberOf(hint); n != nil && !n.IsInt() && ir.KindOf(t) != ir.KindFloat {
			floor := around(number(new(big.Rat).SetInt(new(big.Int).Div(n.Num(), n.Denom()))))
			if _, writable := n.FloatPrec(); !writable {
				near = nil
			}
			near = append(near, floor[:2]...)
		}
		for _, value := range near {
			text, _ := textOf(value)
			value = typed(value, t)
			if value == nil || closed != nil && !slices.Contains(closed, text) || aspect == isLength && numberOf(value).Sign() < 0 {
				continue
			}
			if spelled := spell(value); !seen[spelled] && len(choices) < maxChoices {
				seen[spelled], choices = true, append(choices, value)
			}
		}
	}
	return choices
}
