package check

import (
	"go/constant"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// unify converts one or more alternatives to a common type. what is the subject of an error
// message, such as "the values of a list".
func (c *checker) unify(alternatives []operand, what string) (unified []operand, ok bool) {
	if slices.ContainsFunc(alternatives, isFailure) {
		return c.unifyAroundFailures(alternatives, what)
	}
	if i := slices.IndexFunc(alternatives, isCopyOrLetOfOne); i >= 0 && !slices.ContainsFunc(alternatives, hasType) {
		alternatives = slices.Clone(alternatives)
		alternatives[i] = c.withDefaultType(alternatives[i]) // the type of its source, which the others then take
	}
	var typed []operand
	for _, x := range alternatives {
		if !x.ok() {
			return nil, false
		}
		if let, ok := x.Expr.(*untypedLet); ok && let.read != nil {
			x = let.read(x.at)
			if !x.ok() {
				return nil, false
			}
		}
		if !isUntyped(x) {
			typed = append(typed, x)
		}
	}
	var t, unit types.Type
	if len(typed) == 0 {
		t = c.commonListType(alternatives, what)
	} else {
		t, unit = c.commonType(typed, what)
	}
	if t == nil {
		return nil, false
	}
	t = c.variableFor(alternatives[0].at, t)
	if t == nil {
		return nil, false
	}
	unified = make([]operand, len(alternatives))
	for i, x := range alternatives {
		unified[i] = c.assign(x, place{typ: t, name: what, declared: true, inferred: true}).in(unit)
		if !unified[i].ok() {
			return nil, false
		}
	}
	return unified, true
}

// hasType reports whether x has a type of its own, or is a let that an earlier use has given one.
func hasType(x operand) bool {
	let, isLet := x.Expr.(*untypedLet)
	return !isUntyped(x) || isLet && let.read != nil
}

// commonType returns a type to which all of xs can be converted, or nil after an error. unit is the
// named type that the values count as, or nil.
func (c *checker) commonType(xs []operand, what string) (t, unit types.Type) {
	first := xs[0]
	same := true
	for _, x := range xs {
		same = same && types.Identical(x.Type(), first.Type())
	}
	if same && !isScalar(first.kind()) && !first.kind().IsNumber() {
		return first.Type(), nil
	}
	// Do not convert a long decimal to `any`, where it would become a float and lose digits.
	exact := slices.ContainsFunc(xs, func(x operand) bool { return x.kind() == ir.KindDecimal && !isShort(x) || x.isForeign() })
	for _, x := range xs {
		if x.kind() == ir.KindInterface && !(exact && isLoose(x)) {
			return x.Type(), nil
		}
	}
	values := make([]operand, len(xs))
	owner := invalid
	for i, x := range xs {
		x = c.coerce(c.follow(x), ir.KindReal)
		if !x.ok() {
			return nil, nil
		}
		if x.isForeign() && slices.ContainsFunc(xs, func(y operand) bool { return isNumeric(y.Type()) && !isSameNumber(x, y) }) {
			x = c.numeric(x)
		}
		values[i] = x
		if x.named() == nil {
			continue
		}
		if owner.ok() && !types.Identical(owner.named(), x.named()) {
			c.errorf(x.at, "%s must be of one type, but %s is %s and %s is %s", what, owner, c.describe(owner), x, c.describe(x))
			return nil, nil
		}
		owner, unit = x, x.named()
	}
	first = values[0]
	for _, x := range values {
		switch {
		case x.kind() == ir.KindDuration && first.isZero():
			first = x
		case x.kind() == first.kind(), x.kind().IsNumber() && first.kind().IsNumber(), first.kind() == ir.KindDuration && x.isZero():
		default:
			d := c.errorf(x.at, "%s must be of one kind, but %s is %s and %s is %s", what, first, c.describe(first), x, c.describe(x))
			c.hintAtConversion(d, x, first.kind())
			return nil, nil
		}
	}
	switch {
	case first.kind().IsNumber():
		return commonNumberType(values), unit
	case unit != nil && slices.ContainsFunc(values, func(x operand) bool { return !c.surelyIn(x, unit) }):
		return ir.String, nil
	case unit != nil:
		return unit, unit
	}
	return first.Type(), nil
}

// commonNumberType returns the common type of the numbers xs. It prefers the type of the
// non-constant values, if the constants fit in it: an int8 and the literal 1 give int8.
func commonNumberType(xs []operand) types.Type {
	lead := xs[0]
	for _, x := range xs {
		if lead.constant() != nil && (x.constant() == nil || namedScalar(x.Type()) != nil) {
			lead = x
		}
	}
	kept, unsigned := true, true
	for _, x := range xs {
		switch v := x.constant(); {
		case v == nil:
			kept = kept && types.Identical(x.Type(), lead.Type())
			unsigned = unsigned && x.kind() == ir.KindUnsigned
		case lead.kind().IsInteger():
			kept = kept && x.kind().IsInteger() && ir.FitsEverywhere(v, lead.Type())
			unsigned = unsigned && ir.FitsEverywhere(v, ir.Uint64)
		default:
			kept = kept && (!x.kind().IsFloating() || lead.kind().IsFloating()) && standsFor(x, lead.Type())
		}
	}
	if kept {
		return lead.Type()
	}
	if t := workingType(xs...); t != ir.Int64 || !unsigned {
		return t
	}
	for _, x := range xs {
		if v := x.constant(); v == nil && !ir.Fits(x.Type(), ir.Int64) || v != nil && !ir.FitsEverywhere(v, ir.Int64) {
			return ir.Uint64
		}
	}
	return ir.Int64
}

// standsFor reports whether the constant x still means the same number after conversion to the type
// t. The float64 nearest to 0.1 means 0.1, for example.
func standsFor(x operand, t types.Type) bool {
	before, _ := x.Expr.(*ir.Const).Number()
	converted := ir.Represent(constant.Make(before), t)
	if converted == nil {
		return false
	}
	after, _ := (&ir.Const{Node: ir.Node{Typ: t}, Value: converted}).Number()
	return before.Cmp(after) == 0
}

// unifyElements is like [checker.unify], for the elements of a list. The result of float arithmetic
// becomes a float64, since Go code cannot use a Real.
func (c *checker) unifyElements(elems []operand, what string) ([]operand, bool) {
	elems, ok := c.unify(elems, what)
	for i, x := range elems {
		if x.kind() == ir.KindReal {
			elems[i] = c.toFloat(x, ir.Float64).in(x.unit)
			ok = ok && elems[i].ok()
		}
	}
	return elems, ok
}

// workingType returns the type in which arithmetic on the numbers xs is done: [ir.Real] if any is a
// float or a Real, otherwise a decimal if any is one, and otherwise int64.
func workingType(xs ...operand) types.Type {
	var t types.Type = ir.Int64
	for _, x := range xs {
		switch x.kind() {
		case ir.KindFloat, ir.KindReal:
			return ir.Real
		case ir.KindDecimal:
			t = ir.Decimal
		}
	}
	return t
}
