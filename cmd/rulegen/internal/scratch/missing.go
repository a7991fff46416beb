package scratch

import (
	"go/constant"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// CheckFacts rewrites a rule or rule set, and those that it calls, to ask the driver before each
// read whether the input gave that value. Go has no room in an int to say that it is missing.
func CheckFacts(pkg *load.Package, entry ir.Callable) {
	c := &factChecker{driver: DriverPath(pkg), params: entry.Sig().Params, reached: []ir.Callable{entry}}
	for i := 0; i < len(c.reached) && len(c.params) > 0; i++ {
		ir.Roots(c.reached[i], func(root *ir.Expr) { *root = c.rewrite(*root, false) })
	}
}

type factChecker struct {
	driver  string
	params  []*ir.Var // of the entry
	reached []ir.Callable
}

// rewrite checks the reads in e. With optional, e is on the path that a ?? covers.
func (c *factChecker) rewrite(e ir.Expr, optional bool) ir.Expr {
	path := c.pathOf(e)
	c.rewriteOperands(e, optional)
	field, isField := e.(*ir.Field)
	_, isIndex := e.(*ir.Index)
	switch single := isSingle(e.Type()); {
	case single && (path != "" || isIndex):
		place := c.ask("Value", pointerTo(e), path, optional)
		return &ir.Deref{Node: *e.Base(), X: place}
	case single && isField && ir.KindOf(field.X.Type()) == ir.KindPointer:
		field.X = c.ask("Field", field.X, field.Field.Name(), optional)
	case single && isField:
		field.X = c.ask("Field", pointerTo(field.X), field.Field.Name(), optional)
	case isListOfSingles(e.Type()) && (path != "" || isRead(e)):
		call := probe.Call(*e.Base(), c.driver, "List", e)
		call.Fallible = true
		return call
	}
	return e
}

func (c *factChecker) rewriteOperands(e ir.Expr, optional bool) {
	var onPath, inPart *ir.Expr // the operand that continues a path, and the list whose elements e does not all read
	switch e := e.(type) {
	case *ir.Coalesce:
		onPath, optional = &e.X, true
	case *ir.Index:
		onPath, inPart = &e.X, &e.X
	case *ir.Field, *ir.Lookup, *ir.NonNil, *ir.Deref, *ir.Address, *ir.Convert, *ir.Call, *ir.Method:
		onPath = firstOperand(e)
	case *ir.IsNil:
		inPart = &e.X
	case *ir.Builtin:
		if e.Func == ir.FuncLen {
			inPart = &e.Args[0]
		} else if e.Func == ir.FuncDecimal {
			onPath = &e.Args[0]
		}
	case *ir.CallRule:
		if !slices.Contains(c.reached, e.Callee) {
			c.reached = append(c.reached, e.Callee)
		}
	}
	ir.Children(e, func(operand *ir.Expr) {
		if operand == inPart && isListOfSingles((*operand).Type()) {
			c.rewriteOperands(*operand, optional && operand == onPath)
		} else {
			*operand = c.rewrite(*operand, optional && operand == onPath)
		}
	})
}

func firstOperand(e ir.Expr) (first *ir.Expr) {
	ir.Children(e, func(operand *ir.Expr) {
		if first == nil {
			first = operand
		}
	})
	return first
}

// pathOf returns the names that lead to e from a parameter of the entry without passing a pointer,
// or "". Go has copied such a value, so its address says nothing.
func (c *factChecker) pathOf(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Ref:
		if slices.Contains(c.params, e.Var) {
			return e.Var.Name
		}
	case *ir.Field:
		if outer := c.pathOf(e.X); outer != "" && ir.KindOf(e.X.Type()) == ir.KindStruct {
			return outer + "." + e.Field.Name()
		}
	}
	return ""
}

// ask passes a pointer through a function of the driver, which stops it if what name picks there is missing.
func (c *factChecker) ask(function string, pointer ir.Expr, name string, optional bool) ir.Expr {
	at := *pointer.Base()
	quiet := &ir.Const{Node: ir.Node{Pos: at.Pos, Typ: ir.Bool}, Value: constant.MakeBool(optional)}
	call := probe.Call(at, c.driver, function, pointer, probe.Text(at.Pos, name), quiet)
	call.Fallible = true
	if optional {
		return &ir.NonNil{Node: at, X: call, Optional: true}
	}
	return call
}

func pointerTo(e ir.Expr) ir.Expr {
	at := *e.Base()
	at.Typ = types.NewPointer(at.Typ)
	return &ir.Address{Node: at, X: e}
}

func isRead(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Field, *ir.Index, *ir.Lookup, *ir.Deref:
		return true
	}
	return false
}

// isSingle reports whether a value of type t is given, or missing, as a whole. The driver decides the same.
func isSingle(t types.Type) bool {
	switch kind := ir.KindOf(t); kind {
	case ir.KindArray:
		return isSingle(t.Underlying().(*types.Array).Elem())
	case ir.KindStruct:
		return types.NewMethodSet(types.NewPointer(t)).Lookup(nil, "UnmarshalText") != nil
	default:
		return kind.IsNumber() || slices.Contains([]ir.Kind{ir.KindBool, ir.KindString, ir.KindDuration, ir.KindTime, ir.KindDate}, kind)
	}
}

func isListOfSingles(t types.Type) bool {
	return ir.KindOf(t) == ir.KindSlice && isSingle(t.Underlying().(*types.Slice).Elem())
}
