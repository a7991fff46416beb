package lower

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (l *lowerer) rule(source *ir.Rule) *hir.Code {
	code := &hir.Code{Source: source}
	f := l.newFunction(code, &hir.Func{
		Name:    declared(source.Name),
		Doc:     docOr(source.Doc, fmt.Sprintf("$name is the rule at %s.", place(source.Pos))),
		Results: []types.Type{source.Result, hir.ErrorType},
	})
	for _, param := range source.Params {
		f.param(param)
	}
	f.emit(&hir.Comment{Text: place(source.Pos) + ": " + source.Body.Base().Quote()})
	f.returnValue(source.Body, func(result hir.Expr) { f.returns(stored(result, source.Result), hir.Nil) })
	return code
}

// docOr gives the user's comment or, if there is none, ours.
func docOr(doc []string, fallback string) []string {
	if len(doc) == 0 {
		return []string{fallback}
	}
	return slices.Clone(doc)
}

func place(pos ir.Pos) string { return fmt.Sprintf("%s:%d", pos.File, pos.Line) }
