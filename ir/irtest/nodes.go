package irtest

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

func have(t types.Type, exprs ...ir.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e ir.Expr) bool { return !types.Identical(e.Type(), t) })
}

func among(t types.Type, choices ...types.Type) bool {
	return slices.ContainsFunc(choices, func(choice types.Type) bool { return types.Identical(t, choice) })
}

func notNil(e ir.Expr) bool {
	switch e.(type) {
	case *ir.NonNil, *ir.Address:
		return true
	}
	return ir.KindOf(e.Type()) != ir.KindPointer
}

// wellFormed reports whether the operands and type of e are as its documentation in package ir
// requires. optional says whether e is on the left of a `??`.
func wellFormed(e ir.Expr, optional bool) bool {
	switch e := e.(type) {
	case *ir.Const:
		return !ir.KindOf(e.Typ).IsInteger() || ir.FitsEverywhere(e.Value, e.Typ)
	case *ir.NonNil:
		return have(e.Typ, e.X) && (optional || !e.Optional)
	case *ir.Deref:
		return e.Kept || notNil(e.X)
	case *ir.Field:
		return notNil(e.X)
	case *ir.Index:
		return ir.KindOf(e.Index.Type()).IsInteger() && (optional || !e.Optional)
	case *ir.Lookup:
		return have(e.Map.Type().Underlying().(*types.Map).Key(), e.Key) && (optional || !e.Optional)
	case *ir.Coalesce:
		return have(e.Typ, e.X, e.Fallback)
	case *ir.Cond:
		return have(ir.Bool, e.If) && have(e.Typ, e.Then, e.Else)
	case *ir.List:
		return have(ir.Elem(e.Typ), e.Elems...)
	case *ir.Convert:
		from, to := ir.KindOf(e.X.Type()), ir.KindOf(e.Typ)
		switch {
		case ir.SameInGo(e.X.Type(), e.Typ):
			return true
		case to.IsInteger() || to == ir.KindDuration || to == ir.KindDecimal:
			return (from.IsInteger() || from == ir.KindDuration) && (optional || !e.Optional)
		case to == ir.KindReal:
			return from == ir.KindDecimal || from == ir.KindFloat
		case from == ir.KindDecimal || from == ir.KindReal:
			return to == ir.KindFloat || from == ir.KindDecimal && to == ir.KindInterface
		}
		return types.ConvertibleTo(e.X.Type(), e.Typ)
	case *ir.Arith:
		return have(e.Typ, e.X, e.Y) && (among(e.Typ, ir.Int64) && e.Op != ir.Quo && e.Op != ir.Pow ||
			among(e.Typ, ir.Decimal) && e.Op <= ir.Quo || among(e.Typ, ir.Real) && e.Op <= ir.Pow)
	case *ir.Neg:
		return have(e.Typ, e.X) && among(e.Typ, ir.Int64, ir.Decimal, ir.Real, ir.Float64, types.Typ[types.Float32])
	case *ir.Concat:
		return have(ir.String, e.Parts...)
	case *ir.Logical:
		return len(e.Terms) > 1 && have(ir.Bool, e.Terms...)
	case *ir.Compare:
		return have(e.X.Type(), e.Y) || among(e.X.Type(), ir.Int64, ir.Uint64, ir.Float64) && among(e.Y.Type(), ir.Int64, ir.Uint64, ir.Float64)
	case *ir.Equal:
		return have(e.X.Type(), e.Y) && slices.Contains([]ir.Kind{ir.KindSlice, ir.KindArray, ir.KindStruct, ir.KindMap}, ir.KindOf(e.X.Type()))
	case *ir.InSet:
		return !slices.ContainsFunc(e.Set.Values, func(v *ir.Const) bool { return !have(e.X.Type(), v) || !wellFormed(v, false) })
	case *ir.InRange:
		return have(e.X.Type(), e.Lo, e.Hi)
	case *ir.InSlice:
		return have(ir.Elem(e.Slice.Type()), e.X)
	case *ir.Fold:
		if e.Op >= ir.FoldList {
			return have(e.ElementType(), e.Value) && (e.Key != nil) == (e.Op != ir.FoldList) && (e.Start == nil || have(e.Previous.Type, e.Start, e.Value))
		} else if e.Op <= ir.FoldCount {
			return have(ir.Bool, e.Value)
		}
		return have(e.Typ, e.Value) && (e.Op != ir.FoldSum || among(e.Typ, ir.Int64, ir.Decimal, ir.Real))
	case *ir.Builtin:
		if e.Form == nil {
			return have(e.Typ, e.Args...)
		}
		return slices.EqualFunc(e.Form.Params, e.Args, func(kind ir.Kind, arg ir.Expr) bool { return ir.KindOf(arg.Type()) == kind })
	}
	return true
}
