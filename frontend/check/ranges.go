package check

import (
	"go/token"
	"go/types"
	"math/big"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

func asRange(e syntax.Expr) *syntax.Binary {
	if span, ok := syntax.Unparen(e).(*syntax.Binary); ok && span.Op == syntax.OpRange {
		return span
	}
	return nil
}

// below returns the operator for testing a value against the upper end of span: < for `..<`, and <=
// for `..`.
func below(span *syntax.Binary) token.Token {
	if span.Open {
		return token.LSS
	}
	return token.LEQ
}

// ends checks the two ends of `lo..hi` or `lo..<hi`. sought is the value that is tested against the
// range, or invalid if there is none. An end that is a loose value takes its kind from the other
// end, or from sought.
func (c *checker) ends(span *syntax.Binary, sought operand) (lo, hi operand) {
	lo, hi = c.checkDigitsBeside(c.value(span.X), sought), c.checkDigitsBeside(c.value(span.Y), sought)
	lo, hi = c.inOrder(c.coerceBeside(lo, hi, sought)), c.coerceBeside(hi, lo, sought)
	if !lo.ok() {
		return invalid, invalid
	}
	hi = c.inOrder(hi)
	if !hi.ok() || !c.comparable(span.Range, token.LEQ, lo, hi) {
		return invalid, invalid
	}
	if ordered, known := c.foldComparison(below(span), lo, hi); known && !ordered {
		c.diagnostics.Warnf(span.Range, "the range %s is empty", quote(span.Range)).Hintf("write the smaller end first")
	}
	return lo, hi
}

func (c *checker) inOrder(x operand) operand {
	x = c.numeric(x)
	if x.ok() && (!isOrdered(x.kind()) || x.kind() == ir.KindString) {
		c.wrongKind(x, "a range", "numbers, durations, times or dates").Hintf("write two comparisons: x >= low and x <= high")
		return invalid
	}
	return x
}

// bounds checks a range that a loop runs over, and returns its first and last integer, both
// included.
func (c *checker) bounds(span *syntax.Binary) (first, last operand) {
	first, last = c.ends(span, invalid)
	first, last = c.coerce(first, ir.KindSigned), c.coerce(last, ir.KindSigned)
	for _, end := range []operand{first, last} {
		if end.ok() && !end.kind().IsInteger() {
			c.wrongKind(end, "a loop through a range", "whole numbers")
			return invalid, invalid
		}
	}
	if span.Open {
		last = c.previous(last)
	}
	return first, last
}

func (c *checker) previous(x operand) operand {
	if !x.ok() {
		return invalid
	}
	return c.calculate(x.at, ir.Sub, x, c.integer(x.at, big.NewInt(1)))
}

func (c *checker) inRange(at diag.Range, x operand, span *syntax.Binary) operand {
	if !isLoose(x) {
		x = c.inOrder(x)
	}
	if !x.ok() {
		return invalid
	}
	lo, hi := c.ends(span, x)
	x = c.coerceToCompare(x, lo, hi)
	if !lo.ok() || !c.comparable(at, token.GEQ, x, lo) || !c.comparable(at, token.LEQ, x, hi) {
		return invalid
	}
	op, whole := below(span), x.kind().IsInteger() && lo.kind().IsInteger() && hi.kind().IsInteger()
	if whole && span.Open && hi.constant() != nil {
		op, hi = token.LEQ, c.previous(hi)
	}
	if whole && op == token.LEQ && (x.constant() == nil || lo.constant() == nil || hi.constant() == nil) {
		for _, t := range []types.Type{x.Type(), ir.Int64, ir.Uint64} {
			if c.canSpell(t) && alwaysFits(x, t) && alwaysFits(lo, t) && alwaysFits(hi, t) {
				return value(at, &ir.InRange{Node: c.node(at, ir.Bool), X: c.to(x, t).Expr, Lo: c.to(lo, t).Expr, Hi: c.to(hi, t).Expr})
			}
		}
	}
	return c.share(at, x, func(x func() operand) operand {
		return c.share(at, lo, func(lo func() operand) operand {
			return c.share(at, hi, func(hi func() operand) operand {
				return c.join(at, syntax.OpAnd, c.compare(at, token.GEQ, x(), lo()), c.compare(at, op, x(), hi()))
			})
		})
	})
}

// alwaysFits reports whether the integer x converts to the integer type t without failing.
func alwaysFits(x operand, t types.Type) bool {
	if v := x.constant(); v != nil {
		return ir.FitsEverywhere(v, t)
	}
	return ir.Fits(x.Type(), t)
}
