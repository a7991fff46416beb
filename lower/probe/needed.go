package probe

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// NeededFields returns the sorted names of the struct fields that decls could read: the fields that
// they name, and all those inside the type result or inside a value that they compare or give to Go code.
// In such a value, two kinds of field are private state and not facts: those tagged `json:"-"`, and the
// unexported fields of packages outside module, such as those of a sync.Mutex.
// imported is as in [Options]; what the rules that it returns could read counts too.
func NeededFields(module string, result types.Type, decls []ir.Decl, imported func(*types.Func) ir.Callable) []string {
	needed, seen := map[string]bool{}, map[types.Type]bool{}
	var needAll func(types.Type)
	needAll = func(t types.Type) {
		if t == nil || seen[t] {
			return
		}
		seen[t] = true
		switch t := t.Underlying().(type) {
		case interface{ Elem() types.Type }:
			needAll(t.Elem())
		case *types.Struct:
			for i := range t.NumFields() {
				field := t.Field(i)
				settable := field.Exported() || field.Embedded() || strings.HasPrefix(field.Pkg().Path()+"/", module+"/")
				if settable && field.Name() != "_" && reflect.StructTag(t.Tag(i)).Get("json") != "-" {
					needed[field.Name()] = true
					needAll(field.Type())
				}
			}
		}
	}
	needAll(result)
	decls = slices.Clone(decls)
	for i := 0; i < len(decls); i++ {
		decl := decls[i]
		ir.WalkDecl(decl, func(e ir.Expr) {
			switch e := e.(type) {
			case *ir.Global:
				if function, ok := e.Object.(*types.Func); ok && imported != nil && imported(function) != nil {
					for _, rule := range Reached(imported(function)) {
						if !slices.Contains(decls, ir.Decl(rule)) {
							decls = append(decls, rule)
						}
					}
				}
			case *ir.Field:
				needed[e.Field.Name()] = true
			case *ir.IsNil:
				for _, field := range e.Beyond {
					needed[field.Name()] = true
				}
			}
		})
		// Only the checker knows which values are read in full, so run it on a copy.
		c := newChecker(newVariant(nil, &Options{Missing: true, Imported: imported}))
		if rule, ok := decl.(ir.Callable); ok {
			c.Decl = clone(rule)
			c.checkDecl(false)
		} else {
			ir.Roots(decl, func(root *ir.Expr) { c.rewrite(ir.Clone(*root, nil), false) })
		}
		for _, t := range c.wholeRead {
			needAll(t)
		}
	}
	return slices.Sorted(maps.Keys(needed))
}
