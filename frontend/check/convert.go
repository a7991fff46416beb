package check

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A place is the destination of a value, such as a result, a parameter or a field. It determines
// how the value is converted.
type place struct {
	typ  types.Type // nil if the type had an error, which has been reported
	name string     // the subject of a message, as in "the result of Screen must be …"
	// declared marks a declared result or an explicit conversion, which accepts a value of another
	// named type.
	declared bool
	// argument marks a parameter. A pointer parameter gets the address of the value itself, not of
	// a copy.
	argument bool
	// undeclaredVar marks a flow's var whose type was inferred from its initial value. It only
	// affects a hint.
	undeclaredVar bool
	// sought marks a map key that is looked up, not stored. It may be text that is not among the
	// values of a `type … in […]`.
	sought bool
	// rounds marks an explicit conversion, such as float32(n), which may round an integer.
	rounds bool
	// inferred marks a type that the author did not write, such as the `any` of e.share ?? (e.total / 3).
	// The rule may go on computing with the value, so a number in such an `any` is not rounded to a float.
	inferred bool
}

func (p place) holding(t types.Type) place {
	p.typ = t
	return p
}

// exprFor checks e and converts it for the place p.
func (c *checker) exprFor(e syntax.Expr, p place) operand {
	// Convert each branch of `c ? a : b` separately, since a and b need not have a common type.
	if choice, ok := syntax.Unparen(e).(*syntax.Conditional); ok && p.typ != nil && c.canSpell(p.typ) {
		return c.conditional(choice, &p)
	}
	c.expectAt(e, p.typ)
	c.want(e, p.typ)
	if d := c.regexNamed(e); d != nil && ir.KindOf(p.typ) == ir.KindInterface {
		return c.regexAs(e.Span(), d, p)
	}
	return c.assign(c.expr(e), p)
}

// assign applies the implicit conversions that make x fit the place p, or reports an error.
func (c *checker) assign(x operand, p place) operand {
	if !x.ok() || p.typ == nil {
		return invalid
	}
	if !isKnown(p.typ) {
		c.errorf(x.at, "the type of %s is not known, because of an error where it is declared", p.name)
		return invalid
	}
	if isFailure(x) {
		return failureAs(x, p.typ)
	}
	want := ir.KindOf(p.typ)
	converted, ok := c.assignAcross(x, p)
	if ok {
		return converted
	}
	switch literal := x.Expr.(type) {
	case *untypedLet:
		return c.readFor(literal, x.at, p)
	case *nilLiteral:
		if !canBeNil(p.typ) {
			c.errorf(x.at, "%s must be %s, and cannot be nil", p.name, c.describeType(p.typ))
			return invalid
		}
		return value(x.at, &ir.Nil{Node: c.node(x.at, p.typ)})
	case *listLiteral:
		if isList(want) {
			if !c.spellable(x.at, p.typ) {
				return invalid
			}
			return c.buildList(x.at, literal, p)
		}
	case *recordLiteral:
		if want == ir.KindStruct || want == ir.KindTime || want == ir.KindMap {
			if !c.spellable(x.at, p.typ) {
				return invalid
			}
			return c.buildRecord(literal, p)
		}
	default:
		if !isScalar(want) && want != ir.KindDecimal && !x.kind().IsNumber() && want != ir.KindInterface && (types.AssignableTo(x.Type(), p.typ) || ir.SameInGo(x.Type(), p.typ)) {
			return c.to(x, p.typ)
		}
	}
	switch {
	case want == ir.KindInterface:
		return c.box(x, p)
	case crosses(x, p.typ):
		return c.assignForeign(x, p)
	case x.kind() == ir.KindPointer:
		followed := c.follow(x)
		if followed.ok() && (want != ir.KindPointer || isScalar(followed.kind()) || isNumeric(followed.Type())) {
			return c.assign(followed, p)
		}
	case want == ir.KindPointer && ir.KindOf(ir.Elem(p.typ)) != ir.KindPointer:
		x = c.assign(x, p.holding(ir.Elem(p.typ)))
		if !p.argument && ir.IsPlain(ir.Elem(p.typ)) && x.ok() {
			// Point to a copy, so that the result does not change when the caller later changes its
			// input.
			return c.to(c.share(x.at, x, func(copied func() operand) operand { return c.address(copied()) }), p.typ)
		}
		return c.to(c.address(x), p.typ)
	case x.kind() == want && isScalar(want), x.kind().IsNumber() && want.IsNumber():
		return c.assignScalar(x, p)
	case want == ir.KindDuration && x.isZero():
		return c.to(x, p.typ)
	}
	return c.mismatch(x, p)
}

func (c *checker) assignScalar(x operand, p place) operand {
	x = c.coerce(x, ir.KindOf(p.typ))
	if ir.KindOf(p.typ).IsInteger() && c.isLong(x) {
		x = c.builtin(x.at, ir.FuncTrunc, x)
	}
	if ir.KindOf(p.typ).IsInteger() && !x.kind().IsInteger() {
		d := c.errorf(x.at, "%s must be a whole number, but %s is %s", p.name, x, c.describe(x))
		hintAtRounding(d, x)
		if p.undeclaredVar {
			d.Hint += "; to keep fractions, declare it as `var " + p.name + " decimal`"
		}
		return invalid
	}
	if !c.mixes(x, p) {
		return invalid
	}
	if !p.sought || x.constant() != nil {
		x = c.admit(x, p.typ)
	}
	if ir.KindOf(p.typ) == ir.KindFloat && !p.rounds {
		return c.toFloat(x, p.typ)
	}
	return c.to(x, p.typ)
}

// toFloat converts the number x to the float type t. An integer that t would change is an error.
func (c *checker) toFloat(x operand, t types.Type) operand {
	if v := x.constant(); v != nil && x.kind() != ir.KindFloat && roundsInteger(t, v) {
		c.errorf(x.at, "%s has too many digits for %s", x, c.typeName(t)).Hintf("to round it, write %s(%s)", t.Underlying(), x)
		return invalid
	}
	if !x.kind().IsInteger() || x.constant() != nil {
		return c.to(x, t)
	}
	convert, exactBits := ir.LooseAsFloat64, 53
	if t.Underlying() != ir.Float64 {
		convert, exactBits = ir.LooseAsFloat32, 24
	}
	if _, most := ir.Bits(x.Type()); int(most) > exactBits {
		x = c.checkedRead(x.at, convert, t.Underlying(), []operand{x})
	}
	return c.to(x, t)
}

// mixes returns false, and reports an error, if x and its destination p have two different named
// types, such as Cents and Points. A declared result or an explicit conversion accepts another
// named type, unless x is a Go constant.
func (c *checker) mixes(x operand, p place) bool {
	from, to := x.named(), namedScalar(p.typ)
	// A result accepts another named type, but not a Go constant of one. Returning a Tier constant
	// as a Decision is surely a mistake.
	literal, _ := x.Expr.(*ir.Const)
	converts := p.declared && (literal == nil || literal.Object == nil)
	if from != nil && to != nil && !types.Identical(from, to) && !converts {
		c.errorf(x.at, "%s must have the type %s, but %s has the type %s", p.name, c.typeName(to), x, c.typeName(from)).
			Hintf("if that is meant, write %s(%s)", c.converterTo(to), x)
		return false
	}
	return true
}

// converterTo returns the T for a hint "write T(x)" that makes x compatible with the named type t.
// It is the name of t if this package declares t, and otherwise t's underlying type.
func (c *checker) converterTo(t types.Type) string {
	if types.Unalias(t).(*types.Named).Obj().Pkg() == c.pkg {
		return c.typeName(t)
	}
	// Suggest the underlying type, since another package's type may be private, or not imported
	// here.
	return t.Underlying().String()
}

func (c *checker) mismatch(x operand, p place) operand {
	d := c.errorf(x.at, "%s must be %s, but %s is %s", p.name, c.describeType(p.typ), x, c.describe(x))
	c.hintAtUse(d, x)
	c.hintAtConversion(d, x, ir.KindOf(p.typ))
	if want := ir.KindOf(p.typ); want == ir.KindBool {
		hintAtCondition(d, x)
	} else if want.IsInteger() && x.kind() == ir.KindString && x.constant() != nil {
		c.hintAtConstants(d, p.typ)
	} else if want == ir.KindSlice && isList(x.kind()) && !isUntyped(x) && c.converts(x, ir.Elem(x.Type()), p.holding(ir.Elem(p.typ))) {
		d.Hintf("to convert each value, write [x for x in %s]", x)
	}
	return invalid
}

// converts reports whether a value of type t could be assigned to the destination p. x supplies
// only the source position for the trial. It reports no errors.
func (c *checker) converts(x operand, t types.Type, p place) bool {
	reported := c.diagnostics
	defer func() { c.diagnostics = reported }()
	sample := &ir.Ref{Node: ir.Node{Pos: x.Base().Pos, Typ: t}, Var: &ir.Var{Name: "x", Type: t}}
	return c.assign(value(x.at, sample), p).ok()
}

// hintAtConversion adds a hint on how to convert x to the kind want, if there is a way.
func (c *checker) hintAtConversion(d *diag.Diagnostic, x operand, want ir.Kind) {
	switch have := x.kind(); {
	case want == ir.KindDate || have == ir.KindDate:
		hintAtDates(d, x, want)
	case want == ir.KindDuration && isLikeDuration(x.Type()):
		d.Hintf("if it counts nanoseconds as a duration does, write time.Duration(%[1]s); if not, multiply it by its unit, such as %[1]s * 1s", grouped(x))
	case want == ir.KindString && have == ir.KindSlice && types.Identical(ir.Elem(x.Type()), types.Typ[types.Byte]):
		d.Hintf("to make text of it, write string(%s)", x)
	case want == ir.KindDuration && have.IsNumber() && x.constant() != nil && isLiteral(x):
		d.Hintf("give it a unit, such as %[1]ss, %[1]sm, %[1]sh or %[1]sd", x)
	case want == ir.KindDuration && have.IsNumber():
		d.Hintf("multiply it by a unit, such as %s * 1s", grouped(x))
	case want.IsNumber() && have == ir.KindDuration:
		d.Hintf("divide it by a unit, such as %s / 1s", grouped(x))
	case want == ir.KindString && have.IsNumber() && isLiteral(x):
		d.Hintf(`put it in quotes: "%s"`, x)
	case want == ir.KindString && (have.IsNumber() || have == ir.KindBool || have == ir.KindDuration || have == ir.KindTime):
		d.Hintf("to make text of it, write string(%s)", x)
	case want.IsNumber() && have == ir.KindString && x.constant() != nil:
		if isLiteral(x) && ir.IsDecimalText(constant.StringVal(x.constant())) {
			d.Hintf("write the number without quotes")
		}
	case want.IsNumber() && have == ir.KindString:
		d.Hintf("to read a number from text, write int(%[1]s) or decimal(%[1]s)", x)
	case want == ir.KindTime && have == ir.KindString:
		d.Hintf(`write a time as time("2026-01-31T00:00:00Z")`)
	}
}

// isLikeDuration guesses from its name whether t was declared like `type Timeout time.Duration`.
// go/types records only the underlying int64, so the name is the only evidence.
func isLikeDuration(t types.Type) bool {
	if t == nil || namedScalar(t) == nil || t.Underlying() != ir.Int64 {
		return false
	}
	name := strings.ToLower(types.Unalias(t).(*types.Named).Obj().Name())
	return slices.ContainsFunc([]string{"duration", "timeout", "interval", "delay", "period", "ttl"}, func(word string) bool { return strings.Contains(name, word) })
}

func hintAtRounding(d *diag.Diagnostic, x operand) {
	d.Hintf("say how to round it: round(%s), floor(…) or ceil(…)", x)
	if quotient, ok := x.Expr.(*ir.Arith); ok && quotient.Op == ir.Quo && x.kind() == ir.KindDecimal {
		d.Hint += "; or divide with `div`, which drops the remainder"
	}
}

// isLiteral reports whether x is written as a single number or string.
func isLiteral(x operand) bool {
	text := x.String()
	return x.constant() != nil && grouped(x) == text && text[0] <= '9'
}

// grouped returns the source text of x, in parentheses if it has spaces, so that a hint can put an
// operator beside it.
func grouped(x operand) string {
	if strings.Contains(x.String(), " ") {
		return "(" + x.String() + ")"
	}
	return x.String()
}

// box converts x for a place of interface type. The interface holds the type that Go code would
// expect, such as int for the literal 1.
func (c *checker) box(x operand, p place) operand {
	wanted := p.typ.Underlying().(*types.Interface)
	if wanted.Empty() && x.kind() == ir.KindPointer && isScalar(ir.KindOf(ir.Elem(x.Type()))) {
		x = c.follow(x)
	}
	if wanted.Empty() {
		x = c.asJSON(x, p)
	}
	x = c.goValue(x)
	if p.sought && x.kind() == ir.KindDecimal { // a number among keys of type any, as from YAML, is a float64
		x = c.to(x, ir.Float64)
	}
	if !x.ok() {
		return invalid
	}
	switch {
	case types.AssignableTo(x.Type(), p.typ):
		return c.to(x, p.typ)
	case types.AssignableTo(types.NewPointer(x.Type()), p.typ):
		return c.to(c.address(x), p.typ)
	}
	d := c.errorf(x.at, "%s must be %s, but %s is %s", p.name, c.describeType(p.typ), x, c.describe(x))
	if missing, _ := types.MissingMethod(x.Type(), wanted, true); missing != nil {
		d.Hintf("it needs the method %s", missing.Name())
	}
	return invalid
}

// goValue converts x to the type in which it is passed to Go code that accepts any type. For
// example, 1 becomes an int, and 1.5 a float64.
func (c *checker) goValue(x operand) operand {
	switch {
	case !x.ok():
		return invalid
	case x.kind() == ir.KindReal && ir.KindOf(x.unit) == ir.KindFloat:
		return c.to(x, x.unit)
	case x.kind() == ir.KindDecimal && c.comesFrom(x.Expr, isDeclaredDecimal):
		return x.in(nil)
	case x.kind() == ir.KindDecimal || x.kind() == ir.KindReal:
		return c.to(x, ir.Float64)
	case x.unit != nil && (x.kind() == ir.KindOf(x.unit) || x.kind().IsInteger() && ir.KindOf(x.unit).IsInteger()):
		return c.to(x, x.unit)
	}
	if literal, ok := x.Expr.(*ir.Const); ok && literal.Typ == ir.Int64 && ir.FitsEverywhere(literal.Value, ir.Int) &&
		(literal.Object == nil || literal.Object.Type() != ir.Int64) {
		return c.to(x, ir.Int)
	}
	if list, ok := x.Expr.(*listLiteral); ok {
		return c.listWithDefaultType(x.at, list, forGo)
	}
	return c.withDefaultType(x)
}

// to converts x to the type t. The caller has checked that the conversion is allowed.
func (c *checker) to(x operand, t types.Type) operand {
	switch {
	case !x.ok():
		return invalid
	case ir.KindOf(t) == ir.KindDecimal && x.kind().IsFloating():
		return c.to(c.builtin(x.at, ir.FuncDecimal, x), t)
	case x.constant() != nil && (isScalar(ir.KindOf(t)) || ir.KindOf(t).IsNumber()):
		return c.constantAs(x, t)
	case types.Identical(x.Type(), t):
		return value(x.at, x.Expr)
	case t == ir.Real && x.kind().IsInteger():
		x = c.to(x, ir.Decimal)
	case x.Type().Underlying() == types.Typ[types.Float32] && t.Underlying() == ir.Float64:
		x = c.to(x, ir.Real) // go through the decimal, since Go's conversion turns 0.1 into 0.10000000149
	}
	if renamed, ok := x.Expr.(*ir.Convert); ok && types.Identical(renamed.X.Type(), t) && types.Identical(renamed.Typ.Underlying(), t.Underlying()) {
		return value(x.at, renamed.X)
	}
	if !c.canSpell(t) && types.AssignableTo(x.Type(), t) {
		return x // generated code cannot name t, but Go's assignment converts implicitly
	}
	if !c.spellable(x.at, t) {
		return invalid
	}
	return value(x.at, &ir.Convert{Node: c.node(x.at, t), X: x.Expr})
}

func (c *checker) address(x operand) operand {
	if !x.ok() || x.constant() != nil && !c.spellable(x.at, x.Type()) {
		return invalid
	}
	return value(x.at, &ir.Address{Node: c.node(x.at, types.NewPointer(x.Type())), X: x.Expr})
}

// withDefaultType gives an untyped x the type that it has when its context asks for none: [1, 2]
// becomes a slice of integers, and {...r, fee: 0} has the type of r. It reports an error for any
// other record literal and for nil, which have no default type.
func (c *checker) withDefaultType(x operand) operand {
	switch e := x.Expr.(type) {
	case *ir.Const:
		if e.Typ == ir.Int64 && !ir.FitsEverywhere(e.Value, ir.Int64) && ir.FitsEverywhere(e.Value, ir.Uint64) {
			return c.to(x, ir.Uint64).in(x.unit)
		}
		return c.to(x, e.Typ).in(x.unit)
	case *listLiteral:
		return c.listWithDefaultType(x.at, e, byItself)
	case *recordLiteral:
		if e.syntax.Sources != nil {
			return c.buildRecord(e, place{})
		}
		c.errorf(x.at, "nothing here says what type this record has").
			Hintf("use it as a result, an argument, or a field of another record")
		return invalid
	case *untypedLet:
		if e.read != nil {
			return e.read(x.at)
		}
		if holdsCopy(e.value) {
			return c.readFor(e, x.at, place{})
		}
		c.errorf(x.at, "nothing has said yet what type %s has", x).Hintf("a record takes its type from its first use as a result, an argument or a field")
		return invalid
	case *nilLiteral:
		c.errorf(x.at, "nothing here says what is nil").Hintf("to test for a missing value, write x == nil")
		return invalid
	}
	return x
}

// isUntyped reports whether x is a list literal, a record literal, nil, or a let of one that has no
// type yet. Such a value takes its type from where it is used.
func isUntyped(x operand) bool {
	switch x.Expr.(type) {
	case *listLiteral, *recordLiteral, *nilLiteral, *untypedLet:
		return true
	}
	return false
}
