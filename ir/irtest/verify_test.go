package irtest

import (
	"go/token"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func TestVerifyFindsBrokenTrees(t *testing.T) {
	at := ir.Node{Pos: ir.Pos{Line: 1}, Typ: ir.Bool}
	param, local := &ir.Var{Name: "p", Type: ir.Bool}, &ir.Var{Name: "x", Type: ir.Bool}
	ref := func(v *ir.Var) ir.Expr { return &ir.Ref{Node: at, Var: v} }
	and := func(terms ...ir.Expr) ir.Expr { return &ir.Logical{Node: at, Op: token.LAND, Terms: terms} }
	bind := func() ir.Expr { return &ir.Bind{Node: at, Var: local, Value: ref(param), Body: ref(local)} }
	shared := ref(param)
	for want, body := range map[string]ir.Expr{
		"":                  and(bind(), ref(param)),
		"two parents":       and(shared, shared),
		"no position":       &ir.Ref{Var: param},
		"x is not in scope": and(bind(), ref(local)),
		"ill-formed":        and(ref(param)),
	} {
		rule := &ir.Rule{Signature: ir.Signature{Params: []*ir.Var{param}}, Body: body}
		err := Verify(&ir.Program{Files: []*ir.File{{Decls: []ir.Decl{rule}}}})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
