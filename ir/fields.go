package ir

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/runtime/record"
)

// InputFields returns the fields of the struct type t, with the names that JSON and spreadsheets can give
// them. The rule is the runtime's own, so a form built from the result asks for what the decoder accepts.
func InputFields(t types.Type) []record.Field { return record.ResolveFields(t, fieldDeclarations) }

// FieldAt returns the field that index leads to from the struct type t, through its embedded fields.
func FieldAt(t types.Type, index []int) (field *types.Var) {
	for _, i := range index {
		field = BehindPointer(t).Underlying().(*types.Struct).Field(i)
		t = field.Type()
	}
	return field
}

// fieldDeclarations describes the direct fields of the struct type t for [record.ResolveFields].
func fieldDeclarations(t types.Type) []record.Declaration[types.Type] {
	fields := t.Underlying().(*types.Struct)
	declarations := make([]record.Declaration[types.Type], fields.NumFields())
	for i := range declarations {
		field := fields.Field(i)
		inner := BehindPointer(field.Type())
		_, isStruct := inner.Underlying().(*types.Struct)
		_, isBasic := inner.Underlying().(*types.Basic)
		declarations[i] = record.Declaration[types.Type]{
			Name: field.Name(), Tag: reflect.StructTag(fields.Tag(i)), Exported: field.Exported(),
			Embeds: field.Embedded() && isStruct, Inner: inner, Primitive: isBasic,
		}
	}
	return declarations
}

// HasOwnReader reports whether t is a Go type with its own method for reading JSON.
func HasOwnReader(t types.Type) bool {
	return RecordFields(t) == nil && (HasMethod(t, "UnmarshalJSON") || HasMethod(t, "UnmarshalText"))
}

// IsGoService reports whether t has behaviour and no data that JSON could give. That holds for a function, a channel, an
// interface with methods, and a pointer to a struct that has methods and no exported field of its own or promoted, such as *sql.DB.
func IsGoService(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Signature, *types.Chan:
		return true
	case *types.Interface:
		return u.NumMethods() > 0
	case *types.Pointer:
		isData := func(field record.Field) bool { return !field.Private && !field.Embedded }
		return KindOf(u.Elem()) == KindStruct && !HasOwnReader(u.Elem()) && types.NewMethodSet(u).Len() > 0 && !slices.ContainsFunc(InputFields(u.Elem()), isData)
	}
	return false
}
