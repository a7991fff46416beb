package lower

import "github.com/rulegen/rulegen/ir"

// callsGo reports whether evaluating e may run the user's Go code, which may change any fact.
func (l *lowerer) callsGo(e ir.Expr) bool {
	calls := false
	ir.Walk(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Call:
			calls = true
		case *ir.CallRule:
			calls = calls || l.declCallsGo(e.Callee)
		case *ir.LetRef:
			calls = calls || l.letCallsGo(e.Let)
		}
		return !calls
	})
	return calls
}

func (l *lowerer) declCallsGo(decl ir.Decl) bool {
	calls, known := l.callers[decl.Head()]
	if !known {
		ir.Roots(decl, func(root *ir.Expr) { calls = calls || l.callsGo(*root) })
		l.callers[decl.Head()] = calls
	}
	return calls
}

func (l *lowerer) letCallsGo(let *ir.Let) bool {
	calls, known := l.callingLets[let]
	if !known {
		calls = l.callsGo(let.Value)
		l.callingLets[let] = calls
	}
	return calls
}

// addressedVars finds the variables that some expression takes the address of, or of a part of.
func addressedVars(program *ir.Program) map[*ir.Var]bool {
	addressed := map[*ir.Var]bool{}
	note := func(e ir.Expr) bool {
		if address, ok := e.(*ir.Address); ok {
			if ref, ok := container(address.X).(*ir.Ref); ok {
				addressed[ref.Var] = true
			}
		}
		return true
	}
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			ir.Roots(decl, func(root *ir.Expr) { ir.Walk(*root, note) })
		}
	}
	return addressed
}

// container gives the outermost struct or array value that e is a part of, or else e.
func container(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Field:
		if ir.KindOf(e.X.Type()) != ir.KindPointer {
			return container(e.X)
		}
	case *ir.Index:
		if ir.KindOf(e.X.Type()) == ir.KindArray {
			return container(e.X)
		}
	}
	return e
}

// isPlace reports whether Go can take the address of e.
func isPlace(e ir.Expr) bool {
	switch e := container(e).(type) {
	case *ir.Ref, *ir.Deref, *ir.Field:
		return true
	case *ir.Index:
		_, written := e.X.(*ir.List) // which may be a table that all evaluations share
		return !written
	case *ir.Global:
		return goName(e).IsVariable()
	}
	return false
}
