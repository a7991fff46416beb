package lower

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// value emits what e needs and returns its value, which is nil for a call that has none. The
// value may read facts, so it must be used before the next Go call: see [function.values].
func (f *function) value(e ir.Expr) hir.Expr {
	if x, ok := f.substitutes[e]; ok {
		return x
	}
	f.openGates(e)
	switch e := e.(type) {
	case *ir.Const:
		return lowerConstant(e)
	case *ir.Time:
		return timeConstant(e)
	case *ir.Nil:
		return &hir.Zero{Type: e.Typ}
	case *ir.Ref:
		return f.place(e.Var)
	case *ir.LetRef:
		return f.frame.set.useLet(f, e.Let)
	case *ir.Global:
		if _, varies := e.Object.(*types.Const); varies { // in a variable, so that Go checks nothing about its value
			return f.save(converted(goName(e), e.Object.Type(), e.Typ), e)
		}
		return goName(e)
	case *ir.Observe:
		return f.observe(e)
	case *ir.Bind:
		return f.bind(e)
	case *ir.NonNil:
		return f.nonNil(e)
	case *ir.Deref:
		return hir.Deref(f.value(e.X))
	case *ir.Address:
		return f.address(e.X)
	case *ir.Field:
		return f.field(e)
	case *ir.Index:
		return f.index(e)
	case *ir.Lookup:
		return f.lookup(e)
	case *ir.Coalesce:
		return f.coalesce(e)
	case *ir.Cond:
		return f.choice(e)
	case *ir.Call:
		return f.call(e)
	case *ir.CallRule:
		return f.callRule(e)
	case *ir.List:
		return f.list(e)
	case *ir.Record:
		return f.record(e)
	case *ir.Map:
		return f.mapLiteral(e)
	case *ir.Matches:
		return f.matches(e)
	case *ir.Group:
		return f.captures[e.Capture].group(e.Index)
	case *ir.Fold:
		return f.fold(e)
	case *ir.Convert:
		return f.convert(e)
	case *ir.Arith:
		return f.arith(e)
	case *ir.Neg:
		return f.negate(e)
	case *ir.TimeAdd:
		return f.timeAdd(e)
	case *ir.TimeSub:
		return f.checked(e, "elapsed", support("TimeBetween", f.instants(e.X, e.Y)...))
	case *ir.Concat:
		return f.concat(e)
	case *ir.Logical:
		return f.shortCircuit(e.Op, e.Terms)
	case *ir.Not:
		return hir.Not(f.value(e.X))
	case *ir.Compare:
		return f.compare(e)
	case *ir.Equal:
		return f.equal(e)
	case *ir.IsNil:
		return f.isNil(f.value(e.X), e.X)
	case *ir.InSet:
		return f.inSet(e)
	case *ir.InRange:
		return f.inRange(e)
	case *ir.InSlice:
		operands := f.typedValues(e.X, e.Slice)
		return hir.CallTo("slices", "Contains", readOnly(operands[1], e.Slice), operands[0])
	case *ir.InMap:
		return f.inMap(e)
	case *ir.Builtin:
		return f.builtin(e)
	}
	panic(fmt.Sprintf("lower: unknown expression %T", e))
}

// bind lowers an expression that reads one operand several times, such as `x in lo..hi`. The operand
// is copied to a variable unless it is a cheap read, such as o.Amount, that the body cannot change.
func (f *function) bind(e *ir.Bind) hir.Expr {
	x := f.value(e.Value)
	if isCheap(x) && !isConst(x) && !f.callsGo(e.Body) && !f.addressed[e.Var] && types.Identical(e.Var.Type, e.Value.Type()) {
		f.vars[e.Var] = x
	} else {
		f.declare(e.Var, x, e.Value.Type()).Name = nameForCopy(x, e.Value)
	}
	return f.value(e.Body)
}

// values lowers operands from left to right. It saves each that a later one could change.
func (f *function) values(operands ...ir.Expr) []hir.Expr {
	lastCall := 0
	for i := len(operands) - 1; i > 0 && lastCall == 0; i-- {
		if f.callsGo(operands[i]) {
			lastCall = i
		}
	}
	values := make([]hir.Expr, len(operands))
	for i, operand := range operands {
		values[i] = f.value(operand)
		if i < lastCall && !isShared(operand) {
			values[i] = f.stable(values[i], operand)
		}
	}
	return values
}

// typedValues is values for a place where Go infers types, which a bare nil does not give.
func (f *function) typedValues(operands ...ir.Expr) []hir.Expr {
	values := f.values(operands...)
	for i, value := range values {
		if zero, ok := value.(*hir.Zero); ok {
			values[i] = f.save(zero, operands[i])
		}
	}
	return values
}

// save puts x, the value of e, in a new variable.
func (f *function) save(x hir.Expr, e ir.Expr) *hir.Var {
	return f.define(nameForCopy(x, e), e.Type(), x)
}

// stable gives x, the value of e, in a form that no Go call can change.
func (f *function) stable(x hir.Expr, e ir.Expr) hir.Expr {
	if hir.Stable(x) {
		return x
	}
	return f.save(x, e)
}

// repeatable gives x, the value of e, in a form that costs nothing to write twice.
func (f *function) repeatable(x hir.Expr, e ir.Expr) hir.Expr {
	if isCheap(x) {
		return x
	}
	return f.save(x, e)
}

// variable gives x, the value of e, as no constant. Go computes with constants by other rules,
// and refuses to compile what should be an error when it runs.
func (f *function) variable(x hir.Expr, e ir.Expr) hir.Expr {
	if isConst(x) {
		return f.save(x, e)
	}
	return x
}

// notAllConstant makes a variable of the first of values if all are constants.
func (f *function) notAllConstant(values []hir.Expr, first ir.Expr) []hir.Expr {
	if !slices.ContainsFunc(values, func(x hir.Expr) bool { return !isConst(x) }) {
		values[0] = f.save(values[0], first)
	}
	return values
}

func isConst(x hir.Expr) bool {
	_, ok := x.(*hir.Const)
	return ok
}

func isCheap(x hir.Expr) bool {
	switch x := x.(type) {
	case *hir.Var, *hir.Const, *hir.Name, *hir.Symbol:
		return true
	case *hir.DecimalConst:
		return x.IsShort()
	case *hir.Select:
		return isCheap(x.X)
	case *hir.Unary:
		return isCheap(x.X)
	case *hir.Index:
		return isCheap(x.X) && isCheap(x.Index)
	case *hir.Convert:
		kind := ir.KindOf(x.Type)
		return (kind.IsNumber() || kind == ir.KindDuration) && isCheap(x.X)
	}
	return false
}

// stored gives x for a place of the given type. An interface would give a bare constant the wrong type.
func stored(x hir.Expr, place types.Type) hir.Expr {
	if ir.KindOf(place) != ir.KindInterface {
		return x
	}
	switch x := x.(type) {
	case *hir.Const:
		return &hir.Convert{Type: x.Type, X: x}
	case *hir.Zero:
		if ir.KindOf(x.Type) != ir.KindInterface {
			return &hir.Convert{Type: x.Type, X: x}
		}
	}
	return x
}

// nameForCopy suggests a name for a variable that is initialized with x, the value of e. If x is a
// variable already, the name says that this is a copy: `xCopy := x`, where codegen would write `x2 := x`.
func nameForCopy(x hir.Expr, e ir.Expr) string {
	if original, ok := x.(*hir.Var); ok {
		return original.Name + "Copy"
	}
	return nameFor(e)
}

// nameFor suggests a name for a variable that holds the value of e.
func nameFor(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Ref:
		return e.Var.Name
	case *ir.LetRef:
		return e.Let.Name
	case *ir.Global:
		return namedAfter(e.Object.Name())
	case *ir.Field:
		return ir.Uncapitalized(e.Field.Name())
	case *ir.Method:
		return ir.Uncapitalized(e.Func.Name())
	case *ir.CallRule:
		return namedAfter(e.Callee.Head().Name)
	case *ir.Call:
		return nameFor(e.Func)
	case *ir.NonNil:
		return nameFor(e.X)
	case *ir.Deref:
		return nameFor(e.X)
	case *ir.Address:
		return nameFor(e.X)
	case *ir.Convert:
		return nameFor(e.X)
	case *ir.Coalesce:
		return nameFor(e.X)
	case *ir.Lookup, *ir.Index:
		return "entry"
	case *ir.Group:
		return "group"
	}
	return "value"
}

// namedAfter suggests a name for a variable that holds the value or the result of a package-level
// declaration. The name differs from the declaration's, which the variable must not hide.
func namedAfter(declared string) string {
	if name := ir.Uncapitalized(declared); name != declared {
		return name
	}
	return declared + "Value"
}
