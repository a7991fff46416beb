package check

import (
	"cmp"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A loose value is a value of Go type `any`. Where one is used, the checker inserts a call of
// runtime/loose that converts it to the kind that the use needs. The call fails at run time if the
// value holds another kind.

var (
	anyType = types.Universe.Lookup("any").Type()
	anyList = types.NewSlice(anyType)
	anyMap  = types.NewMap(ir.String, anyType)
)

func isLooseType(t types.Type) bool {
	return ir.KindOf(t) == ir.KindInterface && t.Underlying().(*types.Interface).Empty()
}

func isLoose(x operand) bool { return x.ok() && isLooseType(x.Type()) }

// checkedRead builds a call of the runtime function f, whose result has type t. The arguments are each of
// values followed by its source text, which f uses in errors, and then more.
func (c *checker) checkedRead(at diag.Range, f ir.Func, t types.Type, values []operand, more ...ir.Expr) operand {
	var args []ir.Expr
	for _, x := range values {
		if !x.ok() {
			return invalid
		}
		args = append(args, c.present(x).Expr, c.stringConstant(x.at, x.Base().Quote()).Expr)
	}
	read := value(at, ir.CheckedRead(c.node(at, t), f, append(args, more...)...))
	if f.IsLoose() {
		read.Base().Text = values[0].Base().Text
	}
	return read
}

// present wraps x in a run-time check that it is not nil, if x is loose (has the type any). Any
// other x is returned unchanged, and so is the result of a built-in, which is never nil.
func (c *checker) present(x operand) operand {
	if !isLoose(x) || is[*ir.Builtin](x.Expr) && !isFailure(x) {
		return x
	}
	return c.nonNil(x)
}

// coerce converts x to the given kind if x has no definite kind of its own: it is loose, or a call
// of fail. A number that was computed from loose values can also become an integer. Any other x is
// returned unchanged.
func (c *checker) coerce(x operand, kind ir.Kind) operand {
	read := func(f ir.Func, t types.Type) operand { return c.checkedRead(x.at, f, t, []operand{x}) }
	switch {
	case isFailure(x):
		return c.failureOfKind(x, kind)
	case kind.IsInteger() && x.ok() && (isLoose(x) || c.isFromLoose(x)):
		x = c.coerce(c.checkDigits(x, ir.LooseUnrounded), ir.KindReal)
		return read(ir.LooseWhole, ir.Int64)
	case !isLoose(x):
		return x
	case kind.IsNumber():
		return c.looseNumber(x)
	case kind == ir.KindString:
		return read(ir.LooseText, ir.String)
	case kind == ir.KindBool:
		return read(ir.LooseBool, ir.Bool)
	case kind == ir.KindTime:
		return read(ir.LooseTime, c.timeType())
	case kind == ir.KindDate:
		return read(ir.LooseDate, ir.Date)
	case kind == ir.KindDuration:
		return read(ir.LooseDuration, c.durationType())
	case isList(kind):
		return read(ir.LooseList, anyList)
	case kind == ir.KindMap:
		return read(ir.LooseMap, anyMap)
	}
	return x
}

// coerceBeside converts x, if it is loose (has the type any), to the kind of the values others that
// it is used with. It takes the first of others whose kind is known and is not a number. If there
// is none, x becomes a number.
func (c *checker) coerceBeside(x operand, others ...operand) operand {
	for _, other := range others {
		if other.ok() && !isLoose(other) && !isFailure(other) && !isNumeric(other.Type()) {
			return c.coerce(x, other.kind())
		}
	}
	return c.coerce(x, ir.KindReal)
}

// coerceToCompare converts x, if it has the type any, for a comparison with others. If they are all
// constants of at most 15 digits, x is read as a float64. Otherwise it is converted by
// [checker.coerceBeside], with a run-time check, where that matters, that x is not a float that has
// lost digits.
func (c *checker) coerceToCompare(x operand, others ...operand) operand {
	if isLoose(x) && !isLooseOperation(x.Expr) && !slices.ContainsFunc(others, func(y operand) bool { return !isShort(y) }) {
		return c.checkedRead(x.at, ir.LooseFloat, ir.Float64, []operand{x})
	}
	return c.coerceBeside(c.checkDigitsBeside(x, others...), others...)
}

// isWholeNumber reports whether x is known to be a whole number: an integer, a big.Int, or a constant of any size.
func (c *checker) isWholeNumber(x operand) bool {
	if literal, ok := x.Expr.(*ir.Const); ok && x.kind().IsNumber() {
		return literal.Rat().IsInt()
	}
	return x.ok() && (x.kind().IsInteger() || c.isLong(x) || x.isForeign())
}

// isShort reports whether x is a constant of at most 15 significant digits, and is 0 or between
// 1e-15 and 1e15 in size. No two such numbers round to the same float64, so comparing floats with
// them is exact.
func isShort(x operand) bool {
	literal, ok := x.Expr.(*ir.Const)
	if !ok || !x.kind().IsNumber() {
		return false
	}
	nearest, _ := literal.Rat().Float64()
	printed, _ := new(big.Rat).SetString(strconv.FormatFloat(nearest, 'e', 14, 64))
	return math.Abs(nearest) < 1e15 && (nearest == 0 || math.Abs(nearest) > 1e-15) && printed.Cmp(literal.Rat()) == 0
}

// coerceTerms converts a loose operand of the arithmetic operator op to the kind that the other
// operand calls for. For example, the loose side of `e.wait + now` becomes a duration, and that of
// `e.n * 2` a number.
func (c *checker) coerceTerms(op ir.ArithOp, x, y operand) (operand, operand) {
	kind := func(other operand) ir.Kind {
		switch {
		case (op == ir.Quo || op == ir.Div || op == ir.Rem) && other.kind() == ir.KindDuration:
			return ir.KindDuration
		case op >= ir.Div:
			return ir.KindSigned
		case op == ir.Add && isSlice(other):
			return ir.KindSlice
		case op == ir.Add && other.kind() == ir.KindString:
			return ir.KindString
		case op == ir.Add && other.kind() == ir.KindTime:
			return ir.KindDuration
		case (op == ir.Add || op == ir.Sub) && isTemporal(other.kind()):
			return ir.KindTime
		}
		return ir.KindReal
	}
	// a duration may be divided by a duration or a number; a loose divisor is taken for a number
	if x.kind() == ir.KindDuration && (op == ir.Quo || op == ir.Div) {
		return x, c.coerce(y, kind(invalid))
	}
	mayBeWhole := func(x operand) bool { return isLoose(x) || x.kind() == ir.KindReal || c.isWholeNumber(x) }
	if op == ir.Add || op == ir.Sub || op == ir.Mul && mayBeWhole(x) && mayBeWhole(y) {
		return c.coerceTerm(x, kind(y)), c.coerceTerm(y, kind(x))
	}
	return c.coerce(x, kind(y)), c.coerce(y, kind(x))
}

// compareLoose checks the comparison `x op y`, in which at least one side is loose: it has the type
// any, so its kind is known only at run time.
func (c *checker) compareLoose(at diag.Range, op token.Token, x, y operand) operand {
	whole := func(x operand) bool { return isLoose(x) || isUntyped(x) || isList(x.kind()) || x.kind() == ir.KindMap }
	switch {
	case isLoose(x) && isLoose(y) && !isEquality(op):
		return c.compare(at, op, c.checkedRead(at, ir.LooseCompare, ir.Float64, []operand{x, y}), c.integer(at, new(big.Int)))
	case whole(x) && whole(y) && isEquality(op):
		p := place{typ: anyType, name: "what is compared"}
		return c.negateFor(op, at, c.checkedRead(at, ir.LooseEqual, ir.Bool, []operand{c.assign(x, p), c.assign(y, p)}))
	}
	coerce := func(x, other operand) operand {
		if isLoose(x) && other.kind() == ir.KindStruct && !other.isForeign() {
			return c.assign(x, place{typ: other.Type(), name: "what is compared"})
		}
		return c.coerceToCompare(x, other)
	}
	x, y = coerce(x, y), coerce(y, x)
	if isLoose(x) || isLoose(y) {
		c.errorf(at, "cannot compare %s, which is %s, with %s, which is %s", x, c.describe(x), y, c.describe(y))
		return invalid
	}
	return c.compare(at, op, x, y)
}

// coerceForList converts the x of `x in [a, b]`, if x has the type any, to the kind of the list's
// values. It leaves x unchanged if the list is empty, or has a value that is not a bool, string,
// number, duration, time or date.
func (c *checker) coerceForList(x operand, list *listLiteral) operand {
	if slices.ContainsFunc(list.elems, func(y operand) bool { return !ir.IsPlain(y.Type()) }) || len(list.elems) == 0 {
		return x
	}
	return c.coerceToCompare(x, list.elems...)
}

// inLoose checks `x in y` for a loose y. At run time y must hold a list or, if x can be text, a
// list or a map.
func (c *checker) inLoose(at diag.Range, x, y operand) operand {
	kinds := []ir.Kind{ir.KindSlice}
	if x.kind() == ir.KindString || isLoose(x) {
		kinds = append(kinds, ir.KindMap)
	}
	return c.share(at, x, func(x func() operand) operand {
		return c.byKind(at, y, kinds, func(y operand) operand {
			if y.kind() == ir.KindMap {
				return c.inMap(at, x(), y)
			}
			return c.inSlice(at, x(), y)
		})
	})
}

// byKind builds an expression that tests at run time which of kinds the loose x holds, converts x
// to that kind, and evaluates what use builds for it. The first kind is the fallback, so the error
// for any other value names that kind.
func (c *checker) byKind(at diag.Range, x operand, kinds []ir.Kind, use func(operand) operand) operand {
	if len(kinds) == 1 {
		return use(c.coerce(x, kinds[0]))
	}
	return c.share(at, x, func(read func() operand) operand {
		result := use(c.coerce(read(), kinds[0]))
		for i := 1; i < len(kinds) && result.ok(); i++ {
			choices, ok := c.unify([]operand{use(c.coerce(read(), kinds[i])), result}, "the results for each kind of "+x.String())
			if !ok {
				return invalid
			}
			holds := ir.CheckedRead(c.node(at, ir.Bool), kindTests[kinds[i]], read().Expr)
			result = value(at, &ir.Cond{Node: c.node(at, choices[0].Type()), If: holds, Then: choices[0].Expr, Else: choices[1].Expr})
		}
		return result
	})
}

// kindTests has the built-in that tests whether a loose value holds each kind.
var kindTests = map[ir.Kind]ir.Func{
	ir.KindReal: ir.LooseIsNumber, ir.KindSigned: ir.LooseIsNumber, ir.KindString: ir.LooseIsText, ir.KindBool: ir.LooseIsBool,
	ir.KindTime: ir.LooseIsTime, ir.KindDuration: ir.LooseIsDuration, ir.KindSlice: ir.LooseIsList, ir.KindMap: ir.LooseIsMap,
}

// looseBuiltin checks a call of the built-in f whose argument i is loose. If f takes several kinds
// there, as len takes text, lists and maps, the call picks among them at run time.
func (c *checker) looseBuiltin(at diag.Range, f ir.Func, args []operand, i int) operand {
	takes := func(kind ir.Kind) bool {
		return slices.ContainsFunc(f.Entry().Forms, func(form ir.Form) bool { return len(form.Params) == len(args) && form.Params[i].Takes(kind) })
	}
	var kinds []ir.Kind
	for _, kind := range []ir.Kind{ir.KindReal, ir.KindDecimal, ir.KindSigned, ir.KindString, ir.KindBool, ir.KindSlice, ir.KindMap, ir.KindTime} {
		if takes(kind) && (kinds == nil || !kind.IsNumber()) {
			kinds = append(kinds, kind)
		}
	}
	if f == ir.FuncString {
		kinds = append(kinds, ir.KindDuration)
	}
	if kinds == nil && takes(ir.KindDate) {
		kinds = []ir.Kind{ir.KindDate}
	}
	if kinds == nil {
		c.wrongKind(args[i], string(f), "a value of a definite type")
		return invalid
	}
	if f == ir.FuncDate && len(args) == 1 {
		kinds = []ir.Kind{ir.KindDate}
	}
	if len(args) > 1 { // a branch for each kind would repeat the other arguments
		kinds = kinds[:1]
	}
	return c.byKind(at, args[i], kinds, func(x operand) operand {
		if x.kind() == ir.KindReal && f != ir.FuncFloat {
			x.Expr = asTerm(x.Expr)
		}
		if x.kind() == ir.KindReal && !takes(ir.KindReal) {
			x = c.to(x, ir.Decimal)
		}
		return c.builtin(at, f, slices.Replace(slices.Clone(args), i, i+1, x)...)
	})
}

// assignLoose converts x, which has the type any, to the type of the destination p, which is not an
// interface. The conversion is checked at run time. It reports an error if no such conversion
// exists.
func (c *checker) assignLoose(x operand, p place) operand {
	var zero ir.Expr
	switch want := ir.KindOf(p.typ); {
	case canBeMissing(p.typ):
		return c.assignMissing(x, p)
	case ir.ForeignOf(p.typ) != nil, want == ir.KindDecimal:
		return c.assign(c.coerce(c.checkDigits(x, ir.LooseUnroundedID), ir.KindReal), p)
	case ir.IsPlain(p.typ), types.AssignableTo(anyList, p.typ), types.AssignableTo(anyMap, p.typ):
		coerced := c.coerce(x, want)
		if !isLoose(coerced) {
			return c.assign(coerced, p)
		}
	case want == ir.KindStruct:
		zero = &ir.Record{Node: c.node(x.at, p.typ)}
	case want == ir.KindSlice, want == ir.KindMap:
		zero = &ir.Nil{Node: c.node(x.at, p.typ)}
	}
	if zero == nil {
		return c.mismatch(x, p)
	}
	if !c.spellable(x.at, p.typ) {
		return invalid
	}
	return c.checkedRead(x.at, ir.LooseAs, p.typ, []operand{x}, zero)
}

// asJSON prepares x to be stored in an `any`. A record literal becomes a map[string]any, and a list
// literal of mixed kinds a []any, as from encoding/json. A long constant, or a number computed from
// loose values or integers, keeps the digits that a float64 would lose. Any other x is returned unchanged.
func (c *checker) asJSON(x operand, p place) operand {
	if x.kind() == ir.KindDecimal && hasLongWholePart(x) { // which would otherwise become a float64
		return value(x.at, &ir.Convert{Node: c.node(x.at, anyType), X: x.Expr})
	}
	// A sum is about as long as its terms, so any digits beyond a float's were in the facts.
	isSum := c.isFromLoose(x) && !c.comesFrom(x.Expr, addsDigits)
	if x.kind() == ir.KindReal && ir.KindOf(x.unit) != ir.KindFloat && !p.sought && (p.inferred || isSum || c.comesFrom(x.Expr, isDeclaredDecimal)) {
		return value(x.at, ir.CheckedRead(c.node(x.at, anyType), ir.LooseWithAllDigits, c.to(x, ir.Real).Expr))
	}
	if c.isFromLoose(x) && !p.sought && !c.comesFrom(x.Expr, isRatioOrPower) {
		return value(x.at, ir.CheckedRead(c.node(x.at, anyType), ir.LooseFromProduct, c.to(x, ir.Real).Expr))
	}
	isFromIntegers := (x.kind() == ir.KindReal || x.kind() == ir.KindDecimal) && !p.sought && ir.KindOf(x.unit) != ir.KindFloat &&
		c.mayBeLongInteger(x) && !(x.kind() == ir.KindDecimal && c.comesFrom(x.Expr, isDeclaredDecimal))
	if c.isFromLoose(x) || isFromIntegers {
		return value(x.at, ir.CheckedRead(c.node(x.at, anyType), ir.LooseFromNumber, c.to(x, ir.Real).Expr))
	}
	switch e := x.Expr.(type) {
	case *recordLiteral:
		return c.assign(x, p.holding(anyMap))
	case *listLiteral:
		becomesFloats := slices.ContainsFunc(e.elems, func(y operand) bool { return y.kind() == ir.KindDecimal })
		differs := func(y operand) bool {
			first := e.elems[0]
			return c.isFromLoose(y) || becomesFloats && (hasLongWholePart(y) || y.constant() != nil && isDeclaredDecimal(y.Expr)) ||
				isUntyped(y) && !isConstant(y) || y.kind() != first.kind() && !(y.kind().IsNumber() && first.kind().IsNumber())
		}
		if len(e.elems) == 0 || slices.ContainsFunc(e.elems, differs) && !slices.ContainsFunc(e.elems, isTypedWhole) {
			return c.assign(x, p.holding(anyList))
		}
	}
	return x
}

// hasLongWholePart reports whether x is a constant number too large for a float64 to hold each integer near it.
func hasLongWholePart(x operand) bool {
	literal, ok := x.Expr.(*ir.Const)
	return ok && x.kind().IsNumber() && new(big.Rat).Abs(literal.Rat()).Cmp(big.NewRat(1<<53, 1)) >= 0
}

// isTypedWhole reports whether x already has a type, and it is not a bool, string, number,
// duration, time or date: a struct or a slice, for example. In a list literal, the untyped literals
// beside such an x take its type.
func isTypedWhole(x operand) bool { return !isUntyped(x) && !ir.IsPlain(x.Type()) }

// entry checks the selector e, such as m.name, as a read of m["name"]. x is the checked m. ok is
// false unless x is loose, or a map with text for keys whose type has no method of that name.
func (c *checker) entry(e *syntax.Selector, x operand) (_ operand, ok bool) {
	x = c.coerce(x, ir.KindMap)
	if x.kind() != ir.KindMap || c.hasMember(x.Type(), e.Name.Value) {
		return invalid, false
	}
	if ir.KindOf(x.Type().Underlying().(*types.Map).Key()) != ir.KindString {
		return invalid, false
	}
	key := c.mapKey(c.stringConstant(e.Name.Range, e.Name.Value), x)
	if !key.ok() {
		return invalid, true
	}
	key.Base().Text = strconv.Quote(e.Name.Value)
	return value(e.Range, &ir.Lookup{Node: c.node(e.Range, ir.Elem(x.Type())), Map: x.Expr, Key: key.Expr}), true
}

// callsEntry diagnoses a call such as m.size(), where the selector e was checked as the map entry
// callee. Unless the entry is a function, it reports that m has no such method, and returns true.
func (c *checker) callsEntry(e *syntax.Selector, callee operand) bool {
	entry, ok := callee.Expr.(*ir.Lookup)
	if !ok || callee.kind() == ir.KindFunc {
		return false
	}
	subject := quote(e.X.Span())
	d := c.errorf(e.Name.Range, "%s has no method %s", subject, e.Name.Value)
	d.Hint = cmp.Or(foreignWords[strings.ToLower(e.Name.Value)], listHint(e.Name.Value, subject))
	c.suggest(d, e.Name.Value, func() (names []string) {
		for _, method := range membersOf(entry.Map.Type(), map[types.Type]bool{}) {
			names = append(names, method.Name())
		}
		return names
	})
	return true
}
