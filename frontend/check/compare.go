package check

import (
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A test is the operator and right side of a comparison, such as `> 5` or `matches R as m`. A
// flow's `case` supplies the left side separately.
type test struct {
	at      diag.Range // the whole comparison
	op      syntax.Op
	negated bool
	right   syntax.Expr
	as      *syntax.Name
}

var comparisons = map[syntax.Op]token.Token{
	syntax.OpEqual: token.EQL, syntax.OpNotEqual: token.NEQ,
	syntax.OpLess: token.LSS, syntax.OpLessEqual: token.LEQ,
	syntax.OpGreater: token.GTR, syntax.OpGreaterEqual: token.GEQ,
}

var textTests = map[syntax.Op]ir.Func{
	syntax.OpContains: ir.FuncContains, syntax.OpStartsWith: ir.FuncStartsWith, syntax.OpEndsWith: ir.FuncEndsWith, syntax.OpSays: ir.FuncSays,
}

// comparison checks the test t with x as its left side. under is the enclosing "or" or "not" that
// forbids `matches … as`, or "".
func (c *checker) comparison(x operand, t test, under string) operand {
	if x.ok() {
		c.expectAt(t.right, x.Type())
		c.noteStates(x, t.right)
	}
	var result operand
	switch t.op {
	case syntax.OpIn:
		result = c.membership(t.at, c.follow(x), t.right)
	case syntax.OpMatches:
		if t.negated {
			under = "not"
		}
		result = c.matches(x, t, under)
	case syntax.OpContains, syntax.OpStartsWith, syntax.OpEndsWith, syntax.OpSays:
		result = c.textTest(t, c.follow(x), c.value(t.right))
	default:
		result = c.compare(t.at, comparisons[t.op], x, c.expr(t.right))
	}
	if t.negated {
		return c.not(t.at, result)
	}
	return result
}

func (c *checker) textTest(t test, x, y operand) operand {
	if !x.ok() || !y.ok() {
		return invalid
	}
	user := "`" + t.op.String() + "`"
	if _, literal := x.Expr.(*listLiteral); t.op == syntax.OpContains && (literal || isList(x.kind()) || x.kind() == ir.KindMap) {
		c.wrongKind(x, user, "text").Hintf("to look in it, write %s in %s", y, x)
		return invalid
	}
	if isListOrArray(y) && x.kind() == ir.KindString {
		c.wrongKind(y, user, "text").Hintf("to try each of its values, write any(%s %s x for x in %s)", x, t.op, y)
		return invalid
	}
	if t.op == syntax.OpSays && y.kind() == ir.KindString && y.constant() != nil && strings.TrimSpace(constant.StringVal(y.constant())) == "" {
		c.errorf(y.at, "`says` needs at least one word")
		return invalid
	}
	return c.builtin(t.at, textTests[t.op], c.text(x, user), c.text(y, user))
}

// text converts x to a string, or reports that it is not text. user names the operator that needs
// text, for the message.
func (c *checker) text(x operand, user string) operand {
	x = c.coerce(c.follow(x), ir.KindString)
	if x.ok() && x.kind() != ir.KindString {
		c.hintAtConversion(c.wrongKind(x, user, "text"), x, ir.KindString)
		return invalid
	}
	return c.to(x, ir.String)
}

func (c *checker) compare(at diag.Range, op token.Token, x, y operand) operand {
	if !x.ok() || !y.ok() {
		return invalid
	}
	if _, ok := x.Expr.(*nilLiteral); ok {
		return c.compareWithNil(at, op, y)
	}
	if _, ok := y.Expr.(*nilLiteral); ok {
		return c.compareWithNil(at, op, x)
	}
	x, y = c.follow(x), c.follow(y)
	if !x.ok() || !y.ok() {
		return invalid
	}
	x, y = c.numericBeside(x, y), c.numericBeside(y, x)
	if !isLoose(x) && !isLoose(y) {
		x, y = c.retypeBeside(x, y), c.retypeBeside(y, x)
	}
	switch {
	case isEquality(op) && isNetip(x, "Addr"):
		return c.negateFor(op, at, c.sameAddress(at, x, y))
	case isEquality(op) && isNetip(y, "Addr"):
		return c.negateFor(op, at, c.sameAddress(at, y, x))
	case isLoose(x) || isLoose(y):
		return c.compareLoose(at, op, x, y)
	}
	if isEquality(op) && isListOrArray(x) && isListOrArray(y) {
		return c.negateFor(op, at, c.compareLists(at, x, y))
	}
	if isEquality(op) && isRecordOrMap(x) && isRecordOrMap(y) {
		records, ok := c.unify([]operand{x, y}, "values that are compared")
		if !ok {
			return invalid
		}
		return c.negateFor(op, at, c.compareWhole(at, records[0], records[1]))
	}
	if !c.comparable(at, op, x, y) {
		return invalid
	}
	if result, ok := c.foldComparison(op, x, y); ok {
		return c.boolConstant(at, result)
	}
	x, y = c.align(c.checkWinnerBeside(x, y), c.checkWinnerBeside(y, x))
	if !x.ok() || !y.ok() {
		return invalid
	}
	return value(at, &ir.Compare{Node: c.node(at, ir.Bool), Op: op, X: x.Expr, Y: y.Expr})
}

// retypeBeside gives x the type of other if x is a call of fail, which has no type of its own.
func (c *checker) retypeBeside(x, other operand) operand {
	if isFailure(x) && !isUntyped(other) {
		return failureAs(x, other.Type())
	}
	return x
}

func isEquality(op token.Token) bool { return op == token.EQL || op == token.NEQ }

func isAnyList(x operand) bool {
	_, literal := x.Expr.(*listLiteral)
	return literal || x.kind() == ir.KindSlice
}

func isRecordOrMap(x operand) bool { return isRecordValue(x) || x.kind() == ir.KindMap }

func isListOrArray(x operand) bool { return isAnyList(x) || x.kind() == ir.KindArray }

// negateFor turns equal, a checked `x == y`, into `x op y`: it returns equal itself if op is ==,
// and its negation if op is !=.
func (c *checker) negateFor(op token.Token, at diag.Range, equal operand) operand {
	if op == token.NEQ {
		return c.not(at, equal)
	}
	return equal
}

func (c *checker) compareLists(at diag.Range, x, y operand) operand {
	for _, pair := range [][2]operand{{x, y}, {y, x}} {
		// Refuse a literal of another length than the array. Converting a shorter one would
		// silently pad it with zeros.
		if list, written := pair[1].Expr.(*listLiteral); written && list.loops == nil && pair[0].kind() == ir.KindArray {
			if length := pair[0].Type().Underlying().(*types.Array).Len(); length != int64(len(list.elems)) {
				c.errorf(at, "%s always has %s, but %s has %d", pair[0], ir.Counted(int(length), "value"), pair[1], len(list.elems))
				return invalid
			}
		}
	}
	lists, ok := c.unify([]operand{x, y}, "lists that are compared")
	if !ok {
		return invalid
	}
	return c.compareWhole(at, lists[0], lists[1])
}

// comparable reports whether x and y can be compared with op, and reports an error if not.
func (c *checker) comparable(at diag.Range, op token.Token, x, y operand) bool {
	for _, side := range []operand{x, y} {
		_, record := side.Expr.(*recordLiteral)
		switch kind := side.kind(); {
		case kind == ir.KindBool && !isEquality(op):
			c.errorf(side.at, "%s is true or false, which is neither less nor greater than anything", side)
		case isScalar(kind) || kind.IsNumber() || isTemporal(kind):
			continue
		case isNetip(side, "Addr"):
			c.errorf(at, "%s is an IP address, which is neither less nor greater than anything", side).Hintf(`test it for a network: %s in "10.0.0.0/8"`, side)
		case kind == ir.KindStruct || record:
			c.errorf(at, "%s is %s, which can only equal another of its type, or not", side, c.describe(side)).
				Hintf("compare the field that matters")
		default:
			d := c.errorf(side.at, "%s is %s, which cannot be compared", side, c.describe(side))
			c.hintAtUse(d, side)
			if isListOrArray(side) && isEquality(op) {
				d.Hintf("to test whether a value is in a list, write `in`")
			} else if isListOrArray(side) {
				d.Hintf("for the number of its values, write len(%s)", side)
			} else if side.Type() == errorType {
				d.Hintf(`import "errors" and write errors.Is(%s, %s)`, x, y)
			}
		}
		return false
	}
	switch {
	case x.kind() == y.kind(), x.kind().IsNumber() && y.kind().IsNumber():
		return c.sameUnit(at, "compare", x, y) && (!isEquality(op) || c.canBe(x, y.named()) && c.canBe(y, x.named()))
	case x.kind() == ir.KindDuration && y.isZero(), y.kind() == ir.KindDuration && x.isZero():
		return true
	}
	d := c.errorf(at, "cannot compare %s, which is %s, with %s, which is %s", x, c.describe(x), y, c.describe(y))
	c.hintAtEither(d, x, y)
	return false
}

// hintAtEither adds a hint on how to convert one of x and y to the kind of the other. It prefers to
// change a constant.
func (c *checker) hintAtEither(d *diag.Diagnostic, x, y operand) {
	if x.constant() != nil && y.constant() == nil || y.kind() == ir.KindDate {
		x, y = y, x
	}
	switch {
	case y.kind() == ir.KindString && y.constant() != nil && x.kind().IsInteger() && c.hintAtConstants(d, x.named()):
	case y.kind() == ir.KindDuration && isLikeDuration(x.Type()):
		c.hintAtConversion(d, x, y.kind())
	case x.kind().IsNumber() && y.kind() == ir.KindDuration && y.constant() != nil:
		d.Hintf("%s is a length of time (m is minutes, d is days); write a plain number in full", y)
	case x.kind() == ir.KindString && y.kind().IsNumber() && isLiteral(y):
		d.Hintf(`write "%s" for the text, or int(%s) for the number in it`, y, x)
	case x.kind() == ir.KindTime && y.kind() == ir.KindDuration:
		d.Hintf("subtract two times to get a duration")
	default:
		c.hintAtConversion(d, y, x.kind())
	}
}

// sameUnit returns false, and reports an error, if x and y have two different named types, such as
// Cents and Points. verb names the operation in the message.
func (c *checker) sameUnit(at diag.Range, verb string, x, y operand) bool {
	a, b := x.named(), y.named()
	if a == nil || b == nil || types.Identical(a, b) {
		return true
	}
	c.errorf(at, "cannot %s %s and %s: they have different types, %s and %s", verb, x, y, c.typeName(a), c.typeName(b)).
		Hintf("if that is meant, write %s(%s)", c.converterTo(a), y)
	return false
}

// foldComparison computes `x op y` if both are constants; known is false otherwise. A number that
// is compared with a float is first converted to that float's type.
func (c *checker) foldComparison(op token.Token, x, y operand) (result, known bool) {
	if !ir.IsConstant(x.Expr) || !ir.IsConstant(y.Expr) {
		return false, false
	}
	switch {
	case x.kind() == ir.KindFloat && y.kind() == ir.KindFloat:
		x, y = c.to(x, ir.Float64), c.to(y, ir.Float64)
	case x.kind() == ir.KindFloat && holds(x.Type(), y.constant()):
		y = c.to(y, x.Type())
	case y.kind() == ir.KindFloat && holds(y.Type(), x.constant()):
		x = c.to(x, y.Type())
	}
	return ir.CompareConstants(x.Expr, op, y.Expr), true
}

// align converts x and y, the two sides of a comparison, to types that [ir.Compare] can compare.
// For example, a constant takes the type of the other side if it fits, and an integer beside a
// decimal becomes a decimal. At most one side may be constant.
func (c *checker) align(x, y operand) (operand, operand) {
	if x.constant() != nil {
		y, x = c.align(y, x)
		return x, y
	}
	both := func(t types.Type) (operand, operand) { return c.to(x, t), c.to(y, t) }
	if v := y.constant(); v != nil {
		if holds(x.Type(), v) && (x.kind() != ir.KindDecimal || y.kind() != ir.KindFloat) {
			return both(x.Type())
		}
		if y.kind() != ir.KindFloat && roundsInteger(x.Type(), v) {
			return both(ir.Real)
		}
		if x.kind().IsInteger() && y.kind() != ir.KindFloat {
			for _, t := range []types.Type{widest(x.Type()), ir.Int64, ir.Uint64} {
				if ir.FitsEverywhere(v, t) {
					return c.to(x, widest(x.Type())), c.to(y, t)
				}
			}
			return both(ir.Decimal)
		}
	}
	switch a, b := x.kind(), y.kind(); {
	case types.Identical(x.Type(), y.Type()) && y.constant() == nil, a == ir.KindTime:
		return x, y
	case a == ir.KindDate:
		return both(ir.Date)
	case a == b && types.Identical(x.Type().Underlying(), y.Type().Underlying()):
		return both(x.Type().Underlying())
	case a == ir.KindUnsigned && b == ir.KindUnsigned:
		return both(ir.Uint64)
	case a == ir.KindFloat && b.IsInteger() || a.IsInteger() && b == ir.KindFloat:
		return c.besideFloat(x), c.besideFloat(y)
	case a.IsFloating() || b.IsFloating():
		return both(ir.Real)
	case a == ir.KindDecimal || b == ir.KindDecimal:
		return both(ir.Decimal)
	}
	return c.to(x, widest(x.Type())), c.to(y, widest(y.Type()))
}

// holds reports whether the constant v can be converted to the type t without changing the outcome
// of a comparison.
func holds(t types.Type, v constant.Value) bool {
	if ir.KindOf(t).IsInteger() {
		return ir.FitsEverywhere(v, t)
	}
	return ir.Represent(v, t) != nil && !roundsInteger(t, v)
}

// roundsInteger reports whether v is a whole number that the float type t would change. A float keeps a number
// if it has that value, or means it in arithmetic (see [ir.Const.Number]), as the float64 nearest to 1e23 does.
func roundsInteger(t types.Type, v constant.Value) bool {
	nearest := ir.Represent(v, t)
	if ir.KindOf(t) != ir.KindFloat || nearest == nil || constant.ToInt(v).Kind() != constant.Int {
		return false
	}
	printed, _ := (&ir.Const{Node: ir.Node{Typ: t}, Value: nearest}).Number()
	return constant.Compare(nearest, token.NEQ, v) && constant.Compare(constant.Make(printed), token.NEQ, v)
}

// besideFloat converts x for a comparison between an integer and a float. x becomes a float64,
// unless it is a 64-bit integer, which float64 could round.
func (c *checker) besideFloat(x operand) operand {
	if x.kind().IsInteger() && x.constant() == nil {
		if _, most := ir.Bits(x.Type()); most > 32 {
			return c.to(x, widest(x.Type()))
		}
	}
	if x.kind() == ir.KindFloat && x.constant() == nil && !types.Identical(x.Type(), ir.Float64) {
		// convert directly, not through Real, to keep the comparison one instruction
		return value(x.at, &ir.Convert{Node: c.node(x.at, ir.Float64), X: x.Expr})
	}
	return c.to(x, ir.Float64)
}
