package lower

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// value emits the checks and calls that e needs, and returns an expression for its value, or nil
// for a call without a result. That expression may read fields that the user's Go code can change,
// so it must be used before the next such call is emitted. [function.values] takes care of this for
// several operands.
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
		// a constant that differs between builds; in a variable, Go cannot reject it for overflow
		if _, varies := e.Object.(*types.Const); varies {
			return f.save(converted(goName(e), e.Object.Type(), e.Typ), e)
		}
		return f.global(e)
	case *ir.Data:
		return f.dataTable(e.Table)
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
		return f.wrapped(f.list(e), e.Typ)
	case *ir.Record:
		return f.record(e)
	case *ir.Map:
		return f.wrapped(f.mapLiteral(e), e.Typ)
	case *ir.Matches:
		return f.matches(e)
	case *ir.Group:
		return f.captures[e.Capture].group(e.Index)
	case *ir.Fold:
		if f.isForeignContainer(e.Typ) {
			return f.foreignFold(*e)
		}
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
		return hir.CallTo("slices", "Contains", f.readOnly(operands[1], e.Slice), operands[0])
	case *ir.InMap:
		return f.inMap(e)
	case *ir.Builtin:
		return f.wrapped(f.builtin(e), e.Typ)
	}
	panic(fmt.Sprintf("lower: unknown expression %T", e))
}

// bind lowers an expression that reads one operand several times, such as `x in lo..hi`. The operand
// is copied to a variable unless it is a cheap read, such as o.Amount, that the body cannot change.
func (f *function) bind(e *ir.Bind) hir.Expr {
	x := f.value(e.Value)
	if reportOf(e.Value) != ir.NoReport && e.Var.Name == "_" {
		return f.value(e.Body)
	}
	if isCheap(x) && !isConst(x) && !f.callsGo(e.Body) && !f.addressed[e.Var] && types.Identical(e.Var.Type, e.Value.Type()) {
		f.vars[e.Var] = x
	} else {
		f.declare(e.Var, x, e.Value.Type()).Name = nameForCopy(x, e.Value)
	}
	return f.value(e.Body)
}

// values lowers operands from left to right. If an operand calls the user's Go code, the values
// before it are first copied to variables, since the call might change them.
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

// typedValues is like values, for the arguments of a generic function or another context in which
// Go infers types. It puts each nil or zero value in a typed variable, since a bare nil has no type
// to infer.
func (f *function) typedValues(operands ...ir.Expr) []hir.Expr {
	values := f.values(operands...)
	for i, value := range values {
		if zero, ok := value.(*hir.Zero); ok {
			values[i] = f.save(zero, operands[i])
		}
		values[i] = f.unwrapped(values[i], operands[i].Type())
	}
	return values
}

// save declares a new variable that holds x, the value of e, and returns the variable.
func (f *function) save(x hir.Expr, e ir.Expr) *hir.Var {
	return f.define(nameForCopy(x, e), e.Type(), x)
}

// stable returns x, the value of e, if no call of the user's Go code can change it. Otherwise it
// copies x to a variable and returns the variable.
func (f *function) stable(x hir.Expr, e ir.Expr) hir.Expr {
	if hir.Stable(x) {
		return x
	}
	return f.save(x, e)
}

// repeatable returns x, the value of e, if evaluating it twice costs next to nothing. Otherwise it
// copies x to a variable and returns the variable.
func (f *function) repeatable(x hir.Expr, e ir.Expr) hir.Expr {
	if isCheap(x) {
		return x
	}
	return f.save(x, e)
}

// variable returns x, the value of e, unless x is a constant, which it copies to a variable. Go
// evaluates constant expressions while compiling, and would reject one such as 1/0 that must be an
// error at run time.
func (f *function) variable(x hir.Expr, e ir.Expr) hir.Expr {
	if isConst(x) {
		return f.save(x, e)
	}
	return x
}

// notAllConstant copies values[0] to a variable if all values are constants, for the reason given
// at [function.variable]. first is the source of values[0].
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

// isCheap reports whether x is a constant, a variable or a short chain of reads and numeric
// conversions, so that the output may repeat x rather than store it.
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

// stored prepares x to be assigned to a variable, field or parameter of the type place. If place is
// an interface, a constant or nil gets an explicit conversion to its own type. Otherwise Go would
// store the constant int64(5) as an int, for example.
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
