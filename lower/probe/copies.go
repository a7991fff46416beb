package probe

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// trackCopies rewrites the node e, whose operands are already rewritten, so that a field or element
// that is missing from the input also counts as missing in each copy that e makes of its struct or
// array. Where a copy cannot be tracked, it adds a check that nothing in the operands is missing.
func (c *checker) trackCopies(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Deref, *ir.Field, *ir.Index, *ir.IsNil:
	case *ir.NonNil:
		if isCompound(e.Typ) { // a sql.Null…, of which e would give a copy
			return deref(bind(pointerTo(e.X), "nullable", func(pointer *ir.Var) ir.Expr {
				e.X = deref(&ir.Ref{Node: nodeOf(e.X, pointer.Type), Var: pointer})
				return after(e, &ir.Ref{Node: nodeOf(e, pointer.Type), Var: pointer})
			}))
		}
	case *ir.Ref:
		if pointer := c.pointers[e.Var]; pointer != nil {
			return deref(&ir.Ref{Node: nodeOf(e, pointer.Type), Var: pointer})
		}
	case *ir.Address:
		// Go may write through the pointer. If it points into a let or a choice, it must point into a copy.
		if held, ok := ir.Container(e.X).(*ir.Deref); ok && isChoiceOrLet(held.X) && !held.Kept {
			e.X = deref(c.copyOf(e.X))
		}
	case *ir.LetRef:
		return givePointer(e)
	case *ir.Cond:
		return givePointer(e, &e.Then, &e.Else)
	case *ir.Coalesce:
		return givePointer(e, &e.X, &e.Fallback)
	case *ir.Bind:
		if isCompound(e.Value.Type()) && ir.KindOf(e.Var.Type) == ir.KindPointer {
			e.Value = c.pass(e.Value, e.Var.Type.(*types.Pointer).Elem())
		} else {
			e.Value = c.store(e.Value, e.Var.Type)
		}
		return givePointer(e, &e.Body)
	case *ir.Lookup:
		return c.lookup(e)
	case *ir.InMap:
		e.Key = c.complete(e.Key)
	case *ir.Convert:
		if kind := ir.KindOf(e.Typ); kind != ir.KindPointer && kind != ir.KindSlice && kind != ir.KindMap {
			e.X = c.complete(e.X)
		}
	case *ir.CallRule:
		for i, param := range e.Callee.Sig().Params {
			e.Args[i] = c.pass(e.Args[i], param.Type)
		}
		return c.receive(e, e.Callee)
	case *ir.Call:
		return c.goCall(e)
	case *ir.Record:
		return c.record(e)
	case *ir.List:
		return c.literal(e, func(i int) (int, types.Type) { return i, ir.Elem(e.Typ) })
	case *ir.Map:
		return c.mapLiteral(e)
	case *ir.Fold:
		return c.fold(e)
	case *ir.Builtin:
		return c.builtin(e)
	default:
		c.completeOperands(e)
	}
	return e
}

// isChoiceOrLet reports whether e is a read of a let, a `c ? a : b`, an `a ?? b` or an [ir.Bind].
// [givePointer] makes these yield a pointer where the plain rule would make a copy.
func isChoiceOrLet(e ir.Expr) bool {
	switch e.(type) {
	case *ir.LetRef, *ir.Cond, *ir.Coalesce, *ir.Bind:
		return true
	}
	return false
}

// givePointer makes e, if its value is a struct or array, compute a pointer to that value, and returns
// the dereference. branches are the operands of e that supply its value: `c ? a : b` becomes `*(c ? &a : &b)`.
func givePointer(e ir.Expr, branches ...*ir.Expr) ir.Expr {
	if !isCompound(e.Type()) {
		return e
	}
	for _, branch := range branches {
		*branch = pointerTo(*branch)
	}
	e.Base().Typ = types.NewPointer(e.Type())
	return deref(e)
}

// store returns e for assignment to a place of type t. If t is an interface, it adds a check that
// nothing in e is missing, since missing values are known by their addresses and an interface hides
// those.
func (c *checker) store(e ir.Expr, t types.Type) ir.Expr {
	if ir.KindOf(t) == ir.KindInterface {
		return c.complete(e)
	}
	return e
}

// pass prepares e for a parameter, let or result that was declared with type t. If t is a struct or
// array, it returns a pointer to a copy of e, since instrumented rules hold those by pointer.
// Otherwise it is [checker.store].
func (c *checker) pass(e ir.Expr, t types.Type) ir.Expr {
	switch {
	case !isCompound(t):
		return c.store(e, t)
	case !types.Identical(e.Type(), t):
		return pointerTo(convert(c.complete(e), t))
	}
	return c.copyOf(e)
}

// copyOf returns a pointer to a copy of the struct or array e, in which the same parts count as
// missing. Go code that later changes one does not affect the other. A newly computed value is not
// copied.
func (c *checker) copyOf(e ir.Expr) ir.Expr {
	if !isStored(e) { // a new value, such as the result of a Go call, is complete and has no other owner
		return pointerTo(e)
	}
	return c.call(e, types.NewPointer(e.Type()), "Copy", pointerTo(e))
}

// receive returns the result of call with its declared type. call is to the variant of callee,
// which returns pointers in place of structs and arrays.
func (c *checker) receive(call ir.Expr, callee ir.Callable) ir.Expr {
	if set := AsSet(callee); set == nil || set.Mode != ir.ModeAll {
		return givePointer(call)
	}
	return c.viaPointers(call)
}

// viaPointers makes the list expression e, if its elements are structs or arrays, compute a list of
// pointers, and returns the list of copies of what they point to.
func (c *checker) viaPointers(e ir.Expr) ir.Expr {
	list := e.Type()
	if !isCompound(ir.Elem(list)) {
		return e
	}
	e.Base().Typ = types.NewSlice(types.NewPointer(ir.Elem(list)))
	return convert(c.call(e, types.NewSlice(ir.Elem(list)), "Elements", e), list)
}

// goCall adds to the Go call e a check that nothing in its arguments is missing. If the callee was
// generated from a rule of another package, it returns a call of that rule's instrumented copy
// instead, which makes its own checks.
func (c *checker) goCall(e *ir.Call) ir.Expr {
	var function *types.Func
	if global, ok := e.Func.(*ir.Global); ok {
		function, _ = global.Object.(*types.Func)
	}
	if function == nil || c.options.Imported == nil || c.options.Imported(function) == nil {
		c.completeOperands(e)
		return e
	}
	for i := range e.Args {
		e.Args[i] = c.pass(e.Args[i], function.Signature().Params().At(i).Type())
	}
	prefix := c.options.Prefix
	if c.options.Private { // a private name cannot be reached from another package
		prefix = importedPrefix
	}
	call := callIn(function.Pkg(), e.Node, prefix+function.Name(), c.withState(e.Pos, e.Args)...)
	call.Fallible = true
	return c.receive(call, c.options.Imported(function))
}

// lookup adds to the map lookup e a check that nothing in its key is missing. If the value is a
// struct or array, which Go copies out of the map, the parts that are missing in the map's entry
// also count as missing in the copy.
func (c *checker) lookup(e *ir.Lookup) ir.Expr {
	e.Key = c.complete(e.Key)
	if !isCompound(e.Typ) {
		return e
	}
	e.Key = convert(e.Key, e.Map.Type().Underlying().(*types.Map).Key())
	return deref(bind(e.Map, "entries", func(entries *ir.Var) ir.Expr {
		return bind(e.Key, "key", func(key *ir.Var) ir.Expr {
			e.Map, e.Key = &ir.Ref{Node: *e.Map.Base(), Var: entries}, &ir.Ref{Node: *e.Key.Base(), Var: key}
			return c.call(e, types.NewPointer(e.Typ), "Entry", ir.ShallowCopy(e.Map), ir.ShallowCopy(e.Key), pointerTo(e))
		})
	}))
}

func (c *checker) record(e *ir.Record) ir.Expr {
	if e.Rest != nil {
		c.completeOperands(e)
		return e
	}
	fields := slices.Collect(e.Typ.Underlying().(*types.Struct).Fields())
	return c.literal(e, func(i int) (int, types.Type) {
		field := e.Fields[i].Field
		return slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == field.Name() }), field.Type()
	})
}

// literal rewrites the record or list literal e so that what is missing in the structs and arrays
// that it copies also counts as missing in the new value. placeOf returns the index and the type of
// the field or element that the i-th operand of e fills.
func (c *checker) literal(e ir.Expr, placeOf func(i int) (int, types.Type)) ir.Expr {
	operands := operandsOf(e)
	var copied []int
	for i, operand := range operands {
		_, isField := (*operand).(*ir.Field)
		if _, t := placeOf(i); isField && isScalar(t) { // one of [copiedScalars]: any other has a check around it by now
			*operand, copied = c.copyOf(*operand), append(copied, i)
		} else if isCompound(t) && isStored(*operand) {
			*operand, copied = c.pass(*operand, t), append(copied, i)
		} else {
			*operand = c.store(*operand, t)
		}
	}
	if copied == nil {
		return e
	}
	built := bindEach(operands, func() ir.Expr {
		whole := pointerTo(e)
		for _, i := range copied {
			index, _ := placeOf(i)
			pointer := *operands[i]
			*operands[i] = deref(ir.ShallowCopy(pointer))
			whole = c.call(e, whole.Type(), "Part", whole, integer(e.Base().Pos, index), pointer)
		}
		return whole
	})
	return deref(built)
}

// mapLiteral builds a map whose values are structs or arrays as a map of pointers first, and then copies those.
func (c *checker) mapLiteral(e *ir.Map) ir.Expr {
	declared, t := e.Typ, e.Typ.Underlying().(*types.Map)
	for i, entry := range e.Entries {
		e.Entries[i] = ir.Entry{Key: c.complete(entry.Key), Value: c.pass(entry.Value, t.Elem())}
	}
	if !isCompound(t.Elem()) {
		return e
	}
	e.Typ = types.NewMap(t.Key(), types.NewPointer(t.Elem()))
	return convert(c.call(e, t, "Entries", e), declared)
}

// fold rewrites a list or map with `for`, so that what is missing in each value also counts as missing
// in the result. For any other fold, such as a sum, it adds a check that nothing in e.Value is missing.
func (c *checker) fold(e *ir.Fold) ir.Expr {
	if e.Op < ir.FoldList {
		e.Value = c.complete(e.Value)
		return e
	}
	declared, element := e.Typ, e.ElementType()
	e.Value = c.pass(e.Value, element)
	if e.Start != nil {
		e.Start = c.pass(e.Start, element)
	}
	if e.Op == ir.FoldList {
		return c.viaPointers(e)
	}
	e.Key = c.complete(e.Key)
	if !isCompound(element) {
		return e
	}
	t := declared.Underlying().(*types.Map)
	if e.Op == ir.FoldMap {
		e.Typ = types.NewMap(t.Key(), types.NewPointer(element))
		return convert(c.call(e, t, "Entries", e), declared)
	}
	e.Typ = types.NewMap(t.Key(), types.NewSlice(types.NewPointer(element)))
	return convert(c.call(e, t, "Groups", e, &ir.List{Node: nodeOf(e, t.Elem())}), declared)
}

// builtin adds to the built-in call e a check that nothing in its arguments is missing, except
// where it reads no elements. len, keys and those that give a part of the same list are left alone. Joining or
// reversing lists and taking a map's values copy struct and array elements by way of pointers, so that their missing parts stay missing.
func (c *checker) builtin(e *ir.Builtin) ir.Expr {
	switch e.Func {
	case ir.FuncLen, ir.FuncKeys, ir.FuncTake, ir.FuncSlice, ir.FuncLastPart:
	case ir.FuncJoinLists, ir.FuncValues, ir.FuncReverse:
		if !isCompound(ir.Elem(e.Typ)) {
			break
		}
		pointer := types.NewPointer(ir.Elem(e.Typ))
		for i, arg := range e.Args {
			e.Args[i] = bind(arg, "elements", func(v *ir.Var) ir.Expr {
				if m, ok := v.Type.Underlying().(*types.Map); ok {
					return c.call(arg, types.NewMap(m.Key(), pointer), "EntryPointers", ref(v.Pos, v))
				}
				return c.call(arg, types.NewSlice(pointer), "ElementPointers", ref(v.Pos, v))
			})
		}
		return c.viaPointers(e)
	default:
		c.completeOperands(e)
	}
	return e
}
