package runner

import (
	"go/constant"
	"go/types"
	"maps"
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

// Go has no room in an int to say that it is missing, so the driver knows missing values by their
// addresses, and rules are rewritten to ask it before each read. For that to hold, they pass the
// structs of the input around by address: as arguments, in lets and through choices.

type factChecker struct {
	driver   string
	copies   bool                // Go code may change a struct, so that a copy must be one
	pointers map[*ir.Var]*ir.Var // that stand for variables
}

func (r *Rules) checkFacts(program *ir.Program, imported []ir.Callable) {
	entry := r.reached[0]
	c := &factChecker{r.driver, ir.NewEffects(program.Package).OfCallee(entry).CallsGo, map[*ir.Var]*ir.Var{}}
	for _, decl := range r.reached {
		params := slices.Clone(decl.Sig().Params)
		for i, param := range params {
			if isCompound(param.Type) || decl == entry && isSingle(param.Type) {
				params[i] = c.pointerFor(param)
			}
		}
		decl.Sig().Params = params
	}
	c.checkReads(slices.Concat(r.reached, imported))
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			ir.WalkDecl(decl, func(e ir.Expr) {
				call, _ := e.(*ir.CallRule)
				for i := 0; call != nil && i < len(r.written[call.Callee].params); i++ {
					if param := r.written[call.Callee].params[i]; c.pointers[param] != nil {
						call.Args[i] = c.keep(as(call.Args[i], param.Type))
					}
				}
			})
		}
	}
}

func (c *factChecker) checkReads(decls []ir.Callable) {
	for _, decl := range decls {
		ir.Roots(decl, func(root *ir.Expr) { *root = c.rewrite(*root, false) })
		for let := range letsOf(decl) {
			if isCompound(let.Value.Type()) {
				let.Value = c.keep(let.Value)
			}
		}
	}
}

// fieldsRead returns the names of the fields that decls read, by themselves or as parts of what they compare.
func fieldsRead(decls []ir.Callable) []string {
	read, seen := map[string]bool{}, map[types.Type]bool{}
	var readAll func(t types.Type)
	readAll = func(t types.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch t := t.Underlying().(type) {
		case interface{ Elem() types.Type }:
			readAll(t.Elem())
		case *types.Struct:
			for field := range t.Fields() {
				read[field.Name()] = true
				readAll(field.Type())
			}
		}
	}
	for _, decl := range decls {
		ir.WalkDecl(decl, func(e ir.Expr) {
			switch e := e.(type) {
			case *ir.Field:
				read[e.Field.Name()] = true
			case *ir.Equal:
				readAll(e.X.Type())
			}
		})
	}
	return slices.Sorted(maps.Keys(read))
}

func (c *factChecker) pointerFor(v *ir.Var) *ir.Var {
	c.pointers[v] = &ir.Var{Pos: v.Pos, Name: v.Name, Type: types.NewPointer(v.Type)}
	return c.pointers[v]
}

// as gives e, which Go can assign to a t, that very type.
func as(e ir.Expr, t types.Type) ir.Expr {
	if types.Identical(e.Type(), t) {
		return e
	}
	at := *e.Base()
	at.Typ = t
	return &ir.Convert{Node: at, X: e}
}

// keep returns a pointer to the value that e has now.
func (c *factChecker) keep(e ir.Expr) ir.Expr {
	pointer := pointerTo(e)
	if c.copies {
		return probe.Call(*pointer.Base(), c.driver, "Copy", pointer)
	}
	return pointer
}

// rewrite checks the reads in e. With optional, e is on the path that a ?? covers.
func (c *factChecker) rewrite(e ir.Expr, optional bool) ir.Expr {
	bind, isBind := e.(*ir.Bind)
	if isBind && isCompound(bind.Var.Type) {
		bind.Var = c.pointerFor(bind.Var)
		defer func() { bind.Value = c.keep(bind.Value) }()
	}
	c.rewriteOperands(e, optional)
	if equal, ok := e.(*ir.Equal); ok {
		equal.X, equal.Y = c.whole(equal.X), c.whole(equal.Y)
	}
	read := c.inPlace(e)
	field, isField := e.(*ir.Field)
	_, isIndex := e.(*ir.Index)
	switch single := isSingle(e.Type()); {
	case single && (read != e || isIndex):
		return &ir.Deref{Node: *e.Base(), X: c.ask("Value", pointerTo(read), optional)}
	case single && isField && ir.KindOf(field.X.Type()) == ir.KindPointer:
		field.X = c.ask("Field", field.X, optional, probe.Text(field.Pos, field.Field.Name()))
	case single && isField:
		field.X = c.ask("Field", pointerTo(field.X), optional, probe.Text(field.Pos, field.Field.Name()))
	case isListOfSingles(e.Type()) && isRead(e):
		call := probe.Call(*e.Base(), c.driver, "List", e)
		call.Fallible = true
		return call
	}
	return read
}

// inPlace returns e as a read through a pointer, if it names or chooses what is kept by address.
func (c *factChecker) inPlace(e ir.Expr) ir.Expr {
	at, pointer := *e.Base(), *e.Base()
	pointer.Typ = types.NewPointer(at.Typ)
	if ref, ok := e.(*ir.Ref); ok && c.pointers[ref.Var] != nil {
		return &ir.Deref{Node: at, X: &ir.Ref{Node: pointer, Var: c.pointers[ref.Var]}}
	}
	if !isCompound(at.Typ) {
		return e
	}
	switch e := e.(type) {
	case *ir.Lookup:
		return &ir.Deref{Node: at, X: c.entry(e, pointer)}
	case *ir.LetRef:
	case *ir.Bind:
		e.Body = pointerTo(e.Body)
	case *ir.Cond:
		e.Then, e.Else = pointerTo(e.Then), pointerTo(e.Else)
	case *ir.Coalesce:
		e.X, e.Fallback = pointerTo(e.X), pointerTo(e.Fallback)
	default:
		return e
	}
	*e.Base() = pointer
	return &ir.Deref{Node: at, X: e}
}

// entry returns a pointer to what e finds. That is a copy, so the driver is told of which entry.
func (c *factChecker) entry(e *ir.Lookup, pointer ir.Node) ir.Expr {
	entries, key := e.Map, as(e.Key, e.Map.Type().Underlying().(*types.Map).Key())
	named := func(value ir.Expr, name string) (*ir.Bind, func() ir.Expr) {
		at := *value.Base()
		v := &ir.Var{Pos: at.Pos, Name: name, Type: at.Typ}
		return &ir.Bind{Node: pointer, Var: v, Value: value}, func() ir.Expr { return &ir.Ref{Node: at, Var: v} }
	}
	outer, readMap := named(entries, "entries")
	inner, readKey := named(key, "key")
	e.Map, e.Key = readMap(), readKey()
	outer.Body, inner.Body = inner, probe.Call(pointer, c.driver, "Entry", readMap(), readKey(), pointerTo(e))
	return outer
}

// whole checks all that e holds.
func (c *factChecker) whole(e ir.Expr) ir.Expr {
	switch e.(type) {
	case *ir.Record, *ir.List, *ir.Map, *ir.Address: // what is written out lacks only what its parts do
		ir.Children(e, func(part *ir.Expr) { *part = c.whole(*part) })
		return e
	case *ir.Nil:
		return e
	}
	if isSingle(e.Type()) { // it was checked as it was read
		return e
	}
	call := probe.Call(*pointerTo(e).Base(), c.driver, "Whole", pointerTo(e))
	call.Fallible = true
	return &ir.Deref{Node: *e.Base(), X: call}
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

// ask passes a pointer through a function of the driver, which stops it if what it leads to is missing.
func (c *factChecker) ask(function string, pointer ir.Expr, optional bool, args ...ir.Expr) ir.Expr {
	at := *pointer.Base()
	quiet := &ir.Const{Node: ir.Node{Pos: at.Pos, Typ: ir.Bool}, Value: constant.MakeBool(optional)}
	call := probe.Call(at, c.driver, function, append([]ir.Expr{pointer, quiet}, args...)...)
	call.Fallible = true
	if optional {
		return &ir.NonNil{Node: at, X: call, Optional: true}
	}
	return call
}

func pointerTo(e ir.Expr) ir.Expr {
	if deref, ok := e.(*ir.Deref); ok {
		return deref.X
	}
	at := *e.Base()
	at.Typ = types.NewPointer(at.Typ)
	return &ir.Address{Node: at, X: e}
}

func isRead(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Ref, *ir.Field, *ir.Index, *ir.Lookup, *ir.Deref:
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

// isCompound reports whether a copy of a t is one of several values that may be missing.
func isCompound(t types.Type) bool {
	return (ir.KindOf(t) == ir.KindStruct || ir.KindOf(t) == ir.KindArray) && !isSingle(t)
}

func isListOfSingles(t types.Type) bool {
	return ir.KindOf(t) == ir.KindSlice && isSingle(t.Underlying().(*types.Slice).Elem())
}
