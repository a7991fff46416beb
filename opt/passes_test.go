package opt

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func TestWrongOrderOfPassesIsFound(t *testing.T) {
	reversed := slices.Clone(Passes)
	slices.Reverse(reversed)
	if checkOrder(reversed) == nil {
		t.Error("the passes may run in reverse")
	}
	if checkOrder(RulePasses) == nil {
		t.Error("a constraint may name a pass that does not exist")
	}
}

func TestPanicNamesPassAndDeclaration(t *testing.T) {
	withoutPattern := &ir.Regex{Header: ir.Header{Name: "Zip", Pos: ir.Pos{File: "shop.rules", Line: 3}}}
	defer func() {
		const want = "internal error in pass drop-empty-iterations of Zip (shop.rules:3): runtime error: invalid memory address or nil pointer dereference"
		if got := fmt.Sprint(recover()); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}()
	OptimizeIR(&ir.Program{Files: []*ir.File{{Decls: []ir.Decl{withoutPattern}}}}, nil, nil)
}
