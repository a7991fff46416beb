package probe

import (
	"go/constant"
	"go/types"

	"github.com/rulegen/rulegen/ir"
)

// nodeOf returns the position and text of e, with the type t.
func nodeOf(e ir.Expr, t types.Type) ir.Node {
	node := *e.Base()
	node.Typ = t
	return node
}

func ref(pos ir.Pos, v *ir.Var) ir.Expr {
	return &ir.Ref{Node: ir.Node{Pos: pos, Text: v.Name, Typ: v.Type}, Var: v}
}

func integer(pos ir.Pos, n int) ir.Expr {
	return &ir.Const{Node: ir.Node{Pos: pos, Typ: ir.Int}, Value: constant.MakeInt64(int64(n))}
}

func boolean(pos ir.Pos, value bool) ir.Expr {
	return &ir.Const{Node: ir.Node{Pos: pos, Typ: ir.Bool}, Value: constant.MakeBool(value)}
}

func deref(pointer ir.Expr) ir.Expr {
	return &ir.Deref{Node: nodeOf(pointer, pointer.Type().Underlying().(*types.Pointer).Elem()), X: pointer}
}

// pointerTo returns the address of e if e is stored somewhere, and otherwise the address of a new variable that holds e.
func pointerTo(e ir.Expr) ir.Expr {
	if deref, ok := e.(*ir.Deref); ok {
		return convert(deref.X, types.NewPointer(e.Type()))
	}
	return &ir.Address{Node: nodeOf(e, types.NewPointer(e.Type())), X: e}
}

// convert returns e with exactly the type t. Go must be able to assign e to a t.
func convert(e ir.Expr, t types.Type) ir.Expr {
	if types.Identical(e.Type(), t) {
		return e
	}
	return &ir.Convert{Node: nodeOf(e, t), X: e}
}

// bind returns an expression that computes value into a new variable, and then gives what body makes of the variable.
func bind(value ir.Expr, name string, body func(*ir.Var) ir.Expr) ir.Expr {
	v := &ir.Var{Pos: value.Base().Pos, Name: name, Type: value.Type()}
	rest := body(v)
	return &ir.Bind{Node: *rest.Base(), Var: v, Value: value, Body: rest}
}

// bindEach computes operands in order, replaces each in place by a variable that holds it, and then
// gives body. In body, an operand can be used twice by way of [ir.ShallowCopy]. Constants stay as they are.
func bindEach(operands []*ir.Expr, body func() ir.Expr) ir.Expr {
	if len(operands) == 0 {
		return body()
	}
	switch (*operands[0]).(type) {
	case *ir.Const, *ir.Nil:
		return bindEach(operands[1:], body)
	}
	return bind(*operands[0], "operand", func(v *ir.Var) ir.Expr {
		*operands[0] = &ir.Ref{Node: *(*operands[0]).Base(), Var: v}
		return bindEach(operands[1:], body)
	})
}

// after returns an expression that evaluates effect, discards its value, and then gives value.
func after(effect, value ir.Expr) ir.Expr {
	return bind(effect, "_", func(*ir.Var) ir.Expr { return value })
}

// operandsOf returns the place of each operand of e, in the order of evaluation.
func operandsOf(e ir.Expr) (operands []*ir.Expr) {
	ir.Children(e, func(operand *ir.Expr) { operands = append(operands, operand) })
	return operands
}
