package check

import (
	"go/types"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// folding checks a call of a built-in that loops, such as sum. Its one argument is either `value
// for x in xs if cond`, or a list.
func (c *checker) folding(call invocation, op ir.FoldOp) operand {
	if len(call.Args) != 1 {
		c.errorf(call.Range, "%s goes through one list", call.name).Hintf("write %s(… for x in list)", call.name)
		return invalid
	}
	defer c.restoreScope(c.scope)
	fold := &ir.Fold{Node: c.node(call.Range, nil), Op: op}
	var x operand
	// any and all stop early, but a list in brackets is computed in full
	e, _ := call.Args[0].(*syntax.Comprehension)
	switch {
	case e != nil && e.Brackets == syntax.NoBrackets && !onlyLoops(e):
		c.errorf(e.Range, "`order by`, `with` and `group by` cannot stand directly in %s", call.name).Hintf("make the list first: %s([…])", call.name)
	case e == nil || !onlyLoops(e) || e.Brackets == syntax.Square && op <= ir.FoldAll:
		x = c.eachOf(c.loopOver(&fold.Loop, call.Args[0], call.name, "element"), fold.Var)
	case c.loops(fold, e, nil):
		x = c.value(e.Value)
	}
	if !x.ok() {
		return invalid
	}
	return c.combine(call, fold, x)
}

// onlyLoops reports whether e is a sequence of values that has no other clauses than `for` and `if`.
func onlyLoops(e *syntax.Comprehension) bool {
	return e.Brackets != syntax.Braces && e.Order == nil && e.Previous == nil && e.Group == nil
}

// eachOf returns the current element of an implicit loop over list, as in sum(list). v is the
// loop's variable, which has no name in the source.
func (c *checker) eachOf(list operand, v *ir.Var) operand {
	if !list.ok() {
		return invalid
	}
	element := c.ref(list.at, v)
	element.Base().Text = "a value in " + element.Base().Text
	return c.follow(element)
}

// loopOver checks over, the list or range that loop goes through, and sets loop.Over and loop.Var. It
// returns the checked list. user names the construct in messages, and name is the name of the
// loop's variable.
func (c *checker) loopOver(loop *ir.Loop, over syntax.Expr, user, name string) operand {
	at := over.Span()
	if span := asRange(over); span != nil {
		lo, hi := c.bounds(span)
		lo, hi = c.to(lo, ir.Int64), c.to(hi, ir.Int64)
		if !lo.ok() || !hi.ok() {
			return invalid
		}
		loop.Over = &ir.Range{Node: c.node(at, ir.Int64), Lo: lo.Expr, Hi: hi.Expr}
		loop.Var = &ir.Var{Pos: c.pos(at), Name: name, Type: ir.Int64}
		return value(at, loop.Over)
	}
	list := c.coerce(c.follow(c.exactList(c.expr(over))), ir.KindSlice)
	switch {
	case !list.ok():
	case list.kind() == ir.KindMap:
		c.errorf(at, "%s cannot go through the map %s: its order changes from run to run", user, list).
			Hintf("go through keys(%[1]s) or values(%[1]s), which are in the order of the keys", list)
	case !isList(list.kind()):
		if d := c.wrongKind(list, user, "a list"); user == "sum" && list.kind().IsNumber() {
			d.Hintf("write sum(x.net for x in xs); %s", totalsHint)
		}
	default:
		loop.Over = list.Expr
		loop.Var = &ir.Var{Pos: c.pos(at), Name: name, Type: ir.Elem(list.Type())}
		c.origins[loop.Var] = list.Expr
		return list
	}
	return invalid
}

// combine finishes checking call, a built-in that loops, such as sum. fold is its loop, and x is
// the value computed for each element. combine checks that x suits the operation, stores x and the
// type of the result in fold, and returns the value of the call.
func (c *checker) combine(call invocation, fold *ir.Fold, x operand) operand {
	finish := func(x operand, result types.Type) operand {
		if !x.ok() {
			return invalid
		}
		fold.Value, fold.Typ = x.Expr, result
		return value(call.Range, fold)
	}
	if isLoose(x) && (fold.Op == ir.FoldMin || fold.Op == ir.FoldMax) {
		fold.Op = ir.FoldList
		return c.looseExtreme(call, finish(c.present(x), anyList).Expr)
	}
	x = c.numeric(x)
	if fold.Op <= ir.FoldCount {
		x = c.coerce(x, ir.KindBool)
	} else {
		x = c.coerceTerm(x, ir.KindReal) // only a sum can still be loose here
	}
	_, written := call.Args[0].(*syntax.Comprehension)
	refuse := func(needs string) operand {
		if !written {
			d := c.errorf(x.at, "%s needs %s, but each value in %s is %s", call.name, needs, x, c.describe(x)).
				Hintf("say what to take from each: %s(… for x in %s)", call.name, x)
			if fold.Op == ir.FoldCount {
				d.Hintf("len(%[1]s) counts all, and count(condition for x in %[1]s) those for which the condition holds", x)
			}
			return invalid
		}
		d := c.wrongKind(x, call.name, needs)
		if fold.Op == ir.FoldCount {
			d.Hintf("count(condition for x in list) counts where the condition holds, and len(list) counts all")
		}
		return invalid
	}
	switch fold.Op {
	case ir.FoldSum:
		switch {
		case x.kind() == ir.KindDuration:
			return c.to(finish(c.to(x, ir.Int64), ir.Int64), x.Type())
		case !x.kind().IsNumber():
			return refuse("numbers or durations")
		}
		return finish(c.to(x, workingType(x)), workingType(x)).in(x.named())
	case ir.FoldMin, ir.FoldMax:
		if !isOrdered(x.kind()) {
			return refuse("numbers, times, dates, durations or text")
		}
		x = c.keep(x)
		if !x.ok() {
			return invalid
		}
		return finish(x, x.Type()).in(x.unit)
	}
	if x.kind() != ir.KindBool {
		return refuse("true or false")
	}
	if fold.Op == ir.FoldCount {
		return finish(c.to(x, ir.Bool), ir.Int)
	}
	return finish(c.to(x, ir.Bool), ir.Bool)
}
