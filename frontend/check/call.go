package check

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

var errorType = types.Universe.Lookup("error").Type()

func (c *checker) callForValue(e *syntax.Call) operand {
	x := c.call(e)
	switch call, _ := x.Expr.(*ir.Call); {
	case call == nil || call.Typ != nil:
	case call.Fallible:
		// an error that is the only result is the value, as in o.Validate() == nil
		call.Typ, call.Fallible = errorType, false
	default:
		c.errorf(e.Range, "%s gives no value", x)
		return invalid
	}
	return x
}

// call checks e, which is a call of a built-in, a rule, a rule set or Go code, or a conversion such
// as int(x). It accepts a call that returns no value.
func (c *checker) call(e *syntax.Call) operand {
	var object types.Object
	var callee operand
	switch f := syntax.Unparen(e.Func).(type) {
	case *syntax.Name:
		if isDateOfCell(f) {
			return c.callBuiltin(invocation{e, f.Value})
		}
		switch meaning := c.resolve(f).(type) {
		case nil, *types.PkgName:
			if ir.IsBuiltin(f.Value) {
				return c.callBuiltin(invocation{e, f.Value})
			}
			if t, ok := types.Universe.Lookup(f.Value).(*types.TypeName); ok {
				return c.conversion(e, t.Type())
			}
		case *declaration:
			switch meaning.syntax.(type) {
			case *syntax.Rule, *syntax.RuleSet:
				return c.callRule(e, meaning)
			case *syntax.TypeDecl:
				object = c.pkg.Scope().Lookup(meaning.name())
			}
		case types.Object:
			object = meaning
		}
	case *syntax.Selector:
		if pkg := c.packageNamed(f.X); pkg != nil {
			object = c.packageMember(pkg, f.Name)
			if object == nil {
				return invalid
			}
		} else if c.captureNamed(f.X) == nil {
			callee = c.member(f)
			if !callee.ok() || c.callsEntry(f, callee) {
				return invalid
			}
		}
	}
	switch object := object.(type) {
	case *types.TypeName:
		return c.conversion(e, object.Type())
	case *types.Func:
		if object.Signature().TypeParams().Len() > 0 {
			return c.callGeneric(e, object)
		}
	}
	if !callee.ok() {
		callee = c.expr(e.Func)
	}
	callee = c.callable(callee)
	if !callee.ok() {
		return invalid
	}
	return c.callGo(e, callee, nil)
}

// callable checks that f is a function, and adds a check for nil if it is a function value.
func (c *checker) callable(f operand) operand {
	switch e := f.Expr.(type) {
	case nil, *ir.Method:
		return f
	case *ir.Global:
		if _, declared := e.Object.(*types.Func); declared {
			return f
		}
	}
	f = c.follow(f)
	if f.ok() && f.kind() != ir.KindFunc {
		d := c.errorf(f.at, "%s is %s, so it cannot be called", f, c.describe(f)).Hintf("leave out the parentheses")
		if ir.IsBuiltin(f.String()) {
			d.Hintf("it hides the built-in function %s; give it another name", f)
		}
		return invalid
	}
	if !f.ok() {
		return invalid
	}
	return c.nonNil(f)
}

// method builds the selection of a method of recv. It adds a check for nil, or takes the address of
// recv, as the method requires. The caller has already selected any embedded pointers that lead to
// the method.
func (c *checker) method(at diag.Range, recv operand, method *types.Func) operand {
	switch recv.kind() {
	case ir.KindPointer:
		_, path, _ := types.LookupFieldOrMethod(recv.Type(), false, c.pkg, method.Name())
		takesPointer := ir.KindOf(method.Signature().Recv().Type()) == ir.KindPointer
		// Only a getter with a pointer receiver is called on nil. To reach a value receiver or an
		// embedded struct, Go would dereference the pointer and panic.
		if !isGetter(method.Name()) || !takesPointer || len(path) > 1 {
			recv = c.nonNil(recv)
		}
	case ir.KindInterface:
		recv = c.nonNil(recv)
	default:
		if byValue, _, _ := types.LookupFieldOrMethod(recv.Type(), false, c.pkg, method.Name()); byValue == nil {
			recv = c.address(recv)
		}
	}
	return value(at, &ir.Method{Node: c.node(at, method.Type()), Recv: recv.Expr, Func: method})
}

func isGetter(name string) bool { return strings.HasPrefix(name, "Get") }

// callGo checks the call e of the Go function f. checked holds the arguments if the caller has
// already checked them, and is otherwise nil.
func (c *checker) callGo(e *syntax.Call, f operand, checked []operand) operand {
	signature := f.Type().Underlying().(*types.Signature)
	call := &ir.Call{Node: c.node(e.Range, nil), Func: f.Expr}
	results := signature.Results()
	values := results.Len()
	if values > 0 && types.Identical(results.At(values-1).Type(), errorType) {
		call.Fallible = true
		values--
	}
	if values > 1 {
		c.errorf(e.Func.Span(), "%s returns %s, but rules take only one value, or a value and an error", f, c.typeName(results)).
			Hintf("wrap it in a Go function that returns one")
		return invalid
	}
	if values == 1 {
		call.Typ = results.At(0).Type()
	}

	params := signature.Params()
	if !c.countArguments(e, params.Len(), signature.Variadic(), strings.TrimPrefix(c.typeName(types.NewSignatureType(nil, nil, nil, params, nil, signature.Variadic())), "func")) {
		return invalid
	}
	args := make([]operand, len(e.Args))
	for i, written := range e.Args {
		param := params.At(min(i, params.Len()-1))
		p := place{typ: param.Type(), name: argumentName(f.String(), param.Name(), i), argument: true}
		variadic := signature.Variadic() && i >= params.Len()-1
		if checked == nil && !variadic {
			args[i] = c.exprFor(written, p)
			continue
		}
		if checked != nil {
			args[i] = checked[i]
		} else {
			args[i] = c.expr(written)
		}
		if variadic {
			call.Spread = len(e.Args) == params.Len() && spreads(args[i], p.typ)
			if !call.Spread {
				p.typ = ir.Elem(p.typ)
			}
		}
		args[i] = c.assign(args[i], p)
	}
	var ok bool
	call.Args, ok = exprsOf(args)
	if !ok || signature.Variadic() && !c.checkFormat(call, args) {
		return invalid
	}
	return value(e.Range, call)
}

// spreads reports whether x, the only argument for a variadic parameter of type slice, supplies all
// its values, as x... does in Go.
func spreads(x operand, slice types.Type) bool {
	one := ir.KindOf(ir.Elem(slice))
	if isList(one) { // a literal could be either, and counts as one list
		return x.ok() && !isUntyped(x) && types.AssignableTo(x.Type(), slice) && !types.AssignableTo(x.Type(), ir.Elem(slice))
	}
	return x.ok() && isAnyList(x) && one != ir.KindInterface
}

func argumentName(function, param string, index int) string {
	if param == "" || param == "_" {
		param = fmt.Sprint(index + 1)
	}
	return "argument " + param + " of " + function
}

// countArguments reports whether the call e has the right number of arguments, and reports an error
// if not. params is the function's parameter list, for the hint.
func (c *checker) countArguments(e *syntax.Call, want int, variadic bool, params string) bool {
	atLeast := ""
	if variadic {
		want--
		atLeast = "at least "
	}
	if len(e.Args) == want || variadic && len(e.Args) > want {
		return true
	}
	name := quote(e.Func.Span())
	c.errorf(e.Range, "%s takes %s%s, not %d", name, atLeast, ir.Counted(want, "argument"), len(e.Args)).Hintf("it is %s%s", name, params)
	return false
}

// arguments checks the arguments of a call of a rule, rule set or flow, and converts them for
// params.
func (c *checker) arguments(e *syntax.Call, params []*ir.Var) (args []ir.Expr, ok bool) {
	if len(e.Args) != len(params) {
		shown := make([]string, len(params))
		for i, param := range params {
			shown[i] = param.Name
			if param.Type != nil {
				shown[i] += " " + c.typeName(param.Type)
			}
		}
		return nil, c.countArguments(e, len(params), false, "("+strings.Join(shown, ", ")+")")
	}
	checked := make([]operand, len(params))
	for i, param := range params {
		checked[i] = c.exprFor(e.Args[i], place{typ: param.Type, name: argumentName(quote(e.Func.Span()), param.Name, i), argument: true})
	}
	return exprsOf(checked)
}

func (c *checker) callRule(e *syntax.Call, callee *declaration) operand {
	if !c.inBodies {
		c.errorf(e.Range, "a constant is worked out while generating, so it cannot call %s", callee.name()).Hintf("make it a rule")
		return invalid
	}
	if c.declaration != nil {
		c.declaration.calls = append(c.declaration.calls, ruleCall{callee, e.Func.Span()})
	}
	signature := callee.callable.Sig()
	args, ok := c.arguments(e, signature.Params)
	if !ok || signature.Result == nil {
		return invalid
	}
	result := signature.Result
	if set, isSet := callee.callable.(*ir.RuleSet); isSet && set.Mode == ir.ModeAll {
		result = types.NewSlice(result)
	}
	return value(e.Range, &ir.CallRule{Node: c.node(e.Range, result), Callee: callee.callable, Args: args})
}

// conversion checks `T(x)`. It allows what assigning x to a T allows, and also a change of named
// type, or between an integer and a duration.
func (c *checker) conversion(e *syntax.Call, t types.Type) operand {
	if !c.countArguments(e, 1, false, "(value)") {
		return invalid
	}
	if named, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok && named.TypeParams().Len() > 0 {
		c.errorf(e.Func.Span(), "%s is a generic type, so nothing converts to it", quote(e.Func.Span()))
		return invalid
	}
	x := c.expr(e.Args[0])
	kind := ir.KindOf(t)
	if isScalar(kind) {
		x = c.follow(x)
	}
	switch {
	case !x.ok():
		return invalid
	case kind == ir.KindDuration && x.kind().IsInteger(), kind.IsInteger() && x.kind() == ir.KindDuration:
		x = c.to(x, t)
	default:
		if literal, ok := x.Expr.(*ir.Const); ok {
			literal.Object = nil
		}
		x = c.assign(x, place{typ: t, name: "the value in " + c.typeName(t) + "(…)", declared: true, rounds: true})
	}
	x.at = e.Range
	return x
}
