package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func lowered(t *testing.T, decl ir.Decl, forced string) *hir.Code {
	t.Helper()
	source := &ir.Program{Package: types.NewPackage("p", "p"), Files: []*ir.File{{Decls: []ir.Decl{decl}}}}
	code := Program(source, ir.Switches{Force: map[string]bool{forced: true}}).Code()[0]
	if err := code.Check(); err != nil {
		t.Fatal(err)
	}
	return code
}

func ref(v *ir.Var) ir.Expr { return &ir.Ref{Node: ir.Node{Text: v.Name, Typ: v.Type}, Var: v} }

func TestACheckStaysBehindTheTermThatGuardsIt(t *testing.T) {
	on, p := &ir.Var{Name: "on", Type: ir.Bool}, &ir.Var{Name: "p", Type: types.NewPointer(ir.Bool)}
	read := &ir.Deref{Node: ir.Node{Typ: ir.Bool}, X: &ir.NonNil{Node: ir.Node{Typ: p.Type}, X: ref(p)}}
	code := lowered(t, &ir.Rule{
		Header:    ir.Header{Name: "F"},
		Signature: ir.Signature{Params: []*ir.Var{on, p}, Result: ir.Bool},
		Body:      &ir.Logical{Node: ir.Node{Typ: ir.Bool}, Op: token.LAND, Terms: []ir.Expr{ref(on), read}},
	}, "")
	listing := strings.Join(strings.Fields(code.String()), " ")
	guard, check, use := strings.Index(listing, "if holds"), strings.Index(listing, "p == nil"), strings.Index(listing, "= *p")
	if guard < 0 || check < guard || use < check {
		t.Errorf("want the guard, the check and the read in this order:\n%s", code)
	}
}

func TestRulesAreSplitIntoFunctionsOfBoundedSize(t *testing.T) {
	const fitting = 400 / 7 // the lines of a function, and of a rule in an `all` set
	on := &ir.Var{Name: "on", Type: ir.Bool}
	for _, c := range []struct {
		rules  int
		forced string
		parts  int
	}{{fitting, "", 0}, {fitting + 1, "", 2}, {2, SplitFunctions, 2}, {4, SplitFunctions, 4 + 2}} {
		set := &ir.RuleSet{Header: ir.Header{Name: "F"}, Signature: ir.Signature{Params: []*ir.Var{on}, Result: ir.Bool}, Mode: ir.ModeAll, ExplainName: "ExplainF"}
		for range c.rules {
			set.Clauses = append(set.Clauses, &ir.Clause{When: &ir.Const{Node: ir.Node{Typ: ir.Bool}, Value: constant.MakeBool(true)}, Then: ref(on)})
		}
		const entryPointsAndEvaluator = 3
		if parts := len(lowered(t, set, c.forced).Funcs) - entryPointsAndEvaluator; parts != c.parts {
			t.Errorf("%d rules with %q forced have %d parts, want %d", c.rules, c.forced, parts, c.parts)
		}
	}
}
