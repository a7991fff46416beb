package opt

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func TestPassesAreListedOnce(t *testing.T) {
	listed := map[string]bool{}
	for _, pass := range Passes {
		if listed[pass.Name] || (pass.IR == nil) == (pass.HIR == nil) {
			t.Errorf("%s is listed twice, or has not exactly one of IR and HIR", pass.Name)
		}
		listed[pass.Name] = true
	}
}

func TestPassesOverCode(t *testing.T) {
	p := &hir.Var{Name: "p", Type: types.NewPointer(ir.Int)}
	a, b := hir.Field(p, "A"), hir.Field(p, "B")
	done := func(value hir.Expr) []hir.Stmt { return []hir.Stmt{&hir.Return{Values: []hir.Expr{value}}} }
	check := func() hir.Stmt {
		return &hir.If{Cond: hir.Op(hir.Field(p, "Next"), token.EQL, hir.Nil), Guard: true, Then: done(hir.Bool(false))}
	}
	nested := func(outer, inner hir.Expr) hir.Stmt {
		return &hir.If{Cond: outer, Then: []hir.Stmt{&hir.If{Cond: inner, Then: done(hir.Bool(true))}}}
	}
	for _, c := range []struct {
		name, pass string
		body       []hir.Stmt
		text       string
		times      int
	}{
		{"a check is made once", "drop-repeated-checks", []hir.Stmt{check(), check()}, "== nil", 1},
		{"and again after Go has run", "drop-repeated-checks", []hir.Stmt{check(), &hir.Do{Call: hir.Effect(p, "Clear")}, check()}, "== nil", 2},
		{"nested tests are joined", "join-conditions", []hir.Stmt{nested(a, b)}, "if p.A && p.B", 1},
		{"unless one calls Go", "join-conditions", []hir.Stmt{nested(a, hir.Effect(p, "Ask"))}, "&&", 0},
		{"a term stands once", "drop-repeated-terms", []hir.Stmt{&hir.If{Cond: hir.Or(a, b, hir.And(a, a)), Then: done(b)}}, "p.A", 1},
	} {
		fn := &hir.Func{Name: hir.Declared("F"), Params: []*hir.Var{p}, Results: []types.Type{ir.Bool}, Body: append(c.body, done(hir.Bool(false))...)}
		code := &hir.Code{Funcs: []*hir.Func{fn}}
		pass := Passes[slices.IndexFunc(Passes, func(pass Pass) bool { return pass.Name == c.pass })]
		pass.HIR(&hir.Program{Files: []*hir.File{{Code: []*hir.Code{code}}}})
		if err := code.Check(); err != nil || strings.Count(code.String(), c.text) != c.times {
			t.Errorf("%s: want %q %d times, got %v:\n%s", c.name, c.text, c.times, err, code)
		}
	}
}

func TestOnlyALetThatIsNamedOnceIsInlined(t *testing.T) {
	at, param := ir.Node{Typ: ir.Bool}, &ir.Var{Name: "p", Type: ir.Bool}
	let := func(name string) *ir.Let { return &ir.Let{Name: name, Value: &ir.Ref{Node: at, Var: param}} }
	never, once, twice := let("never"), let("once"), let("twice")
	when := &ir.Logical{Node: at, Op: token.LAND, Terms: []ir.Expr{&ir.LetRef{Node: at, Let: once}, &ir.LetRef{Node: at, Let: twice}}}
	set := &ir.RuleSet{Lets: []*ir.Let{never, once, twice}, Clauses: []*ir.Clause{{When: when, Then: &ir.LetRef{Node: at, Let: twice}}}}
	inlineLets(&ir.Program{Files: []*ir.File{{Decls: []ir.Decl{set}}}})
	if !slices.Equal(set.Lets, []*ir.Let{twice}) || when.Terms[0] != once.Value {
		t.Errorf("got %d lets, and %s", len(set.Lets), ir.Format(when))
	}
}
