package check

import (
	"go/types"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// In `[value for x in xs with p = start]`, the variable p has the type of the list's elements, and
// yet value, which gives that type, reads p. This file finds the type in one of three ways:
//
//   - The list's place says that the elements are records, lists or maps.
//   - start has a type, which is widened until value fits in it: 0 becomes a decimal if value is one.
//   - start is a record literal, which takes its type from the first use of p, as a let does.

// listWithPrevious checks a list that has `with`.
func (c *checker) listWithPrevious(e *syntax.Comprehension) operand {
	t := elementOf(c.wanted[e])
	if t != nil && !c.canSpell(t) {
		t = nil
	}
	if t != nil && !ir.IsPlain(t) && !isLooseType(t) {
		return c.withTypedPrevious(e, t, c.exprFor(e.Start, previousPlace(e, t)))
	}
	start := c.expr(e.Start)
	switch {
	case !start.ok():
		return invalid
	case t != nil && needsPlace(start), t == ir.Int && start.kind().IsInteger(): // an int saves converting the list
		return c.withTypedPrevious(e, t, c.assign(start, previousPlace(e, t)))
	case needsPlace(start):
		return c.withUntypedPrevious(e, start)
	}
	return c.withWidenedPrevious(e, c.keep(c.numeric(c.follow(start))))
}

func previousPlace(e *syntax.Comprehension, t types.Type) place {
	return place{typ: t, name: e.Previous.Value, declared: true}
}

// previousLoops checks the loops of e with the name after `with` in scope, as a variable of type t
// that counts as the named type unit. It returns the fold so far, or nil after an error.
func (c *checker) previousLoops(e *syntax.Comprehension, t, unit types.Type, origin ir.Expr) *ir.Fold {
	fold := &ir.Fold{Node: c.node(e.Range, types.NewSlice(t)), Op: ir.FoldList}
	fold.Previous = &ir.Var{Pos: c.pos(e.Previous.Range), Name: e.Previous.Value, Type: t}
	c.origins[fold.Previous] = origin
	if !c.loops(fold, e, func() { c.define(e.Previous, "an element", c.varReader(fold.Previous, unit)).typ = t }) {
		return nil
	}
	return fold
}

// withTypedPrevious checks e, whose elements have the type t. start is its checked start, already converted for t.
func (c *checker) withTypedPrevious(e *syntax.Comprehension, t types.Type, start operand) operand {
	fold := c.previousLoops(e, t, nil, start.Expr)
	if fold == nil {
		return invalid
	}
	return c.finishPrevious(e, fold, start, c.exprFor(e.Value, eachValuePlace(t)))
}

func eachValuePlace(t types.Type) place {
	return place{typ: t, name: "each value in this list", declared: true}
}

// finishPrevious completes fold with start and x, the value of each element, and returns the list.
func (c *checker) finishPrevious(e *syntax.Comprehension, fold *ir.Fold, start, x operand) operand {
	start, x = c.to(start, fold.Previous.Type), c.to(x, fold.Previous.Type)
	if !start.ok() || !x.ok() {
		return invalid
	}
	fold.Start, fold.Value, fold.Typ = start.Expr, x.Expr, types.NewSlice(fold.Previous.Type)
	return c.asLiteral(value(e.Range, fold), nil)
}

// maxWidenings is the length of the longest chain of types that each hold the one before: a small
// integer, int64, decimal, the result of float arithmetic, any.
const maxWidenings = 4

// withWidenedPrevious checks e with the type of start for its elements. If its value does not fit
// in that type, it checks e again with the type that the two have in common.
func (c *checker) withWidenedPrevious(e *syntax.Comprehension, start operand) operand {
	if !start.ok() {
		return invalid
	}
	outer, reported := c.scope, len(c.diagnostics)
	t, origin := start.Type(), start.Expr
	// Without the type from an earlier check, nested lists would be checked an exponential number of times.
	if earlier := c.widened[e]; earlier != nil {
		t = earlier
	}
	for round := 0; ; round++ {
		c.scope, c.diagnostics = outer, c.diagnostics[:reported]
		fold := c.previousLoops(e, t, start.unit, origin)
		if fold == nil {
			return invalid
		}
		if !ir.IsPlain(t) {
			each := eachValuePlace(t)
			each.inferred = isLooseType(t)
			return c.finishPrevious(e, fold, c.assign(start, previousPlace(e, t)), c.exprFor(e.Value, each))
		}
		previous := c.ref(start.at, fold.Previous).in(start.unit)
		both, ok := c.unify([]operand{previous, c.numeric(c.value(e.Value))}, e.Previous.Value+" and the values of its list")
		if !ok {
			return invalid
		}
		if types.Identical(both[0].Type(), t) || round == maxWidenings {
			c.widened[e] = t
			return c.finishPrevious(e, fold, c.assign(start, previousPlace(e, t)), c.assign(both[1], eachValuePlace(t)))
		}
		t, origin = both[0].Type(), &ir.List{Elems: []ir.Expr{start.Expr, both[1].Expr}}
	}
}

// withUntypedPrevious checks e, whose start is a record literal in a place that does not give it a type.
func (c *checker) withUntypedPrevious(e *syntax.Comprehension, start operand) operand {
	fold := &ir.Fold{Node: c.node(e.Range, nil), Op: ir.FoldList, Previous: &ir.Var{Pos: c.pos(e.Previous.Range), Name: e.Previous.Value}}
	let := &untypedLet{syntax: &syntax.Let{Range: e.Range, Name: e.Previous}, value: start}
	var defined *local
	let.store = func(x operand) reader {
		if x.ok() {
			fold.Start, fold.Previous.Type, defined.typ = x.Expr, x.Type(), x.Type()
		}
		return c.varReader(fold.Previous, nil)
	}
	if !c.loops(fold, e, func() { defined = c.define(e.Previous, "an element", let.use) }) {
		return invalid
	}
	x := c.expr(e.Value)
	switch {
	case !x.ok():
		return invalid
	case let.read == nil && isUntyped(x): // the list is untyped too, until it reaches a place
		c.untypedStarts[fold] = let
		return value(e.Range, &listLiteral{elems: []operand{x}, loops: []*ir.Fold{fold}, size: 1})
	case let.read == nil:
		c.readFor(let, e.Previous.Range, previousPlace(e, x.Type()))
	}
	if fold.Start == nil {
		return invalid
	}
	return c.finishPrevious(e, fold, value(start.at, fold.Start), c.assign(x, eachValuePlace(fold.Previous.Type)))
}

// typeStarts gives the type t to the variable of each `with` in list that has no type yet. It returns false after an error.
func (c *checker) typeStarts(list *listLiteral, t types.Type) bool {
	for _, fold := range list.loops {
		if let := c.untypedStarts[fold]; let != nil && !c.readFor(let, let.syntax.Name.Range, place{typ: t, name: let.syntax.Name.Value}).ok() {
			return false
		}
	}
	return true
}
