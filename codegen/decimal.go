package codegen

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/exact"
)

// decimal writes a decimal constant so that a reader finds the number as the rule has it:
//
//	1000  exact.Int(1000)
//	5.90  exact.Literal(5.90*10, 10)
//	1/3   exact.Literal(1, 3)
//
// Go evaluates 5.90*10 exactly, to the integer 59, while it compiles.
func (e *emitter) decimal(c *hir.DecimalConst) *jen.Statement {
	num, den, digits := c.Value.Num(), c.Value.Denom(), c.Literal
	if places, ends := c.Value.FloatPrec(); digits == "" && ends {
		digits = c.Value.FloatString(places)
	}
	switch {
	case !c.IsShort():
		if digits == "" {
			digits = c.Value.RatString()
		}
		return e.RuntimeSub("exact", "LongRatio").Call(withNote(e.digitGroups(num), digits), e.digitGroups(den))
	case c.Value.IsInt():
		return e.RuntimeSub("exact", "Int").Call(jen.Id(digits))
	}
	normalized := exact.FromBigRat(c.Value)
	numerator, denominator := jen.Id(strconv.FormatInt(normalized.Num(), 10)), strconv.FormatInt(normalized.Den(), 10)
	if digits != "" {
		numerator = jen.Id(digits).Op("*").Id(denominator)
	}
	return e.RuntimeSub("exact", "Literal").Call(numerator, jen.Id(denominator))
}

// digitGroups writes n as an argument of exact.LongRatio: a slice with 18 decimal digits in each element.
func (e *emitter) digitGroups(n *big.Int) *jen.Statement {
	var groups []*hir.Const
	for rest := new(big.Int).Set(n); rest.Sign() != 0; {
		_, group := rest.QuoRem(rest, big.NewInt(1e18), new(big.Int))
		groups = append(groups, hir.Int(group.Int64()))
	}
	slices.Reverse(groups)
	return e.expr(hir.ListOf(ir.Int64, groups))
}

// exact writes an operation of exact arithmetic as a call of the runtime.
func (e *emitter) exact(x *hir.Exact) *jen.Statement {
	if x.Op.IsMethod() {
		return e.operand(x.Args[0]).Dot(x.RuntimeName()).Call(e.exprs(x.Args[1:])...)
	}
	return e.RuntimeSub("exact", x.RuntimeName()).Call(e.exprs(x.Args)...)
}
