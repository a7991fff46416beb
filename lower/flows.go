package lower

import (
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/internal/flow"
)

func (l *lowerer) flow(source *ir.Flow) *hir.Code {
	begin := func(code *hir.Code, fn *hir.Func, shared map[*ir.Var]hir.Expr) flow.Function {
		f := l.newFunction(code, fn)
		f.shared = shared
		return flowFunction{f}
	}
	return flow.Lower(source, flow.Config{Begin: begin, Nesting: l.limits.nesting, PartLines: l.limits.partLines})
}

// flowFunction adapts a [function] to the interface through which package flow emits code.
type flowFunction struct{ *function }

func (f flowFunction) Param(v *ir.Var) *hir.Var                    { return f.param(v) }
func (f flowFunction) Keep(v *ir.Var, place hir.Expr)              { f.vars[v] = place }
func (f flowFunction) Substitute(e ir.Expr, x hir.Expr)            { f.substitutes[e] = x }
func (f flowFunction) Value(e ir.Expr) hir.Expr                    { return f.value(e) }
func (f flowFunction) OnFailure(leave func(hir.Expr))              { f.onFailure = leave }
func (f flowFunction) Let(v *ir.Var, value ir.Expr)                { f.let(v, value) }
func (f flowFunction) Assign(target, value hir.Expr)               { f.assign(target, value) }
func (f flowFunction) Emit(s hir.Stmt)                             { f.emit(s) }
func (f flowFunction) Returns(values ...hir.Expr)                  { f.returns(values...) }
func (f flowFunction) If(cond hir.Expr, then func())               { f.emitIf(cond, then) }
func (f flowFunction) When(cond ir.Expr, then func())              { f.when(cond, then) }
func (f flowFunction) Branch(cond ir.Expr, then, otherwise func()) { f.branch(cond, then, otherwise) }
func (f flowFunction) Leavable(name string, body func(*hir.Block)) { f.leavable(name, body) }

func (f flowFunction) Local(e ir.Expr) (local, canPass bool) {
	switch e := e.(type) {
	case *ir.Group:
		return f.captures[e.Capture] != nil, false
	case *ir.Ref:
		named, isNamed := types.Unalias(e.Typ).(*types.Named)
		spellable := !isNamed || ir.CanName(f.pkg, named.Obj()) && named.TypeArgs().Len() == 0
		return f.vars[e.Var] != nil, ir.IsPlain(e.Typ) && spellable && !f.addressed[e.Var]
	}
	return false, false
}
