package opt

import "github.com/rulegen/rulegen/hir"

// staticLists moves each list of constants that nothing modifies into a package-level table, so
// that the list is not built again in each evaluation. Equal lists share one table.
func staticLists(program *hir.Program) {
	tables := shared[*hir.Symbol]{}
	for code := range hir.EachCode(program.Code()) {
		replaceExprs(code, func(e hir.Expr) hir.Expr {
			list, ok := e.(*hir.Composite)
			if !ok || list.Static == "" {
				return e
			}
			return tables.get(code, list, func() *hir.Symbol {
				table := &hir.Table{Name: &hir.Symbol{Name: list.Static}, Value: list}
				code.Tables = append(code.Tables, table)
				return table.Name
			})
		})
	}
}
