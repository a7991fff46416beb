package lower

import (
	"fmt"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (l *lowerer) rule(source *ir.Rule) *hir.Code {
	code := &hir.Code{Source: source}
	l.ruleFunction(code, source).giveResult(source.Body, source.Result)
	return code
}

// ruleWithLets lowers a `rule` that has lets, which ir represents as a rule set without clauses.
// See [ir.RuleSet.IsRule].
func (s *ruleSet) ruleWithLets() {
	f := s.ruleFunction(s.code, s.source)
	f.frame = &frame{set: s}
	s.defineLets(f)
	f.giveResult(s.source.Otherwise, s.source.Result)
}

func (l *lowerer) ruleFunction(code *hir.Code, source ir.Callable) *function {
	head := source.Head()
	f := l.newFunction(code, &hir.Func{
		Name:    l.functionOf(source),
		Doc:     head.DocOr(fmt.Sprintf("$name is a rule of %s.", head.Pos.File)),
		Results: []types.Type{source.Sig().Result, hir.ErrorType},
	})
	for _, param := range source.Sig().Params {
		f.param(param)
	}
	return f
}

func (f *function) giveResult(body ir.Expr, t types.Type) {
	f.emit(&hir.Comment{Text: body.Base().Source()})
	f.returnValue(body, func(result hir.Expr) { f.returns(stored(result, t), hir.Nil) })
}
