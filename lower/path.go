package lower

import (
	"go/token"
	"go/types"
	"math"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

func goName(e *ir.Global) *hir.Name {
	return &hir.Name{Path: e.Object.Pkg().Path(), Name: e.Object.Name(), TypeArgs: e.TypeArgs, Object: e.Object}
}

// isNil returns the condition that x, the value of e, is nil or an invalid sql.Null…. Where the
// answer is known, as for &v, it returns a constant, because the compiler or go vet would reject
// the comparison.
func (f *function) isNil(x hir.Expr, e ir.Expr) hir.Expr {
	if ir.NullValue(e.Type()) != nil {
		return hir.Not(hir.Field(f.repeatable(x, e), "Valid"))
	}
	switch x := x.(type) {
	case *hir.Zero:
		return hir.Bool(true)
	case *hir.Composite:
		return hir.Bool(false)
	case *hir.Name:
		if !x.IsVariable() {
			return hir.Bool(false)
		}
	case *hir.Unary:
		if x.Op == token.AND {
			return hir.Bool(false)
		}
	case *hir.Convert:
		return hir.Op(f.save(x, e), token.EQL, hir.Nil)
	}
	return hir.Op(x, token.EQL, hir.Nil)
}

// pathPrefix is like [function.repeatable], for a value from which a path such as a.b.c continues.
// Each nil check writes the path out again, so pathPrefix also copies a very long path to a
// variable.
func (f *function) pathPrefix(x hir.Expr, e ir.Expr) hir.Expr {
	steps := 0
	hir.Walk(x, func(part hir.Expr) {
		switch part.(type) {
		case *hir.Select, *hir.Index:
			steps++
		}
	})
	if steps > tuning.PathSteps && ir.KindOf(e.Type()) != ir.KindArray { // copying an array could be costly
		return f.save(x, e)
	}
	return f.repeatable(x, e)
}

func (f *function) nonNil(e *ir.NonNil) hir.Expr {
	x := f.pathPrefix(f.value(e.X), e.X)
	if absent := f.isNil(x, e.X); !hir.IsBool(absent, false) {
		f.requirePresent(e, e.Optional, absent, missing(e.X.Base().Quote()+" is nil"))
	}
	return x
}

func missing(text string) hir.Expr { return support("Missing", hir.String(text)) }

// address returns a pointer to e. If Go cannot take the address of e, it returns a pointer to a
// copy.
func (f *function) address(e ir.Expr) hir.Expr {
	x := f.value(e)
	if _, literal := x.(*hir.Composite); !literal && (!isPlace(e) || isFieldOfLiteral(x)) {
		copied := f.save(x, e)
		copied.Role = hir.Mutable
		x = copied
	}
	return hir.Address(x)
}

// isFieldOfLiteral reports whether x is like T{…}.a.b, whose address Go cannot take.
func isFieldOfLiteral(x hir.Expr) bool {
	field, ok := x.(*hir.Select)
	if !ok {
		return false
	}
	_, literal := field.X.(*hir.Composite)
	return literal || isFieldOfLiteral(field.X)
}

// isPlace reports whether Go can take the address of e.
func isPlace(e ir.Expr) bool {
	switch e := ir.Container(e).(type) {
	case *ir.Ref, *ir.Deref, *ir.Field:
		return true
	case *ir.Index:
		_, written := e.X.(*ir.List) // a list literal may be a shared table, which Go code must not change
		return !written
	case *ir.Global:
		return goName(e).IsVariable()
	}
	return false
}

func (f *function) field(e *ir.Field) hir.Expr {
	x := f.value(e.X)
	if deref, ok := x.(*hir.Unary); ok && deref.Op == token.MUL && ir.KindOf(e.X.Type()) != ir.KindPointer {
		x = deref.X
	}
	return f.importedPlace(hir.Field(x, e.Field.Name()), e)
}

func (f *function) index(e *ir.Index) hir.Expr {
	var list, index hir.Expr
	array, isArray := e.X.Type().Underlying().(*types.Array)
	if isArray && isPlace(e.X) && f.callsGo(e.Index) {
		// Fix the array before the index calls Go code, and do so by a pointer, to avoid a copy.
		list = hir.Deref(f.define(nameFor(e.X), types.NewPointer(e.X.Type()), f.address(e.X)))
		index = f.value(e.Index)
	} else {
		operands := f.values(e.X, e.Index)
		list, index = f.pathPrefix(f.readOnly(operands[0], e.X), e.X), operands[1]
		list = f.unwrapped(list, e.X.Type())
	}

	var outside hir.Expr
	n, constant := hir.IntValue(index)
	switch {
	case constant && isArray && 0 <= n && n < array.Len():
		return &hir.Index{X: list, Index: index}
	case constant && !isArray && 0 <= n && n <= math.MaxInt32:
		outside = hir.Op(hir.Len(list), token.LEQ, index)
	default:
		index = f.variable(f.repeatable(index, e.Index), e.Index)
		outside = hir.Op(&hir.Convert{Type: ir.Uint64, X: index}, token.GEQ, &hir.Convert{Type: ir.Uint64, X: hir.Len(list)})
	}
	f.requirePresent(e, e.Optional, outside, support("NoIndex", hir.String(e.X.Base().Quote()), index, hir.Len(list)))
	return &hir.Index{X: list, Index: index}
}

func (f *function) lookup(e *ir.Lookup) hir.Expr {
	operands := f.typedValues(e.Map, e.Key)
	path, key := e.Map.Base().Quote(), stored(f.repeatable(operands[1], e.Key), keyType(e.Map))
	var cause hir.Expr
	switch kind := ir.KindOf(e.Key.Type()); {
	case kind == ir.KindDate:
		cause = support("NoTextKey", hir.String(path), hir.CallMethod(key, "String"))
	case isConst(key) || kind != ir.KindString && !kind.IsInteger():
		cause = missing(path + " has no key " + e.Key.Base().Quote())
	case kind == ir.KindString:
		cause = support("NoTextKey", hir.String(path), converted(key, e.Key.Type(), ir.String))
	default:
		cause = support("NoKey", hir.String(path), key)
	}
	if ir.HasManyForms(keyType(e.Map)) {
		operands[0] = f.repeatable(operands[0], e.Map)
		key = f.searchedKey(e, operands[0], key)
	} else if e.ByInstant {
		operands[0] = f.repeatable(operands[0], e.Map)
		key = hir.CallTo(loosePackage, "FindSpelling", operands[0], key)
	}
	entry, absent := f.defineOK("entry", e.Typ, &hir.Index{X: operands[0], Index: key})
	f.requirePresent(e, e.Optional, absent, cause)
	return entry
}

func keyType(m ir.Expr) types.Type { return m.Type().Underlying().(*types.Map).Key() }

func (f *function) inMap(e *ir.InMap) hir.Expr {
	operands := f.typedValues(e.Key, e.Map)
	if ir.HasManyForms(keyType(e.Map)) {
		return f.define("found", ir.Bool, hir.CallTo(recordPackage, "HasKey", operands[1], stored(operands[0], keyType(e.Map))))
	}
	if e.ByInstant {
		operands[1] = f.repeatable(operands[1], e.Map)
		operands[0] = hir.CallTo(loosePackage, "FindSpelling", operands[1], operands[0])
	}
	found := &hir.Var{Name: "found", Type: ir.Bool}
	f.emit(&hir.Define{
		Vars:  []*hir.Var{{Name: "entry"}, found},
		Value: &hir.Index{X: operands[1], Index: stored(operands[0], keyType(e.Map))},
	})
	return found
}

// coalesce lowers `x ?? fallback`. A cheap fallback is assigned first, and overwritten if x is
// present. Any other fallback is evaluated only if x is missing.
func (f *function) coalesce(e *ir.Coalesce) hir.Expr {
	var fallback hir.Expr
	needs := f.nested(func() { fallback = f.value(e.Fallback) })
	attempt := func(then func(x hir.Expr)) {
		f.leavable("path", func(block *hir.Block) {
			outer := f.missing
			f.missing = block
			then(f.value(e.X))
			f.missing = outer
		})
	}

	_, zero := fallback.(*hir.Zero)
	if len(needs) == 0 && (zero || isCheap(fallback) && (hir.Stable(fallback) || !f.callsGo(e.X))) {
		result := f.save(fallback, e)
		attempt(func(x hir.Expr) { f.emit(hir.Set(result, x)) })
		return result
	}
	result, found := f.save(nil, e), f.define("found", ir.Bool, hir.Bool(false))
	attempt(func(x hir.Expr) {
		f.emit(hir.Set(result, x))
		f.emit(hir.Set(found, hir.Bool(true)))
	})
	f.emitIf(hir.Not(found), func() {
		*f.block = needs
		f.emit(hir.Set(result, fallback))
	})
	return result
}
