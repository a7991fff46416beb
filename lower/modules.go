package lower

import (
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Another module's decimals and dates are types of their own to Go. Lowered code holds only those of its own
// module: it converts each field, variable and function of the other module as it reads it, and each value
// as it stores it in a field of the other module's struct. See [ir.Program.FromOtherRuntime].

const foreignPackage = hir.Runtime + "/foreign"

// imported returns x, a field, Go variable or function of the type t, with the decimals and dates of this module.
func (f *function) imported(x hir.Expr, t types.Type) hir.Expr {
	if !f.source.FromOtherRuntime(t) {
		return x
	}
	return foreignAs(t, x)
}

func foreignAs(t types.Type, x hir.Expr) hir.Expr {
	return &hir.Call{Func: &hir.Name{Path: foreignPackage, Name: "As", TypeArgs: []types.Type{t}}, Args: []hir.Expr{x}}
}

// isForeignContainer reports whether t is a type of another module such as `type Prices []exact.Decimal`.
// A value keeps such a type, since it may have methods, and is converted only where its elements are used.
func (f *function) isForeignContainer(t types.Type) bool {
	return t != nil && !isStruct(t) && !f.source.FromOtherRuntime(t) && f.source.FromOtherRuntime(t.Underlying())
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// unwrapped returns x, which has the type t. If t [function.isForeignContainer], x is converted to a plain list,
// map or function of this module's decimals or dates.
func (f *function) unwrapped(x hir.Expr, t types.Type) hir.Expr {
	if !f.isForeignContainer(t) {
		return x
	}
	return foreignAs(t.Underlying(), x)
}

// wrapped is the reverse of [function.unwrapped]. It gives the plain list or map x the type t.
func (f *function) wrapped(x hir.Expr, t types.Type) hir.Expr {
	if !f.isForeignContainer(t) {
		return x
	}
	return foreignAs(t, x)
}

// literalType returns the type of a list or map literal that [function.wrapped] will give the type t.
func (f *function) literalType(t types.Type) types.Type {
	if f.isForeignContainer(t) {
		return t.Underlying()
	}
	return t
}

// importedPlace is [function.imported] for x, the value of e. If Go can take the address of x, it can take
// that of the result too.
func (f *function) importedPlace(x hir.Expr, e ir.Expr) hir.Expr {
	if f.source.FromOtherRuntime(e.Type()) && isPlace(e) && !isFieldOfLiteral(x) {
		return hir.Deref(f.imported(hir.Address(x), types.NewPointer(e.Type())))
	}
	return f.imported(x, e.Type())
}

// global lowers a Go variable or function.
func (f *function) global(e *ir.Global) hir.Expr {
	// A helper that instrumenting calls has no scope, and is instantiated with this module's types.
	if e.Object.Parent() == nil {
		return goName(e)
	}
	return f.importedPlace(goName(e), e)
}

// exported prepares x, the value of e, to be stored in a field of the struct type record.
func (f *function) exported(x hir.Expr, e ir.Expr, record types.Type, field *types.Var) hir.Expr {
	if !f.source.FromOtherRuntime(field.Type()) {
		return stored(x, field.Type())
	}
	if _, isZero := x.(*hir.Zero); isZero {
		x = f.save(x, e) // a bare nil has no type to infer
	}
	return hir.CallTo(foreignPackage, "Like", hir.Field(&hir.Composite{Type: record}, field.Name()), x)
}

// foreignFold lowers a fold whose result [function.isForeignContainer], by collecting a plain list or map.
func (f *function) foreignFold(e ir.Fold) hir.Expr {
	named := e.Typ
	e.Typ = named.Underlying()
	return foreignAs(named, f.fold(&e))
}
