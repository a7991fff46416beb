package lower

import (
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (f *function) list(e *ir.List) hir.Expr {
	if e.Shared == nil {
		return f.listLiteral(e)
	}
	// The user's Go code may modify a list that it is given, so copy the shared table. The copy
	// goes into a slice literal of the right length, which can stay on the stack.
	last := hir.Elem{Key: hir.Int(len(e.Elems) - 1), Value: &hir.Zero{Type: e.Elems[0].Type()}}
	return support("Fill", &hir.Composite{Type: f.literalType(e.Typ), Elems: []hir.Elem{last}}, f.table(e))
}

func (f *function) listLiteral(e *ir.List) *hir.Composite {
	list := &hir.Composite{Type: f.literalType(e.Typ)}
	for _, value := range f.values(e.Elems...) {
		list.Elems = append(list.Elems, hir.Elem{Value: stored(value, ir.Elem(e.Typ))})
	}
	return list
}

// tableKey identifies the static table for a named list of constants, or for the value of a const with a type. Tests, and files with another
// build constraint, need tables of their own.
type tableKey struct {
	list       ir.Expr
	test       bool
	constraint string
}

// table returns the static table that holds the named list of constants e, and declares the table
// on first use.
func (f *function) table(e *ir.List) *hir.Symbol {
	name := tableKey{e.Shared, f.owner.Test, f.file.Constraint}
	if f.tables[name] == nil {
		f.tables[name] = &hir.Symbol{Name: tableNameFor(e)}
		f.owner.Tables = append(f.owner.Tables, &hir.Table{Name: f.tables[name], Value: f.listLiteral(e)})
	}
	return f.tables[name]
}

func tableNameFor(e *ir.List) string { return ir.Uncapitalized(e.Name + "List") }

// readOnly returns x, the value of e, in a form for code that will not modify it. If e is a list of
// constants, that form is, or can become, a static table instead of a new slice.
func (f *function) readOnly(x hir.Expr, e ir.Expr) hir.Expr {
	list, ok := e.(*ir.List)
	if !ok || ir.KindOf(list.Typ) != ir.KindSlice {
		return x
	}
	if list.Shared != nil {
		return f.table(list)
	}
	literal, ok := x.(*hir.Composite)
	if ok && !slices.ContainsFunc(literal.Elems, func(elem hir.Elem) bool { return !isStaticConstant(elem.Value) }) {
		return &hir.Composite{Type: literal.Type, Elems: literal.Elems, Static: tableNameFor(list)}
	}
	return x
}

// isStaticConstant reports whether x is a constant that a table can hold with no work at start-up.
func isStaticConstant(x hir.Expr) bool {
	decimal, ok := x.(*hir.DecimalConst)
	return isConst(x) || ok && decimal.IsShort()
}

func isShared(e ir.Expr) bool {
	list, ok := e.(*ir.List)
	return ok && list.Shared != nil
}
