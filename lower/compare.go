package lower

import (
	"go/token"
	"go/types"
	"time"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

func (f *function) compare(e *ir.Compare) hir.Expr {
	switch kind := ir.KindOf(e.X.Type()); {
	case kind == ir.KindTime, kind == ir.KindDate:
		times := f.instants(e.X, e.Y)
		return compareTimes(times[0], e.Op, times[1])
	case kind == ir.KindDecimal:
		return f.compareDecimals(e)
	case kind == ir.KindReal:
		sign := f.define("sign", ir.Float64, exactOn(ir.Real, hir.ExactCompare, f.values(e.X, e.Y)...))
		return hir.Op(sign, e.Op, hir.Int(0))
	case kind != ir.KindOf(e.Y.Type()):
		return f.compareMixed(e)
	}
	operands := f.notAllConstant(f.values(e.X, e.Y), e.X)
	// Save an operand to keep linters quiet. They report x == x as a mistake, and suggest
	// strings.EqualFold for lower(a) == lower(b), although that has another meaning.
	if same(operands[0], operands[1]) || changesCase(e.X) && changesCase(e.Y) {
		operands[0] = f.save(operands[0], e.X)
	}
	return hir.Op(operands[0], e.Op, operands[1])
}

const recordPackage = hir.Runtime + "/record"

// equal compares lists or structs. It uses Go's == or slices.Equal where they give the right answer.
func (f *function) equal(e *ir.Equal) hir.Expr {
	lists, t := f.typedValues(e.X, e.Y), e.X.Type()
	if ir.KindOf(t) == ir.KindSlice && !ir.HasEqualMethod(t) && ir.GoCompares(ir.Elem(t)) {
		return hir.CallTo("slices", "Equal", f.readOnly(lists[0], e.X), f.readOnly(lists[1], e.Y))
	}
	if !ir.GoCompares(t) {
		equal := &hir.Name{Path: recordPackage, Name: "Equal"}
		if e.Own != nil {
			equal.Name, equal.TypeArgs = "EqualIn", []types.Type{e.Own}
		}
		return &hir.Call{Func: equal, Args: []hir.Expr{f.repeatable(lists[0], e.X), f.repeatable(lists[1], e.Y)}}
	}
	for i, list := range lists {
		// Go would read the brace of a composite literal in an `if` condition as the start of the
		// block.
		if _, literal := list.(*hir.Composite); literal || i == 0 && same(list, lists[1]) {
			lists[i] = f.save(list, e.X)
		}
	}
	return hir.Op(lists[0], token.EQL, lists[1])
}

// searchedKey emits a search of the map m for a key equal to key, and returns the variable that
// holds the result. A failure is reported at the lookup e. It is for key types whose equal values
// can differ under Go's ==; see [ir.HasManyForms].
func (f *function) searchedKey(e *ir.Lookup, m, key hir.Expr) hir.Expr {
	found := &hir.Var{Name: "key", Type: keyType(e.Map)}
	search := hir.CallTo(recordPackage, "FindKey", m, hir.String(e.Map.Base().Quote()), key)
	f.fallible(search, func(cause hir.Expr) hir.Expr { return f.failure(e.Pos, cause) }, found)
	return found
}

func changesCase(e ir.Expr) bool {
	call, ok := e.(*ir.Builtin)
	return ok && (call.Func == ir.FuncLower || call.Func == ir.FuncUpper)
}

// compareMixed compares operands of two different types among int64, uint64 and float64, by their
// exact values.
func (f *function) compareMixed(e *ir.Compare) hir.Expr {
	operands := f.values(e.X, e.Y)
	x, y, left, right, op := operands[0], operands[1], e.X, e.Y, e.Op
	if ir.KindOf(left.Type()) > ir.KindOf(right.Type()) {
		x, y, left, right, op = y, x, right, left, ir.Mirrored[op]
	}
	const exactInFloat64 = 53
	name := "CompareIntFloat"
	switch {
	case ir.KindOf(right.Type()) == ir.KindUnsigned:
		name = "CompareIntUint"
	case width(left) <= exactInFloat64:
		return hir.Op(&hir.Convert{Type: ir.Float64, X: f.variable(x, left)}, op, y)
	case ir.KindOf(left.Type()) == ir.KindUnsigned:
		name = "CompareUintFloat"
	}
	return hir.Op(support(name, x, y), op, hir.Int(0))
}

func compareTimes(x hir.Expr, op token.Token, y hir.Expr) hir.Expr {
	switch op {
	case token.LSS:
		return hir.CallMethod(x, "Before", y)
	case token.GTR:
		return hir.CallMethod(x, "After", y)
	case token.LEQ:
		return hir.Not(hir.CallMethod(x, "After", y))
	case token.GEQ:
		return hir.Not(hir.CallMethod(x, "Before", y))
	case token.NEQ:
		return hir.Not(hir.CallMethod(x, "Equal", y))
	}
	return hir.CallMethod(x, "Equal", y)
}

// instants lowers times that are only compared. It puts constants in UTC, so that generated code
// need not build their zones.
func (f *function) instants(times ...ir.Expr) []hir.Expr {
	for i, t := range times {
		if constant, ok := t.(*ir.Time); ok {
			times[i] = &ir.Time{Node: constant.Node, Value: constant.Value.UTC()}
		}
	}
	return f.values(times...)
}

func timeConstant(e *ir.Time) hir.Expr {
	t := e.Value
	if ir.KindOf(e.Typ) == ir.KindDate {
		return hir.CallTo(hir.CalendarPackage, "Of", hir.Int(t.Year()), hir.Int(int(t.Month())), hir.Int(t.Day()))
	}
	seconds := hir.Int(t.Unix())
	seconds.Note = t.Format(time.RFC3339Nano)
	instant := hir.CallTo("time", "Unix", seconds, hir.Int(t.Nanosecond()))
	if _, offset := t.Zone(); offset != 0 {
		return hir.CallMethod(instant, "In", support("Zone", hir.Int(offset/60)))
	}
	return hir.CallMethod(instant, "UTC")
}

func (f *function) timeAdd(e *ir.TimeAdd) hir.Expr {
	if e.Subtract {
		return f.checked(e, "earlier", support("TimeSub", f.values(e.X, e.Y)...))
	}
	return f.checked(e, "later", support("TimeAdd", f.values(e.X, e.Y)...))
}

func (f *function) inRange(e *ir.InRange) hir.Expr {
	values := f.values(e.X, e.Lo, e.Hi)
	x := f.variable(f.repeatable(values[0], e.X), e.X)
	if same(x, values[1]) || same(x, values[2]) {
		x = f.save(x, e.X)
	}
	atMost := hir.Op(x, token.LEQ, values[2])
	if lo, ok := hir.IntValue(values[1]); ok && lo == 0 && ir.KindOf(e.X.Type()) == ir.KindUnsigned {
		return atMost
	}
	return hir.And(hir.Op(x, token.GEQ, values[1]), atMost)
}

// constSet returns the lowered form of e's set of constants. All rules that use the same set share
// it.
func (l *lowerer) constSet(e *ir.InSet) *hir.ConstSet {
	if l.sets[e.Set] == nil {
		set := &hir.ConstSet{Name: e.Set.Name, Type: e.X.Type()}
		for _, c := range e.Set.Values {
			set.Values = append(set.Values, plainConstant(c))
		}
		l.sets[e.Set] = set
	}
	return l.sets[e.Set]
}

func (f *function) inSet(e *ir.InSet) hir.Expr {
	x, set := f.variable(f.value(e.X), e.X), f.constSet(e)
	if len(set.Values) > tuning.ChainValues {
		return &hir.In{X: x, Set: set}
	}
	if len(set.Values) > 1 {
		x = f.repeatable(x, e.X)
	}
	var tests []hir.Expr
	for _, value := range set.Values {
		tests = append(tests, hir.Op(x, token.EQL, value))
	}
	return hir.Or(tests...)
}
