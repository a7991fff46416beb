package lower

import (
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (f *function) call(e *ir.Call) hir.Expr {
	defer f.closeGates(e)
	method, isMethod := e.Func.(*ir.Method)
	callee, signature := e.Func, e.Func.Type()
	if isMethod {
		callee, signature = method.Recv, method.Func.Type()
	}
	operands := f.values(append([]ir.Expr{callee}, e.Args...)...)
	call := &hir.Call{Func: operands[0], Args: operands[1:], Spread: e.Spread, Effects: true}
	if isMethod {
		call.Func = f.imported(hir.Field(receiver(operands[0], callee), method.Func.Name()), signature)
	} else {
		call.Func = f.unwrapped(call.Func, signature)
	}
	for i, arg := range call.Args {
		call.Args[i] = stored(arg, paramType(signature.Underlying().(*types.Signature), i, e.Spread))
	}

	switch last := len(call.Args) - 1; {
	case e.Report == ir.ReportsEvent:
		f.emit(&hir.Do{Call: call})
		return hir.Bool(true)
	case e.Report == ir.ReportsValue:
		// From a variable, Go infers the right type for a constant or nil too.
		if _, isZero := call.Args[last].(*hir.Zero); isZero || isConst(call.Args[last]) || !isCheap(call.Args[last]) {
			call.Args[last] = f.save(call.Args[last], e.Args[last])
		}
		f.emit(&hir.Do{Call: call})
		return call.Args[last]
	}

	var results []*hir.Var
	if e.Typ != nil {
		results = []*hir.Var{{Name: nameFor(e), Type: e.Typ}}
	}
	switch {
	case e.Fallible:
		f.fallible(call, func(err hir.Expr) hir.Expr { return f.failure(e.Pos, err) }, results...)
	case e.Typ != nil:
		f.emit(&hir.Define{Vars: results, Value: call})
	default:
		f.emit(&hir.Do{Call: call})
	}
	if e.Typ == nil {
		return nil
	}
	return results[0]
}

// reportOf returns the kind of report that e is, which is NoReport for all that the user wrote.
func reportOf(e ir.Expr) ir.Report {
	if call, ok := e.(*ir.Call); ok {
		return call.Report
	}
	return ir.NoReport
}

// receiver returns the expression on which to call a method of e, given that x is the value of e.
// For a struct variable that is passed around by pointer, x is *p and the result is p.
func receiver(x hir.Expr, e ir.Expr) hir.Expr {
	_, variable := e.(*ir.Ref)
	if deref, ok := x.(*hir.Unary); ok && deref.Op == token.MUL && variable && ir.KindOf(e.Type()) == ir.KindStruct {
		return deref.X
	}
	return x
}

func paramType(signature *types.Signature, arg int, spread bool) types.Type {
	last := signature.Params().Len() - 1
	if !signature.Variadic() || spread || arg < last {
		return signature.Params().At(arg).Type()
	}
	return signature.Params().At(last).Type().Underlying().(*types.Slice).Elem()
}

func (f *function) callRule(e *ir.CallRule) hir.Expr {
	defer f.closeGates(e)
	args := f.values(e.Args...)
	for i, param := range e.Callee.Sig().Params {
		args[i] = stored(args[i], param.Type)
	}
	result := &hir.Var{Name: nameFor(e), Type: e.Typ}
	f.fallible(&hir.Call{Func: f.functionOf(e.Callee), Args: args, Effects: f.effects.OfCallee(e.Callee).CallsGo}, f.inRule, result)
	return result
}

func (f *function) record(e *ir.Record) hir.Expr {
	if e.Rest != nil {
		copied := f.save(f.value(e.Rest), e.Rest)
		for _, field := range e.Fields {
			f.assign(hir.Field(copied, field.Field.Name()), f.exported(f.value(field.Value), field.Value, e.Typ, field.Field))
		}
		return copied
	}
	operands := make([]ir.Expr, len(e.Fields))
	for i, field := range e.Fields {
		operands[i] = field.Value
	}
	record := &hir.Composite{Type: e.Typ}
	for i, value := range f.values(operands...) {
		field := e.Fields[i].Field
		record.Elems = append(record.Elems, hir.Elem{Field: field.Name(), Value: f.exported(value, operands[i], e.Typ, field)})
	}
	return record
}

func (f *function) mapLiteral(e *ir.Map) hir.Expr {
	var operands []ir.Expr
	for _, entry := range e.Entries {
		operands = append(operands, entry.Key, entry.Value)
	}
	values, mapType := f.values(operands...), e.Typ.Underlying().(*types.Map)
	literal := &hir.Composite{Type: f.literalType(e.Typ)}
	var keys hir.Keys
	// In rules the last entry with a key wins, but Go does not define the order within a map
	// literal. So the literal takes only the leading entries with distinct constant keys, and the
	// rest are assigned in order.
	constants := map[string]bool{}
	for len(values) > 0 && isConst(values[0]) && !constants[keys.Of(values[0])] {
		constants[keys.Of(values[0])] = true
		literal.Elems = append(literal.Elems, hir.Elem{Key: stored(values[0], mapType.Key()), Value: stored(values[1], mapType.Elem())})
		values = values[2:]
	}
	if len(values) == 0 {
		return literal
	}
	result := f.define("entries", literal.Type, literal)
	for ; len(values) > 0; values = values[2:] {
		f.emit(hir.Set(&hir.Index{X: result, Index: stored(values[0], mapType.Key())}, stored(values[1], mapType.Elem())))
	}
	return result
}
