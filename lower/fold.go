package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (f *function) fold(e *ir.Fold) hir.Expr {
	switch e.Op {
	case ir.FoldAny, ir.FoldAll:
		name, decisive := "some", e.Value
		if e.Op == ir.FoldAll {
			name, decisive = "every", &ir.Not{Node: *e.Value.Base(), X: e.Value}
		}
		result := f.define(name, ir.Bool, hir.Bool(e.Op == ir.FoldAll))
		f.each(e, func(loop hir.Stmt) {
			f.when(decisive, func() {
				f.emit(hir.Set(result, hir.Bool(e.Op == ir.FoldAny)))
				f.emit(&hir.Break{Target: loop})
			})
		})
		return result
	case ir.FoldCount:
		count := f.define("count", e.Typ, nil)
		f.each(e, func(hir.Stmt) {
			f.when(e.Value, func() { f.emit(increment(count)) })
		})
		return count
	case ir.FoldSum:
		total := f.define("total", e.Typ, nil)
		f.each(e, func(hir.Stmt) {
			f.addTo(total, f.value(e.Value), func(cause hir.Expr) hir.Expr { return f.failure(e.Pos, cause) })
		})
		return total
	case ir.FoldList:
		return f.foldList(e)
	case ir.FoldMap, ir.FoldGroup:
		return f.foldMap(e)
	}
	return f.foldExtreme(e)
}

func increment(v *hir.Var) *hir.Assign { return hir.Set(v, hir.Op(v, token.ADD, hir.Int(1))) }

func (f *function) foldExtreme(e *ir.Fold) hir.Expr {
	name, cause := "greatest", "max of no values"
	if e.Op == ir.FoldMin {
		name, cause = "least", "min of no values"
	}
	result, seen := f.define(name, e.Typ, nil), f.define("seen", ir.Bool, hir.Bool(false))
	f.each(e, func(hir.Stmt) {
		value := f.repeatable(f.value(e.Value), e.Value)
		f.emit(&hir.If{
			Cond: seen,
			Then: []hir.Stmt{hir.Set(result, extreme(e.Op == ir.FoldMin, e.Typ, []hir.Expr{result, value}))},
			Else: []hir.Stmt{hir.Set(result, value), hir.Set(seen, hir.Bool(true))},
		})
	})
	f.require(e, hir.Not(seen), support("Cause", hir.String(cause)))
	return result
}

// each emits the loops of the fold e. It calls body to emit the code for an element that passes all
// filters, and passes it the outermost loop statement as the target for a break.
func (f *function) each(e *ir.Fold, body func(loop hir.Stmt)) {
	f.eachAfter(e, func(hir.Expr) {}, body)
}

// eachAfter is [function.each], and calls prepare to emit declarations before the outermost loop.
// room estimates how often body will run, and is nil if nothing cheap says so.
func (f *function) eachAfter(e *ir.Fold, prepare func(room hir.Expr), body func(loop hir.Stmt)) {
	if e.IsSimple() || e.Inner != nil || e.Filter != nil {
		prepare(nil)
		prepare = nil
	}
	f.loop(e, &e.Loop, prepare, func(outermost hir.Stmt) {
		var nest func(inner []ir.Loop)
		nest = func(inner []ir.Loop) {
			if len(inner) == 0 {
				body(outermost)
			} else {
				f.loop(e, &inner[0], nil, func(hir.Stmt) { nest(inner[1:]) })
			}
		}
		nest(e.Inner)
	})
}

// loop emits e, one of the loops of fold, and calls body to emit the code for an element that passes
// its filter. prepare, if not nil, is called just before the loop, with an estimate of its length.
func (f *function) loop(fold *ir.Fold, e *ir.Loop, prepare func(room hir.Expr), body func(loop hir.Stmt)) {
	filtered := func(loop hir.Stmt) {
		if e.Filter == nil {
			body(loop)
		} else {
			f.when(e.Filter, func() { body(loop) })
		}
	}
	if numbers, ok := e.Over.(*ir.Range); ok {
		f.eachNumber(e.Var, numbers, prepare, filtered)
		return
	}

	// The loop takes a pointer to each element, rather than a copy, in two cases: if Go code gets
	// the element's address, and if the element is a struct or an array, whose copy is slow and may
	// copy a lock. But Go code never gets a pointer into a list literal, which may be a table that
	// all evaluations share.
	kind, addressed := ir.KindOf(e.Var.Type), f.addressed[e.Var]
	_, written := e.Over.(*ir.List)
	inPlace := (kind == ir.KindStruct || kind == ir.KindArray || addressed) && !(addressed && written)
	loop := &hir.Range{}
	if inPlace && ir.KindOf(e.Over.Type()) == ir.KindArray {
		loop.Over = f.define(nameFor(e.Over), types.NewPointer(e.Over.Type()), f.address(e.Over))
	} else {
		loop.Over = f.readOnly(f.typedValues(e.Over)[0], e.Over)
	}
	if prepare != nil {
		loop.Over = f.repeatable(loop.Over, e.Over)
		prepare(hir.Len(loop.Over))
	}
	loop.Key = &hir.Var{Name: "i", Type: ir.Int}
	if isLooseData(e.Var.Type) && !written {
		outer := f.elements
		f.elements = append(slices.Clip(outer), element{e.Over.Base().Quote(), loop.Key})
		defer func() { f.elements = outer }()
		loop.Key.Name = "position"
	}
	if !inPlace {
		loop.Value = f.newVar(e.Var)
		loop.Body = f.nested(func() { filtered(loop) })
		f.emit(loop)
		return
	}
	if f.callsGo(fold) && !hir.Stable(loop.Over) || !isCheap(loop.Over) {
		loop.Over = f.save(loop.Over, e.Over)
	}
	loop.Body = f.nested(func() {
		element := hir.Address(&hir.Index{X: loop.Over, Index: loop.Key})
		f.vars[e.Var] = hir.Deref(f.define(e.Var.Name, types.NewPointer(e.Var.Type), element))
		filtered(loop)
	})
	f.emit(loop)
}

// An element identifies the current iteration of a loop, for error messages. path is the source
// text of the list, and position is the loop's index variable.
type element struct {
	path     string
	position *hir.Var
}

// inElements wraps the error cause so that its message names the list and the current index of each
// enclosing loop over untyped data, such as a []any. It is not used for the errors of `fail` and of
// Go calls, whose text is the user's.
func (f *function) inElements(cause hir.Expr) hir.Expr {
	for _, at := range slices.Backward(f.elements) {
		cause = support("InElement", cause, hir.String(at.path), at.position)
	}
	return cause
}

// isLooseData reports whether t is `any`, or a map whose values have the type `any`. A slice, or a
// map of maps, does not count.
func isLooseData(t types.Type) bool {
	if entries, ok := t.Underlying().(*types.Map); ok {
		t = entries.Elem()
	}
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

// eachNumber emits a loop in which v runs through the range numbers, both ends included.
// prepare and body are as for [function.loop].
func (f *function) eachNumber(v *ir.Var, numbers *ir.Range, prepare func(room hir.Expr), body func(loop hir.Stmt)) {
	ends := f.values(numbers.Lo, numbers.Hi)
	last := ends[1]
	if !isConst(last) {
		last = f.define("last", ir.Int64, last)
	}
	if prepare != nil {
		ends[0] = f.repeatable(ends[0], numbers.Lo)
		prepare(support("RoomForRange", ends[0], last))
	}
	counter := &hir.Var{Name: v.Name, Type: ir.Int64}
	loop := &hir.Loop{
		Init: &hir.Define{Vars: []*hir.Var{counter}, Value: ends[0]},
		Cond: hir.Op(counter, token.LEQ, last),
		Post: increment(counter),
	}
	loop.Body = f.nested(func() {
		f.vars[v] = counter
		if f.addressed[v] { // Go code gets a copy, so that it cannot change the counter
			counter.Name = "counter"
			f.emit(&hir.Define{Vars: []*hir.Var{f.newVar(v)}, Value: counter})
		}
		body(loop)
		// if last is the greatest int64, the counter would wrap and the loop never end
		if width(numbers.Hi) == fullWidth {
			f.emitIf(hir.Op(counter, token.EQL, last), func() { f.emit(&hir.Break{Target: loop}) })
		}
	})
	f.emit(loop)
}
