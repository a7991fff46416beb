package syntax

import (
	"go/types"

	"github.com/rulegen/rulegen/frontend/diag"
)

// A Type is a type written as in Go. Parentheses around a type leave no node.
type Type interface {
	Node
	typ()
}

type (
	// NamedType is `[Package.]Name[Args]`.
	NamedType struct {
		diag.Range
		Package *Name // nil if omitted
		Name    *Name
		Args    []Type // of a generic type
	}

	// PointerType is `*Elem`.
	PointerType struct {
		diag.Range
		Elem Type
	}

	// SliceType is `[]Elem`.
	SliceType struct {
		diag.Range
		Elem Type
	}

	// ArrayType is `[Len]Elem`.
	ArrayType struct {
		diag.Range
		Len  Expr
		Elem Type
	}

	// MapType is `map[Key]Elem`.
	MapType struct {
		diag.Range
		Key, Elem Type
	}

	// ChanType is `chan Elem`, `chan<- Elem` or `<-chan Elem`.
	ChanType struct {
		diag.Range
		Dir  types.ChanDir
		Elem Type
	}

	// FuncType is `func(Params) Results`.
	FuncType struct {
		diag.Range
		Params, Results []*Field
	}

	// StructType is `struct{Fields}`.
	StructType struct {
		diag.Range
		Fields []*Field
	}

	// InterfaceType is `interface{Methods}`. A method has one name and a *FuncType.
	InterfaceType struct {
		diag.Range
		Methods []*Field
	}
)

// A Field is `Names Type`: parameters, results, fields or a method.
type Field struct {
	diag.Range
	Names    []*Name // empty when unnamed or embedded
	Type     Type
	Variadic bool // `...Type`; only the last parameter of a *FuncType
}

func (*NamedType) typ()     {}
func (*PointerType) typ()   {}
func (*SliceType) typ()     {}
func (*ArrayType) typ()     {}
func (*MapType) typ()       {}
func (*ChanType) typ()      {}
func (*FuncType) typ()      {}
func (*StructType) typ()    {}
func (*InterfaceType) typ() {}
