package ir

import (
	"go/token"
	"go/types"
	"reflect"
	"strings"
)

// The types that operators work in. Other numeric types reach an operator through a [Convert].
var (
	Bool    = types.Typ[types.Bool]
	String  = types.Typ[types.String]
	Int     = types.Typ[types.Int]
	Int64   = types.Typ[types.Int64]
	Uint64  = types.Typ[types.Uint64]
	Float64 = types.Typ[types.Float64]

	// Decimal is the type decimal of rules: an exact rational number. Generated code uses the
	// runtime's exact.Decimal for it.
	Decimal types.Type = types.NewNamed(types.NewTypeName(token.NoPos, nil, "decimal", nil), types.NewStruct(nil, nil), nil)

	// Real is the type of the result of arithmetic on floats. Rules cannot name it. At run time it
	// is an exact.Real: an exact number if every float involved prints with at most 15 digits, and
	// otherwise a float64, which may be NaN.
	Real types.Type = types.NewNamed(types.NewTypeName(token.NoPos, nil, "real", nil), types.NewStruct(nil, nil), nil)
)

// Predeclared lists the types that rules can name but Go does not have. A user's declaration of the
// same name hides one.
var Predeclared = map[string]types.Type{"decimal": Decimal, "date": Date}

// Kind is the category of a Go type in the rules language. A named type has the kind of its
// underlying type, except for times, durations, decimals and dates.
type Kind int

// The kinds of type.
const (
	KindOther Kind = iota // channels, complex numbers, and the absent type of a call with no result
	KindBool
	KindString
	KindSigned
	KindUnsigned
	KindDecimal
	KindFloat
	KindReal
	KindDuration
	KindTime
	KindDate
	KindPointer
	KindStruct
	KindSlice
	KindArray
	KindMap
	KindInterface
	KindFunc
)

// IsInteger reports whether k is a signed or unsigned integer. A duration is not one.
func (k Kind) IsInteger() bool { return k == KindSigned || k == KindUnsigned }

// IsNumber reports whether k is an integer, a decimal, a float or a [Real].
func (k Kind) IsNumber() bool { return k.IsInteger() || k == KindDecimal || k.IsFloating() }

// IsFloating reports whether k is a float or a [Real]. To the author of a rule, both are floats.
func (k Kind) IsFloating() bool { return k == KindFloat || k == KindReal }

// KindOf classifies t, which may be nil.
func KindOf(t types.Type) Kind {
	switch t {
	case nil:
		return KindOther
	case Decimal:
		return KindDecimal
	case Real:
		return KindReal
	case Date:
		return KindDate
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if name := named.Obj(); name.Pkg() != nil && name.Pkg().Path() == "time" {
			switch name.Name() {
			case "Time":
				return KindTime
			case "Duration":
				return KindDuration
			}
		} else if isRuntimeType(named, "decimal") {
			return KindDecimal
		} else if isRuntimeType(named, "date") {
			return KindDate
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicKind(u.Info())
	case *types.Pointer:
		return KindPointer
	case *types.Struct:
		return KindStruct
	case *types.Slice:
		return KindSlice
	case *types.Array:
		return KindArray
	case *types.Map:
		return KindMap
	case *types.Interface:
		return KindInterface
	case *types.Signature:
		return KindFunc
	}
	return KindOther
}

// IsPlain reports whether t is a bool, string, number, duration, time or date: a value whose copies share nothing that can change.
func IsPlain(t types.Type) bool {
	kind := KindOf(t)
	return kind == KindBool || kind == KindString || kind.IsNumber() || kind == KindDuration || kind == KindTime || kind == KindDate
}

// HoldsByValue reports whether wanted is true of t, or of a type in its fields and array elements at any
// depth. It does not look inside a type for which [IsPlain] holds, such as a time.
func HoldsByValue(t types.Type, wanted func(types.Type) bool) bool {
	seen := map[types.Type]bool{} // keeps the walk linear where structs hold the same type more than once
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		switch KindOf(t) {
		case KindArray:
			return wanted(t) || holds(Elem(t))
		case KindStruct:
			for field := range t.Underlying().(*types.Struct).Fields() {
				if holds(field.Type()) {
					return true
				}
			}
		}
		return wanted(t)
	}
	return holds(t)
}

// BehindPointer returns what t points to, or t if it is no pointer. The result is no alias.
func BehindPointer(t types.Type) types.Type {
	if KindOf(t) == KindPointer {
		t = Elem(t)
	}
	return types.Unalias(t)
}

// HasMethod reports whether a variable of type t has the exported method with this name.
func HasMethod(t types.Type, name string) bool {
	return types.NewMethodSet(types.NewPointer(t)).Lookup(nil, name) != nil
}

// Elem returns the element type of the pointer, slice, array or map type t.
func Elem(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

// isRuntimeType reports whether t is the runtime's Go type for the predeclared type that rules call
// name. Each module has its own copy of the runtime, so the import path cannot identify the type.
// The runtime therefore tags the first field, as in `predeclared:"decimal"`.
func isRuntimeType(t *types.Named, name string) bool {
	fields, ok := t.Underlying().(*types.Struct)
	// `type Money exact.Decimal` has the tag too, but is another type
	if !ok || fields.NumFields() == 0 || fields.Field(0).Pkg() != t.Obj().Pkg() {
		return false
	}
	return reflect.StructTag(fields.Tag(0)).Get("predeclared") == name
}

// SameInGo reports whether a and b are the same type in generated code. Unlike types.Identical, it
// treats [Decimal] and [Date] as the runtime's types that Go code names, also inside slices,
// pointers and maps.
func SameInGo(a, b types.Type) bool {
	x, y := types.Unalias(a), types.Unalias(b)
	xMap, _ := x.(*types.Map)
	yMap, _ := y.(*types.Map)
	switch kind := KindOf(a); {
	case types.Identical(a, b):
		return true
	case kind != KindOf(b):
		return false
	case x != x.Underlying() || y != y.Underlying():
		return kind == KindDecimal || kind == KindDate
	case kind == KindSlice, kind == KindPointer, kind == KindMap && SameInGo(xMap.Key(), yMap.Key()):
		return SameInGo(Elem(x), Elem(y))
	}
	return false
}

func basicKind(info types.BasicInfo) Kind {
	switch {
	case info&types.IsBoolean != 0:
		return KindBool
	case info&types.IsString != 0:
		return KindString
	case info&types.IsUnsigned != 0:
		return KindUnsigned
	case info&types.IsInteger != 0:
		return KindSigned
	case info&types.IsFloat != 0:
		return KindFloat
	}
	return KindOther
}

// Bits gives the least and greatest width of an integer, duration or float type over all
// platforms. They differ for int, uint and uintptr.
func Bits(t types.Type) (least, most int) {
	switch t.Underlying().(*types.Basic).Kind() {
	case types.Int8, types.Uint8:
		return 8, 8
	case types.Int16, types.Uint16:
		return 16, 16
	case types.Int32, types.Uint32, types.Float32:
		return 32, 32
	case types.Int, types.Uint, types.Uintptr:
		return 32, 64
	}
	return 64, 64
}

// Fits reports whether, on every platform, each value of the integer or duration type from
// is also a value of the integer or duration type to.
func Fits(from, to types.Type) bool {
	if types.Identical(from.Underlying(), to.Underlying()) {
		return true
	}
	_, fromBits := Bits(from)
	toBits, _ := Bits(to)
	fromUnsigned, toUnsigned := KindOf(from) == KindUnsigned, KindOf(to) == KindUnsigned
	if fromUnsigned == toUnsigned {
		return fromBits <= toBits
	}
	return fromUnsigned && fromBits < toBits
}

// CanName reports whether code in pkg may refer to a package-level or predeclared object.
func CanName(pkg *types.Package, object types.Object) bool {
	if object.Pkg() == nil || object.Pkg().Path() == pkg.Path() {
		return true
	}
	owner := "/" + object.Pkg().Path() + "/"
	internal := strings.LastIndex(owner, "/internal/")
	return object.Exported() && (internal < 0 || internal > 0 && strings.HasPrefix("/"+pkg.Path()+"/", owner[:internal+1]))
}
