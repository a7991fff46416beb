package check

import (
	"go/constant"
	"go/types"
	"math/big"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// callOnList checks a call of a built-in that works on the elements of a list; see [ir.BuiltinFunc.ListArgs].
func (c *checker) callOnList(call invocation, entry *ir.BuiltinFunc) operand {
	if len(call.Args) != entry.ListArgs {
		d := c.errorf(call.Range, "%s takes %s, not %d", call.name, ir.Counted(entry.ListArgs, "argument"), len(call.Args)).Hintf("%s gives %s", entry.Usage, entry.Help)
		if entry.Name == ir.FuncSort {
			d.Hintf("to say how to sort, write [x for x in xs order by x.net desc]")
		}
		return invalid
	}
	wanted := c.wanted[call.Call]
	switch entry.Name {
	case ir.FuncAllocate:
		return c.allocate(call)
	case ir.FuncJoinText:
		return c.builtin(call.Range, entry.Name, c.listOf(ir.String, c.value(call.Args[0]), call.name), c.keep(c.value(call.Args[1])))
	case ir.FuncFirst, ir.FuncLast:
		if wanted != nil {
			wanted = types.NewSlice(wanted)
		}
	}
	x := c.listOperand(call.Args[0], wanted)
	literal, _ := x.Expr.(*listLiteral)
	list := c.asSlice(x, call.name)
	if !list.ok() {
		return invalid
	}
	switch entry.Name {
	case ir.FuncFirst, ir.FuncLast:
		if entry.Name == ir.FuncLast {
			list = c.builtin(list.at, ir.FuncLastPart, list)
		}
		return c.element(call.Range, list, c.integer(call.Range, new(big.Int)))
	case ir.FuncSort:
		list = c.sorted(call.Range, list)
	case ir.FuncDistinct:
		list = c.distinct(call.Range, list, literal)
	case ir.FuncTake:
		list = c.builtin(call.Range, entry.Name, list, c.position(call.Args[1], "the count of take"))
	default:
		list = c.builtin(call.Range, entry.Name, list)
	}
	return c.likeLiteral(list, literal)
}

// listOperand checks e, a list of which a part or a rearrangement goes to a place of type wanted,
// which may be nil. If the elements of e have no type of their own, they take it from that place.
func (c *checker) listOperand(e syntax.Expr, wanted types.Type) operand {
	c.want(e, wanted)
	x := c.value(e)
	literal, _ := x.Expr.(*listLiteral)
	untyped := needsPlace(x) || literal != nil && !slices.ContainsFunc(literal.elems, func(x operand) bool { return !isUntyped(x) })
	if t := elementOf(wanted); t != nil && untyped {
		return c.assign(x, place{typ: types.NewSlice(t), name: x.String(), declared: true})
	}
	return x
}

// asSlice converts the list x, which may be a literal, an array or a loose value, to a slice. user
// names the construct that needs a list.
func (c *checker) asSlice(x operand, user string) operand {
	x = c.coerce(c.follow(c.exactList(x)), ir.KindSlice)
	switch {
	case !x.ok() || x.kind() == ir.KindSlice:
		return x
	case x.kind() == ir.KindArray:
		return c.mapped(x, func(element operand) operand { return element })
	}
	d := c.wrongKind(x, user, "a list")
	if x.kind() == ir.KindMap {
		d.Hintf("use keys(%[1]s) or values(%[1]s)", x)
	} else if x.kind() == ir.KindString {
		d.Hintf(`a part of text is %[1]s[0..<2], and the list of its characters is split(%[1]s, "")`, x)
	}
	return invalid
}

// mapped builds `[convert(x) for x in list]`.
func (c *checker) mapped(list operand, convert func(element operand) operand) operand {
	fold := &ir.Fold{Node: c.node(list.at, nil), Op: ir.FoldList, Loop: c.loopThrough(list)}
	element := c.ref(list.at, fold.Var)
	element.label = "a value in " + list.String()
	element.Base().Text = element.label
	x := convert(element)
	if !x.ok() || !c.spellable(list.at, x.Type()) {
		return invalid
	}
	fold.Value, fold.Typ = x.Expr, types.NewSlice(x.Type())
	return value(list.at, fold)
}

// loopThrough returns a loop over list, whose variable has no name in the source.
func (c *checker) loopThrough(list operand) ir.Loop {
	v := &ir.Var{Pos: c.pos(list.at), Name: "element", Type: ir.Elem(list.Type())}
	c.origins[v] = list.Expr
	return ir.Loop{Var: v, Over: list.Expr}
}

// listOf converts the list x to a slice of t, element by element if it must. user names the built-in that needs it.
func (c *checker) listOf(t types.Type, x operand, user string) operand {
	if _, isLiteral := x.Expr.(*listLiteral); isLiteral {
		return c.assign(x, place{typ: types.NewSlice(t), name: "the list of " + user, declared: true})
	}
	if x = c.asSlice(x, user); !x.ok() || ir.SameInGo(ir.Elem(x.Type()), t) {
		return x
	}
	return c.mapped(x, func(element operand) operand {
		return c.assign(element, place{typ: t, name: "each value in the list of " + user, declared: true})
	})
}

// likeLiteral returns list, which is a part or a rearrangement of another list. If that was the
// literal source, list too takes its type from its place: take([1, 2], 1) is a []int where one is wanted.
func (c *checker) likeLiteral(list operand, source *listLiteral) operand {
	if source == nil || !list.ok() {
		return list
	}
	return c.asLiteral(list, source.elems)
}

// asLiteral returns the typed list as the literal `[x for x in list]`, whose elements can still be
// converted for a place. Where they need not be, list itself is used. written holds the expressions
// that the elements came from, or is nil.
func (c *checker) asLiteral(list operand, written []operand) operand {
	loop := &ir.Fold{Node: c.node(list.at, nil), Op: ir.FoldList, Loop: c.loopThrough(list)}
	c.listed[loop.Var] = written
	return value(list.at, &listLiteral{elems: []operand{c.ref(list.at, loop.Var)}, loops: []*ir.Fold{loop}, size: 1, stored: list.Expr})
}

// sorted builds sort(list), which is `[x for x in list order by x]`.
func (c *checker) sorted(at diag.Range, list operand) operand {
	fold := &ir.Fold{Node: c.node(at, list.Type()), Op: ir.FoldList, Loop: c.loopThrough(list)}
	element := c.eachOf(list, fold.Var)
	element.label = "each value in " + list.String()
	key := c.sortKey(element, "sort")
	if !key.ok() || !c.spellable(at, list.Type()) {
		return invalid
	}
	fold.Value, fold.Order = c.ref(list.at, fold.Var).Expr, []ir.SortKey{{Value: key.Expr}}
	return value(at, fold)
}

// distinct builds distinct(list). source is the literal that list was, or nil.
func (c *checker) distinct(at diag.Range, list operand, source *listLiteral) operand {
	if ir.Elem(list.Type()) == ir.Real && source != nil { // equal Reals may differ in form, so compare them as loose values or floats
		if slices.ContainsFunc(source.elems, c.isFromLoose) {
			list = c.mapped(list, func(x operand) operand { return c.assign(x, place{typ: anyType, inferred: true}) })
		} else {
			list = c.withDefaultType(c.asLiteral(list, source.elems))
		}
		if !list.ok() {
			return invalid
		}
	}
	t := ir.Elem(list.Type())
	if ir.GoCompares(t) {
		return c.builtin(at, ir.FuncDistinct, list)
	}
	scan := c.scanForEquality(t)
	if scan.incomparable != nil {
		c.errorf(list.at, "distinct needs values that can be compared, but %s holds %s", list, c.describeType(scan.incomparable)).
			Hintf("take the part that matters, as in distinct([x.id for x in %s])", list)
		return invalid
	}
	form := &ir.DistinctByParts
	if scan.hasLoose {
		form = &ir.DistinctLoose
	}
	args := []ir.Expr{list.Expr, c.sourceText(list).Expr, c.ownValue(at, scan.own)}
	return value(at, &ir.Builtin{Node: c.node(at, list.Type()), Func: ir.FuncDistinct, Form: form, Args: args})
}

// sourceText returns the source of x as a constant, for the runtime's error messages.
func (c *checker) sourceText(x operand) operand { return c.stringConstant(x.at, x.String()) }

// position checks e as a position in a list or as a count, and converts it to int64. what names it in messages.
func (c *checker) position(e syntax.Expr, what string) operand {
	x := c.assign(c.value(e), place{typ: ir.Int64, name: what, declared: true})
	if v := x.constant(); v != nil && constant.Sign(v) < 0 && !c.expectingFailure {
		c.errorf(x.at, "%s cannot be negative", what).Hintf("the last two values of xs are xs[len(xs) - 2..<len(xs)]")
		return invalid
	}
	return x
}

// slice checks e, which is x[span]: a part of a list, or of text.
func (c *checker) slice(e *syntax.Index, span *syntax.Binary) operand {
	x := c.listOperand(e.X, c.wanted[e])
	from, end := c.position(span.X, "a position"), c.position(span.Y, "a position")
	if !x.ok() || !from.ok() || !end.ok() {
		return invalid
	}
	if !span.Open {
		end = c.to(c.calculate(end.at, ir.Add, end, c.integer(end.at, big.NewInt(1))), ir.Int64)
	}
	literal, _ := x.Expr.(*listLiteral)
	switch {
	case !end.ok():
		return invalid
	case isLoose(x):
		return c.checkedRead(e.Range, ir.LooseSlice, anyType, []operand{x}, from.Expr, end.Expr)
	case x.kind() != ir.KindString:
		x = c.asSlice(x, "`[a..b]`")
	}
	return c.likeLiteral(c.builtin(e.Range, ir.FuncSlice, x, from, end, c.stringConstant(e.Range, quote(e.X.Span()))), literal)
}

// allocate checks allocate(amount, weights, places). The shares of an integer amount are integers
// too, of the same named type, if places is a constant that is not above 0.
func (c *checker) allocate(call invocation) operand {
	amount, weights := c.value(call.Args[0]), c.value(call.Args[1])
	places := c.assign(c.value(call.Args[2]), place{typ: ir.Int64, name: "the places of allocate", declared: true})
	if !amount.ok() || !weights.ok() || !places.ok() || !c.soundWeights(weights) {
		return invalid
	}
	exact := c.assign(amount, place{typ: ir.Decimal, name: "the amount of allocate", declared: true})
	shares := c.builtin(call.Range, ir.FuncAllocate, exact, c.listOf(ir.Decimal, weights, call.name), places, c.sourceText(weights))
	if v := places.constant(); shares.ok() && amount.kind().IsInteger() && v != nil && constant.Sign(v) <= 0 {
		shares = c.mapped(shares, func(share operand) operand {
			return c.goValue(c.builtin(call.Range, ir.FuncTrunc, share).in(amount.named()))
		})
	}
	if !shares.ok() {
		return invalid
	}
	return c.asLiteral(shares, nil)
}

// soundWeights returns false, and reports an error, if weights is a list literal that allocate is sure to refuse.
func (c *checker) soundWeights(weights operand) bool {
	literal, ok := weights.Expr.(*listLiteral)
	if !ok || c.expectingFailure {
		return true
	}
	for _, x := range literal.elems {
		if x.kind().IsNumber() && x.constant() != nil && constant.Sign(x.constant()) < 0 {
			c.errorf(x.at, "a weight cannot be negative")
			return false
		}
	}
	if !slices.ContainsFunc(literal.elems, func(x operand) bool { return !x.isZero() }) {
		c.errorf(weights.at, "allocate needs a weight above 0, but %s has none", weights).Hintf("for equal shares, give each the weight 1")
		return false
	}
	return true
}
