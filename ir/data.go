package ir

import (
	"go/types"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Data reads a `const` that has a type, and is a list, a map, a record or a pointer. It gives the
// static value itself. Wherever a part of that value could reach Go code, which might change it, the
// checker has put a [CopyOf] around the part.
type Data struct {
	Node
	Table *DataTable
}

// A DataTable is the value of one `const`, which all its [Data] nodes share. Value reads no facts,
// calls nothing and does not fail. It is not an operand of those nodes, so no pass visits it.
type DataTable struct {
	Name  string
	Value Expr
}

// CopyOf returns an expression for a copy of e that shares no memory with e.
func CopyOf(e Expr) *Builtin {
	kind := KindOf(e.Type())
	form := &Form{Params: []Kind{kind}, Result: kind, Go: "runtime/deep.Copy"}
	if kind == KindSlice && !HasReferences(Elem(e.Type())) {
		form.Go = "slices.Clone"
	} else if kind == KindMap && !HasReferences(Elem(e.Type())) {
		form.Go = "maps.Clone"
	}
	return &Builtin{Node: *e.Base(), Func: FuncCopy, Form: form, Args: []Expr{e}}
}

// HasReferences reports whether Go's assignment of a value of type t may leave the two copies
// sharing memory that can change, as it does for a slice, or for a struct with a pointer in it. t may be nil.
func HasReferences(t types.Type) bool {
	return t != nil && HoldsByValue(t, func(part types.Type) bool {
		return !IsPlain(part) && KindOf(part) != KindArray && KindOf(part) != KindStruct
	})
}

// setKeys are the forms of [FuncSetKey]. It maps a value for which Go has no constants to a number or
// text that an [InSet] can look up. Two values get the same key only if they are equal.
var setKeys = []Form{
	{Params: []Kind{KindDate}, Result: KindUnsigned, Go: "runtime/calendar.Ordinal", Const: func(args []Value) (Value, *Refusal) {
		return integerValue(DayNumber(args[0].Time)), nil
	}},
	{Params: []Kind{KindTime}, Result: KindString, Go: "runtime.TimeKey", Const: func(args []Value) (Value, *Refusal) {
		return Value{Text: rulegen.TimeKey(args[0].Time)}, nil
	}},
	{Params: []Kind{KindDecimal}, Result: KindString, Go: ".RatString", Const: numberKey},
	{Params: []Kind{KindReal}, Result: KindString, Go: ".RatString", Const: numberKey},
}

func numberKey(args []Value) (Value, *Refusal) { return Value{Text: args[0].Number.RatString()}, nil }
