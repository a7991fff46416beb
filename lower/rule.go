package lower

import (
	"fmt"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (l *lowerer) rule(source *ir.Rule) *hir.Code {
	code := &hir.Code{Source: source}
	f := l.newFunction(code, &hir.Func{
		Name:    hir.Declared(source.Name),
		Doc:     source.DocOr(fmt.Sprintf("$name is a rule of %s.", source.Pos.File)),
		Results: []types.Type{source.Result, hir.ErrorType},
	})
	for _, param := range source.Params {
		f.param(param)
	}
	f.emit(&hir.Comment{Text: source.Body.Base().Quote()})
	f.returnValue(source.Body, func(result hir.Expr) { f.returns(stored(result, source.Result), hir.Nil) })
	return code
}
