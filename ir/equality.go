package ir

import (
	"go/types"
	"slices"
)

// The meaning of == on lists, maps and structs is record.Equal in the runtime. This file tells the
// compiler what that function will do with a type, and when Go's own == gives the same answer.

// HasEqualMethod reports whether t is a struct, list or map type that [Equal] compares by its method Equal.
func HasEqualMethod(t types.Type) bool {
	_, isBasic := t.Underlying().(*types.Basic)
	return !isBasic && comparingMethod(t, "Equal") == KindBool
}

// HasOrderMethod reports whether t is a struct with a method Cmp or Compare. [Equal] uses the
// method only if the struct has a field that is private to another package.
func HasOrderMethod(t types.Type) bool {
	return KindOf(t) == KindStruct && (comparingMethod(t, "Cmp") == KindSigned || comparingMethod(t, "Compare") == KindSigned)
}

// comparingMethod returns the kind of the result of t's method with this name, if the method takes
// one t or *t and has one result. Otherwise it returns KindOther.
func comparingMethod(t types.Type, name string) Kind {
	object, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, ok := object.(*types.Func)
	if !ok || KindOf(t) == KindPointer || KindOf(t) == KindInterface || method.Signature().Params().Len() != 1 || method.Signature().Results().Len() != 1 {
		return KindOther
	}
	if other := method.Signature().Params().At(0).Type(); !types.Identical(other, t) && !types.Identical(other, types.NewPointer(t)) {
		return KindOther
	}
	return KindOf(method.Signature().Results().At(0).Type())
}

// HasManyForms reports whether two values of type t can be equal in rules and yet differ to Go's
// ==, even if pointers are compared by address. One instant in two zones is an example, and so are
// the json.Numbers 1.0 and 1, and an array or struct that holds either. Go's maps and generic
// functions cannot be trusted with such a type. It is false for rulegen's own decimal and date
// types.
func HasManyForms(t types.Type) bool {
	switch kind := KindOf(t); {
	case kind == KindDecimal || kind == KindDate:
		return false
	case kind == KindPointer:
		return ForeignOf(Elem(t)) != nil
	case ForeignOf(t) != nil || HasEqualMethod(t) || types.TypeString(types.Unalias(t), nil) == "net/netip.Addr":
		return true
	case kind == KindArray:
		return HasManyForms(Elem(t))
	}
	fields, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		return (field.Exported() || !HasOrderMethod(t)) && HasManyForms(field.Type())
	})
}

// GoCompares reports whether Go's == on values of type t is sure to give the same answer as [Equal].
func GoCompares(t types.Type) bool {
	switch kind := KindOf(t); {
	case HasManyForms(t):
		return false
	case kind == KindArray:
		return GoCompares(Elem(t))
	case RecordFields(t) != nil:
		return !slices.ContainsFunc(RecordFields(t), func(field RecordField) bool { return !GoCompares(field.Type()) })
	}
	return IsPlain(t)
}
