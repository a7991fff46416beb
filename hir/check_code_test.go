package hir

import (
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func TestCheckFindsBrokenCode(t *testing.T) {
	x, loop := &Var{Name: "x", Type: ir.Int}, &Loop{}
	returnX, defineX := &Return{Values: []Expr{x}}, &Define{Vars: []*Var{x}, Value: Int(1)}
	effect := &Call{Func: &Symbol{Name: "f"}, Effects: true}
	for want, body := range map[string][]Stmt{
		"":                   {defineX, returnX},
		"outside its scope":  {&If{Cond: Bool(true), Then: []Stmt{defineX}}, returnX},
		"declared twice":     {defineX, defineX, returnX},
		"with no return":     {defineX},
		"unreachable":        {defineX, returnX, returnX},
		"outside its target": {&Break{Target: loop}},
		"has effects inside": {&Return{Values: []Expr{Op(effect, token.ADD, Int(1))}}},
	} {
		code := &Code{Funcs: []*Func{{Name: &Symbol{Name: "F"}, Results: []types.Type{ir.Int}, Body: body}}}
		if err := code.Check(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, for\n%s", err, want, code)
		}
	}
}

func TestReplaceLeavesSharedNodesAlone(t *testing.T) {
	x, y := &Var{Name: "x"}, &Var{Name: "y"}
	shared := And(Op(Len(Field(x, "A")), token.GTR, Int(0)), Not(&Index{X: x, Index: &Convert{Type: ir.Int, X: x}}))
	replaced := Replace(shared, func(e Expr) Expr {
		if e == x {
			return y
		}
		return e
	})
	const before = "len(x.A) > 0 && !x[int(x)]"
	if ExprString(shared) != before || ExprString(replaced) != strings.ReplaceAll(before, "x", "y") {
		t.Errorf("got %s from %s", ExprString(replaced), ExprString(shared))
	}
}
