package lower

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// foldList lowers `[value for …]`, with its `with` or `order by`.
func (f *function) foldList(e *ir.Fold) hir.Expr {
	var carry func(value hir.Expr)
	if e.Start != nil {
		carry = f.startPrevious(e)
	}
	var sorting *sorter
	var list *hir.Var
	prepare := func(room hir.Expr) {
		list = f.newList("list", e.Typ, room)
		if e.Order != nil {
			list.Name = "sorted"
			sorting = f.newSorter(e, room)
		}
	}
	f.eachAfter(e, prepare, func(hir.Stmt) {
		f.limitValues(e, hir.Len(list))
		value := stored(f.value(e.Value), e.ElementType())
		if carry != nil {
			carry(value)
			value = f.place(e.Previous)
		}
		f.emit(appendTo(list, value))
		if sorting != nil {
			sorting.addKeys()
		}
	})
	if sorting != nil {
		sorting.sort(list)
	}
	return list
}

// newList declares an empty slice of type t. room is how many values it will get, or nil if that is not known.
func (f *function) newList(name string, t types.Type, room hir.Expr) *hir.Var {
	if room == nil {
		return f.define(name, t, &hir.Composite{Type: t})
	}
	return f.define(name, t, &hir.Call{Func: &hir.Name{Path: hir.Runtime, Name: "NewList", TypeArgs: []types.Type{t}}, Args: []hir.Expr{room}})
}

func appendTo(list, value hir.Expr) hir.Stmt {
	return hir.Set(list, hir.CallTo(hir.Universe, "append", list, value))
}

// limitValues emits a check that the fold e, which has collected count values, may take one more.
// A range such as 1..n with a huge n must not exhaust memory.
func (f *function) limitValues(e *ir.Fold, count hir.Expr) {
	if e.IsLimited() {
		f.require(e, hir.Op(count, token.EQL, hir.Int(ir.MaxListValues)), tooManyValues(e.Typ))
	}
}

func tooManyValues(t types.Type) hir.Expr {
	noun := "list"
	if ir.KindOf(t) == ir.KindMap {
		noun = "map"
	}
	return support("Cause", hir.String(fmt.Sprintf("this %s has over %d values", noun, ir.MaxListValues)))
}

// startPrevious declares the variable of e's `with`, and returns a function that emits its change to a new value.
func (f *function) startPrevious(e *ir.Fold) (carry func(value hir.Expr)) {
	v, start := e.Previous, f.value(e.Start)
	if !f.addressed[v] {
		previous := f.declare(v, start, e.Start.Type())
		return func(value hir.Expr) {
			f.assign(previous, value)
			f.limitGrowth(e)
		}
	}
	// An element may keep a pointer to the value before it, so each value gets a variable of its own.
	pointer := f.define("previous", types.NewPointer(v.Type), hir.Address(f.declare(v, start, e.Start.Type())))
	f.vars[v] = hir.Deref(pointer)
	return func(value hir.Expr) {
		next := f.define("next", v.Type, value)
		next.Role = hir.Mutable
		f.emit(hir.Set(pointer, hir.Address(next)))
		f.limitGrowth(e)
	}
}

// limitGrowth emits a check on the size of the variable of e's `with`. A value that doubles at each
// step, as in [p + p for i in 1..100 with p = "x"], would otherwise exhaust memory. It also checks
// the fields of a record.
func (f *function) limitGrowth(e *ir.Fold) {
	var limit func(x hir.Expr, t types.Type)
	limit = func(x hir.Expr, t types.Type) {
		tooLarge := support("Cause", hir.String(e.Previous.Name+" has grown too large"))
		switch ir.KindOf(t) {
		case ir.KindSlice:
			f.require(e, hir.Op(hir.Len(x), token.GTR, hir.Int(ir.MaxListValues)), tooManyValues(t))
		case ir.KindString:
			f.require(e, hir.Op(hir.Len(x), token.GTR, supportName("MaxTextBytes")), tooLarge)
		case ir.KindDecimal:
			f.require(e, hir.CallTo(hir.Runtime+"/exact", "IsTooLong", x), tooLarge)
		}
		for _, field := range ir.RecordFields(t) {
			limit(hir.Field(x, field.Name()), field.Type())
		}
	}
	limit(f.place(e.Previous), e.Previous.Type)
}

// foldMap lowers `{key: value for …}` and `{value for … group by key}`.
func (f *function) foldMap(e *ir.Fold) hir.Expr {
	entries := f.define("entries", e.Typ, &hir.Composite{Type: e.Typ})
	var count hir.Expr = hir.Len(entries)
	if e.Op == ir.FoldGroup {
		entries.Name, count = "groups", f.define("count", ir.Int, nil)
	}
	var spellings hir.Expr
	if e.ByInstant {
		t := types.NewMap(ir.String, e.Key.Type())
		spellings = f.define("spellings", t, &hir.Composite{Type: t})
	}
	f.each(e, func(hir.Stmt) {
		f.limitValues(e, count)
		key := f.repeatable(f.value(e.Key), e.Key)
		if e.ByInstant {
			key = f.define("key", e.Key.Type(), hir.CallTo(loosePackage, "FirstSpelling", spellings, key))
		}
		if f.callsGo(e.Value) {
			key = f.stable(key, e.Key)
		}
		if ir.HoldsByValue(e.Key.Type(), func(t types.Type) bool { return ir.KindOf(t) == ir.KindFloat }) {
			key = f.variable(key, e.Key)
			f.require(e.Key, support("IsNaN", key), support("Cause", hir.String(e.Key.Base().Quote()+" is NaN, which cannot be a key")))
		}
		value, entry := stored(f.value(e.Value), e.ElementType()), &hir.Index{X: entries, Index: key}
		if e.Op == ir.FoldGroup {
			f.emit(appendTo(entry, value))
			f.emit(increment(count.(*hir.Var)))
			return
		}
		before := f.define("before", ir.Int, count)
		f.emit(hir.Set(entry, value))
		f.require(e.Key, hir.Op(count, token.EQL, before), repeatedKey(e.Key, key))
	})
	return entries
}

// repeatedKey returns the cause of the failure when the map key e has the value key for a second time.
func repeatedKey(e ir.Expr, key hir.Expr) hir.Expr {
	source := hir.String(e.Base().Quote())
	switch kind := ir.KindOf(e.Type()); {
	case kind == ir.KindString:
		return support("RepeatedKey", source, converted(key, e.Type(), ir.String))
	case kind.IsInteger() && !isConst(key):
		return support("RepeatedKey", source, support("FormatInt", key))
	case kind == ir.KindDate, kind == ir.KindDecimal, kind == ir.KindTime:
		return support("RepeatedKey", source, hir.CallMethod(key, "String"))
	}
	return support("Cause", hir.String(e.Base().Quote()+" gives the same key twice"))
}
