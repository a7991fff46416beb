package opt

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// constantSets speeds up `x in [constants]`, which is otherwise a linear search. It generates a
// function for each distinct list. The function is a switch if the list is short. Otherwise the
// function looks in a static table, by hashing for strings and integers, and else by binary search.
func constantSets(program *hir.Program) {
	functions := shared[*hir.Symbol]{}
	for code := range hir.EachCode(program.Code()) {
		bySet := map[*hir.ConstSet]*hir.Symbol{} // avoids computing the key of a long list again at each use
		replaceExprs(code, func(e hir.Expr) hir.Expr {
			in, ok := e.(*hir.In)
			if !ok {
				return e
			}
			if bySet[in.Set] == nil {
				test := &hir.In{X: &hir.Zero{Type: in.Set.Type}, Set: in.Set}
				bySet[in.Set] = functions.get(code, test, func() *hir.Symbol { return setFunction(code, in.Set) })
			}
			return &hir.Call{Func: bySet[in.Set], Args: []hir.Expr{in.X}}
		})
	}
}

// setFunction adds to code a function that reports whether its argument is in set, and returns the
// function's name.
func setFunction(code *hir.Code, set *hir.ConstSet) *hir.Symbol {
	name, what := cmp.Or(set.Name, "list"), cmp.Or(set.Name, "a list that a rule writes out")
	x := &hir.Var{Name: "x", Type: set.Type}
	fn := &hir.Func{
		Name:    &hir.Symbol{Name: "in" + ir.Capitalized(name)},
		Doc:     []string{fmt.Sprintf("$name reports whether x is one of the %d values of %s.", len(set.Values), what)},
		Params:  []*hir.Var{x},
		Results: []types.Type{ir.Bool},
	}
	code.Funcs = append(code.Funcs, fn)
	returns := func(value hir.Expr) hir.Stmt { return &hir.Return{Values: []hir.Expr{value}} }
	table := func(suffix string, value hir.Expr) *hir.Table {
		table := &hir.Table{Name: &hir.Symbol{Name: ir.Uncapitalized(name + suffix)}, Value: value}
		code.Tables = append(code.Tables, table)
		return table
	}

	switch {
	case len(set.Values) <= tuning.SwitchValues:
		listed := &hir.Case{Body: []hir.Stmt{returns(hir.Bool(true))}}
		for _, value := range set.Values {
			listed.Values = append(listed.Values, value)
		}
		fn.Body = []hir.Stmt{&hir.Switch{Tag: x, Cases: []*hir.Case{listed}}, returns(hir.Bool(false))}
	case ir.KindOf(set.Type) == ir.KindString:
		var text hir.Expr = x
		if set.Type != ir.String {
			text = &hir.Convert{Type: ir.String, X: x}
		}
		words := table("Words", nil)
		for _, value := range set.Values {
			words.Words = append(words.Words, constant.StringVal(value.Value))
		}
		fn.Body = []hir.Stmt{returns(&hir.Binary{Op: token.NEQ, X: hir.CallMethod(words.Name, "Class", text), Y: hir.Int(0)})}
	case ir.KindOf(set.Type).IsInteger():
		var number hir.Expr = x
		if set.Type != ir.Int64 {
			number = &hir.Convert{Type: ir.Int64, X: x}
		}
		integers := table("Integers", nil)
		for _, value := range set.Values {
			n, fits := constant.Int64Val(constant.ToInt(value.Value))
			if !fits {
				unsigned, _ := constant.Uint64Val(constant.ToInt(value.Value))
				n = int64(unsigned)
			}
			integers.Integers = append(integers.Integers, n)
		}
		fn.Body = []hir.Stmt{returns(hir.CallMethod(integers.Name, "Has", number))}
	default:
		sorted := slices.SortedFunc(slices.Values(set.Values), func(a, b *hir.Const) int {
			return constant.Sign(constant.BinaryOp(a.Value, token.SUB, b.Value))
		})
		found := &hir.Var{Name: "found"}
		search := hir.CallTo("slices", "BinarySearch", table("Sorted", hir.ListOf(set.Type, sorted)).Name, x)
		fn.Body = []hir.Stmt{&hir.Define{Vars: []*hir.Var{{Name: "index"}, found}, Value: search}, returns(found)}
	}
	return fn.Name
}
