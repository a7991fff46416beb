package lower

import (
	"go/types"
	"time"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// dataTable returns the package-level variable that holds the value of a const with a type, and
// declares the variable on first use.
func (f *function) dataTable(data *ir.DataTable) *hir.Symbol {
	key := tableKey{data.Value, f.owner.Test, f.file.Constraint}
	if f.tables[key] != nil {
		return f.tables[key]
	}
	table := &hir.Table{Name: &hir.Symbol{Name: ir.Uncapitalized(data.Name + "Data")}, Doc: []string{"$name is the const " + data.Name + ". Nothing changes it."}}
	f.tables[key] = table.Name

	// A value that takes statements to compute, such as a big.Int, gets a function.
	t := data.Value.Type()
	fn := &hir.Func{Name: &hir.Symbol{Name: "make" + ir.Capitalized(data.Name)}, Doc: []string{"$name computes the const " + data.Name + "."}, Results: []types.Type{t}}
	maker := &function{lowerer: f.lowerer, owner: f.owner, fn: fn, block: &fn.Body, vars: map[*ir.Var]hir.Expr{}, captures: map[*ir.Capture]*capture{}}
	maker.onFailure = func(hir.Expr) { maker.returns(&hir.Zero{Type: t}) } // never reached: see [ir.DataTable]
	table.Value = maker.static(data.Value)
	if len(fn.Body) > 0 {
		maker.returns(table.Value)
		f.owner.Funcs, table.Value = append(f.owner.Funcs, fn), &hir.Call{Func: fn.Name}
	}
	f.owner.Tables = append(f.owner.Tables, table)
	return table.Name
}

// static is like [function.value] for a part of a const. It avoids statements where it can, so that
// Go lays the value out while it compiles.
func (f *function) static(e ir.Expr) hir.Expr {
	literal := &hir.Composite{Type: f.literalType(e.Type())}
	switch e := e.(type) {
	case *ir.List:
		for _, element := range e.Elems {
			literal.Elems = append(literal.Elems, hir.Elem{Value: stored(f.static(element), ir.Elem(e.Typ))})
		}
		return f.wrapped(literal, e.Typ)
	case *ir.Map:
		for _, entry := range e.Entries {
			if !ir.IsConstant(entry.Key) { // two such keys may turn out equal
				return f.value(e)
			}
		}
		for _, entry := range e.Entries {
			literal.Elems = append(literal.Elems, hir.Elem{Key: f.static(entry.Key), Value: stored(f.static(entry.Value), ir.Elem(e.Typ))})
		}
		return f.wrapped(literal, e.Typ)
	case *ir.Record:
		if e.Rest != nil {
			break
		}
		for _, field := range e.Fields {
			literal.Elems = append(literal.Elems, hir.Elem{Field: field.Field.Name(), Value: f.exported(f.static(field.Value), field.Value, e.Typ, field.Field)})
		}
		return literal
	case *ir.Address:
		target := f.static(e.X)
		if _, isLiteral := target.(*hir.Composite); !isLiteral { // Go has no &5, but it has &[]int{5}[0]
			target = &hir.Index{X: &hir.Composite{Type: types.NewSlice(e.X.Type()), Elems: []hir.Elem{{Value: target}}}, Index: hir.Int(0)}
		}
		return hir.Address(target)
	case *ir.Time:
		if ir.KindOf(e.Typ) == ir.KindDate {
			ordinal := hir.Int(ir.DayNumber(e.Value))
			ordinal.Note = e.Value.Format(time.DateOnly)
			return hir.CallTo(hir.CalendarPackage, "FromOrdinal", ordinal)
		}
	case *ir.Convert:
		// An int of over 32 bits. On a 32-bit machine the table then does not compile.
		if number, ok := e.X.(*ir.Const); ok && ir.KindOf(e.Typ).IsInteger() {
			return &hir.Const{Value: number.Value, Type: e.Typ}
		}
	}
	return f.value(e)
}
