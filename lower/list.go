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
	// Go code may change a list that it is given. A literal for the copy can stay on the stack.
	last := hir.Elem{Key: hir.Int(len(e.Elems) - 1), Value: &hir.Zero{Type: e.Elems[0].Type()}}
	return support("Fill", &hir.Composite{Type: e.Typ, Elems: []hir.Elem{last}}, f.table(e))
}

func (f *function) listLiteral(e *ir.List) *hir.Composite {
	list := &hir.Composite{Type: e.Typ}
	for _, value := range f.values(e.Elems...) {
		list.Elems = append(list.Elems, hir.Elem{Value: stored(value, ir.Elem(e.Typ))})
	}
	return list
}

// tableName identifies the table of a shared list. Only tests can see one in a test file.
type tableName struct {
	list       *ir.List
	test       bool
	constraint string
}

// table gives the table of a shared list, and writes it when first asked.
func (f *function) table(e *ir.List) *hir.Symbol {
	name := tableName{e.Shared, f.owner.Test, f.file.Constraint}
	if f.tables[name] == nil {
		f.tables[name] = &hir.Symbol{Name: tableNameFor(e)}
		f.owner.Tables = append(f.owner.Tables, &hir.Table{Name: f.tables[name], Value: f.listLiteral(e)})
	}
	return f.tables[name]
}

func tableNameFor(e *ir.List) string { return ir.Uncapitalized(e.Name + "List") }

// readOnly notes that x, the value of e, is only read, so that a list of constants need not be built each time.
func readOnly(x hir.Expr, e ir.Expr) hir.Expr {
	list, ok := e.(*ir.List)
	if !ok || ir.KindOf(list.Typ) != ir.KindSlice {
		return x
	}
	switch x := x.(type) {
	case *hir.Call:
		return x.Args[1] // the table that Fill would copy
	case *hir.Composite:
		if !slices.ContainsFunc(x.Elems, func(elem hir.Elem) bool { return !isStaticConstant(elem.Value) }) {
			return &hir.Composite{Type: x.Type, Elems: x.Elems, Static: tableNameFor(list)}
		}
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
