package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// isFailure reports whether x is `fail(text)`. Such a call has the type bool until its context
// gives it another type.
func isFailure(x operand) bool {
	call, ok := x.Expr.(*ir.Builtin)
	return ok && call.Func == ir.FuncFail
}

// failureAs gives x, a call of fail, the type t.
func failureAs(x operand, t types.Type) operand {
	x.Base().Typ = t
	return x
}

// failureOfKind gives x, a call of fail, a type of the kind that an operator needs.
func (c *checker) failureOfKind(x operand, kind ir.Kind) operand {
	if kind.IsNumber() {
		kind = ir.KindSigned // the narrowest kind of number, so that the other operand keeps its type
	}
	if t, ok := map[ir.Kind]types.Type{ir.KindSlice: anyList, ir.KindMap: anyMap}[kind]; ok {
		return failureAs(x, t)
	}
	return failureAs(x, c.plainType(kind, x.Type()))
}

// unifyAroundFailures is [checker.unify] for alternatives of which some are calls of fail. The
// other alternatives decide the type.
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
