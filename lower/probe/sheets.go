package probe

import (
	"cmp"

	"github.com/rulegen/rulegen/ir"
)

// SheetNames returns the sheet of each row of decls that its file and number do not identify,
// because decls use several sheets of that workbook.
func SheetNames(decls []ir.Callable) map[*ir.Row]string {
	var rows []*ir.Clause
	first, several := map[string]string{}, map[string]bool{}
	for _, decl := range decls {
		set := AsSet(decl)
		if set == nil {
			continue
		}
		for _, clause := range set.Clauses {
			if file := clause.Pos.File; clause.Row != nil {
				rows, first[file] = append(rows, clause), cmp.Or(first[file], clause.Row.Sheet)
				several[file] = several[file] || first[file] != clause.Row.Sheet
			}
		}
	}
	names := map[*ir.Row]string{}
	for _, clause := range rows {
		if several[clause.Pos.File] {
			names[clause.Row] = clause.Row.Sheet
		}
	}
	return names
}
