package table

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/ir"
)

// Headings says how to recognize the header of a sheet in which each row gives values for params.
func Headings(params []*ir.Var) sheet.Headings {
	var names []string
	anyName := false
	if len(params) == 1 {
		t := params[0].Type
		anyName = ir.KindOf(t) == ir.KindMap || types.IsInterface(t)
		if ir.KindOf(t) == ir.KindPointer {
			t = ir.Elem(t)
		}
		if _, isStruct := t.Underlying().(*types.Struct); isStruct && !ir.IsPlain(t) {
			for _, field := range ir.InputFields(t) {
				names = append(names, field.Key, field.Name)
			}
			names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		}
	}
	for _, param := range params {
		names = append(names, param.Name)
	}
	return sheet.Headings{Names: slices.CompactFunc(names, strings.EqualFold), Any: anyName}
}
