package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// isFailure reports whether x is `fail(text)`. That is a condition until a place or an
// alternative gives it another type.
func isFailure(x operand) bool {
	call, ok := x.Expr.(*ir.Builtin)
	return ok && call.Func == ir.FuncFail
}

// failureAs makes the failure x stand for a value of type t.
func failureAs(x operand, t types.Type) operand {
	x.Base().Typ = t
	return x
}

// failureOfKind makes the failure x stand for a value that an operator needs.
func (c *checker) failureOfKind(x operand, kind ir.Kind) operand {
	if kind.IsNumber() {
		kind = ir.KindSigned // which widens no other operand
	}
	if t, ok := map[ir.Kind]types.Type{ir.KindSlice: anyList, ir.KindMap: anyMap}[kind]; ok {
		return failureAs(x, t)
	}
	return failureAs(x, c.plainType(kind, x.Type()))
}

// unifyAroundFailures is unify where the alternatives that give a value settle the type.
func (c *checker) unifyAroundFailures(alternatives []operand, what string) ([]operand, bool) {
	values := slices.DeleteFunc(slices.Clone(alternatives), isFailure)
	if len(values) == 0 {
		return alternatives, true
	}
	values, ok := c.unify(values, what)
	if !ok {
		return nil, false
	}
	model := values[0]
	unified := make([]operand, len(alternatives))
	for i, x := range alternatives {
		if isFailure(x) {
			unified[i] = failureAs(x, model.Type()).in(model.unit)
		} else {
			unified[i], values = values[0], values[1:]
		}
	}
	return unified, true
}
