package ir

import (
	"go/types"
	"path"
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/runtime/calendar"
	"github.com/rulegen/rulegen/runtime/exact"
)

// runtimeTypes has this version's Go type for each predeclared type.
var runtimeTypes = map[Kind]reflect.Type{KindDecimal: reflect.TypeFor[exact.Decimal](), KindDate: reflect.TypeFor[calendar.Date]()}

// HasRuntimeLayout reports whether t is the decimal or date of some copy of the runtime, and has the same
// fields as in this version. Generated code can then use its own module's type in place of t.
func HasRuntimeLayout(t types.Type) bool {
	own := runtimeTypes[KindOf(t)]
	if own == nil {
		return false
	}
	fields := t.Underlying().(*types.Struct)
	same := fields.NumFields() == own.NumField()
	for i := 0; same && i < own.NumField(); i++ {
		same = fields.Field(i).Name() == own.Field(i).Name && fields.Field(i).Type().String() == own.Field(i).Type.String()
	}
	return same
}

// FromOtherRuntime reports whether t is the decimal or date of a copy of the runtime other than p.Runtime,
// or is written with one, as []T, func(T), struct{ X T } and sql.Null[T] are. Generated code spells
// such a type with its own decimal and date, and converts values of it through package runtime/foreign.
func (p *Program) FromOtherRuntime(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), p.FromOtherRuntime) {
			// A cache may keep a T in an interface. Its methods would not know that value again under another T.
			return CanName(p.Package, t.Obj()) && !holdsInterface(t, map[types.Type]bool{})
		}
		return p.Runtime != "" && HasRuntimeLayout(t) && path.Dir(t.Obj().Pkg().Path()) != p.Runtime
	case *types.Struct:
		fields := slices.Collect(t.Fields())
		canSpell := !slices.ContainsFunc(fields, func(v *types.Var) bool { return v.Embedded() || !CanName(p.Package, v) })
		return canSpell && slices.ContainsFunc(fields, func(v *types.Var) bool { return p.FromOtherRuntime(v.Type()) })
	case *types.Map:
		return p.FromOtherRuntime(t.Key()) || p.FromOtherRuntime(t.Elem())
	case interface{ Elem() types.Type }:
		return p.FromOtherRuntime(t.Elem())
	case *types.Signature:
		values := slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
		return slices.ContainsFunc(values, func(v *types.Var) bool { return p.FromOtherRuntime(v.Type()) })
	}
	return false
}

// holdsInterface reports whether a value of type t can lead to an interface value. seen holds the types already searched.
func holdsInterface(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return true
	case *types.Map:
		return holdsInterface(t.Key(), seen) || holdsInterface(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		return holdsInterface(t.Elem(), seen)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return holdsInterface(v.Type(), seen) })
	}
	return false
}
