package check

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// comprehension checks a list or a map that is written with `for`.
func (c *checker) comprehension(e *syntax.Comprehension) operand {
	defer c.restoreScope(c.scope)
	switch {
	case e.Brackets == syntax.NoBrackets:
		c.errorf(e.Range, "`for` stands only in a list or map, and in any, all, count, sum, min and max").Hintf("for a list, write [%s]", quote(e.Range))
		return invalid
	case !c.clausesFit(e):
		return invalid
	case e.Brackets == syntax.Braces:
		return c.computedMap(e)
	case e.Previous != nil:
		return c.listWithPrevious(e)
	}
	// The result is a list literal with one element and a loop around it, so it is untyped like any other literal.
	fold := &ir.Fold{Node: c.node(e.Range, nil), Op: ir.FoldList}
	if !c.loops(fold, e, nil) {
		return invalid
	}
	x := c.expr(e.Value)
	if fold.Order = c.sortKeys(e.Order); !x.ok() || len(fold.Order) < len(e.Order) {
		return invalid
	}
	return value(e.Range, &listLiteral{elems: []operand{x}, loops: []*ir.Fold{fold}, size: 1})
}

// totalsHint shows how to write SQL's `select kind, sum(net) … group by kind`.
const totalsHint = "for a total of each group, write let groups = {x.net for x in xs group by x.kind}, and then {k: sum(groups[k]) for k in keys(groups)}"

// clausesFit reports whether the clauses of e go with each other and with its brackets, and reports an error if not.
func (c *checker) clausesFit(e *syntax.Comprehension) bool {
	isMap := e.Brackets == syntax.Braces
	switch {
	case e.Group != nil && e.Key != nil:
		c.errorf(e.Group.Span(), "`group by` gives each key a list of values, so no other key stands before them").Hintf("%s", totalsHint)
	case e.Group != nil && !isMap:
		c.errorf(e.Group.Span(), "`group by` makes a map from each key to its values, so it stands in braces").
			Hintf("write {%s for … group by %s}", quote(e.Value.Span()), quote(e.Group.Span()))
	case isMap && e.Group == nil && e.Key == nil:
		c.errorf(e.Range, "a map with `for` needs a key").
			Hintf("write {key: value for …} or {value for … group by key}; for a list without repeats, write distinct([…])")
	case isMap && e.Previous != nil:
		c.errorf(e.Previous.Range, "`with` reads the element before in a list, but this is a map").Hintf("make the list first, and go through that")
	case e.Key != nil && e.Order != nil:
		c.errorf(e.Order[0].Value.Span(), "a map has no order").Hintf("sort its keys where they are used: [k for k in keys(m) order by m[k]]")
	case sortsFirst(e) && len(e.Loops) > 1:
		c.errorf(e.Order[0].Value.Span(), "together with `with` or `group by`, `order by` sorts the list of one `for`, but here are %d", len(e.Loops)).
			Hintf("make the sorted list first, and go through that")
	default:
		return true
	}
	return false
}

// sortsFirst reports whether e sorts its elements before it computes their values. It does so if
// the values depend on the order, as with `with`, or are not kept in one list, as with `group by`.
func sortsFirst(e *syntax.Comprehension) bool {
	return e.Order != nil && (e.Previous != nil || e.Group != nil)
}

// loops checks each `for … if …` of e, sets the loops of fold, and leaves their variables in scope.
// definePrevious, if not nil, is called to define the name after `with`, which the first list cannot see.
func (c *checker) loops(fold *ir.Fold, e *syntax.Comprehension, definePrevious func()) bool {
	if len(e.Loops) > 1 {
		fold.Inner = make([]ir.Loop, len(e.Loops)-1)
	}
	ok := true
	for i, loop := range fold.Loops() {
		written := e.Loops[i]
		if !c.loopOver(loop, written.Over, "`for`", written.Var.Value).ok() {
			return false
		}
		loop.Var.Pos = c.pos(written.Var.Range)
		c.openScope()
		element := c.defineVar(written.Var, "an element", loop.Var)
		filtered := false
		if sortsFirst(e) {
			filtered, ok = c.sortFirst(loop, e)
			element.read = c.varReader(loop.Var, nil)
		}
		if i == 0 && definePrevious != nil {
			definePrevious()
		}
		if !filtered {
			ok = c.filter(loop, written) && ok
		}
	}
	return ok
}

func (c *checker) filter(loop *ir.Loop, written *syntax.Loop) bool {
	if written.Filter != nil {
		loop.Filter = c.condition(written.Filter, "`if`", "").Expr
	}
	return written.Filter == nil || loop.Filter != nil
}

// sortFirst checks the filter and the sort keys of e, whose only loop is loop. It then turns `for x
// in xs if c order by k` into `for x in [x for x in xs if c order by k]`, with a new variable.
// A filter that reads the name after `with` can only run after the sort. It is left to the caller,
// and filtered is then false.
func (c *checker) sortFirst(loop *ir.Loop, e *syntax.Comprehension) (filtered, ok bool) {
	defer c.restoreScope(c.scope)
	c.openScope() // the groups of a `matches … as` in the filter are gone once the list is sorted
	var readsOfPrevious []diag.Range
	if e.Previous != nil {
		c.define(e.Previous, "an element", func(at diag.Range) operand {
			readsOfPrevious = append(readsOfPrevious, at)
			return invalid
		})
	}
	at, reported := e.Loops[0].Over.Span(), len(c.diagnostics)
	ok = c.filter(loop, e.Loops[0])
	if filtered = readsOfPrevious == nil || c.diagnostics[reported:].HasErrors(); !filtered {
		c.diagnostics, loop.Filter, ok = c.diagnostics[:reported], nil, true
	}
	readsOfPrevious = nil
	sorted := &ir.Fold{Node: c.node(at, nil), Op: ir.FoldList, Loop: *loop, Value: c.ref(at, loop.Var).Expr, Order: c.sortKeys(e.Order)}
	if readsOfPrevious != nil {
		c.errorf(readsOfPrevious[0], "`order by` sorts the elements first, so it cannot read %s", e.Previous.Value).Hintf("make the list with `with` first, and sort that")
	}
	sorted.Typ = types.NewSlice(loop.Var.Type)
	*loop = ir.Loop{Var: new(*loop.Var), Over: sorted}
	c.origins[loop.Var] = sorted
	return filtered, ok && len(sorted.Order) == len(e.Order) && c.spellable(at, sorted.Typ)
}

// sortKeys checks the keys after `order by`. The result lacks those that have an error.
func (c *checker) sortKeys(keys []*syntax.SortKey) (checked []ir.SortKey) {
	for _, key := range keys {
		x := c.value(key.Value)
		if x.ok() && isConstant(x) {
			c.errorf(x.at, "%s is the same for every element, so it sorts nothing", x).Hintf("name a value of the element, as in: order by x.net desc")
		} else if x = c.sortKey(x, "`order by`"); x.ok() {
			checked = append(checked, ir.SortKey{Value: x.Expr, Descending: key.Descending})
		}
	}
	return checked
}

// sortKey converts x for an [ir.SortKey], or reports that it has no order. user names the construct that sorts.
func (c *checker) sortKey(x operand, user string) operand {
	switch x = c.numeric(x); {
	case !x.ok():
		return invalid
	case isLoose(x):
		return c.present(x)
	case isOrdered(x.kind()):
		return c.keep(x)
	}
	d := c.wrongKind(x, user, "numbers, times, dates, durations or text")
	if x.kind() == ir.KindBool {
		d.Hintf("to put first those for which a condition holds, write: order by condition ? 0 : 1")
	} else {
		d.Hintf("name the parts to sort by, as in [x for x in xs order by x.net desc, x.sku]")
	}
	return invalid
}

// computedMap checks `{key: value for …}` and `{value for … group by key}`. The map has the type
// that its place asks for, or else that of its keys and values.
func (c *checker) computedMap(e *syntax.Comprehension) operand {
	fold := &ir.Fold{Node: c.node(e.Range, nil), Op: ir.FoldMap}
	if e.Group != nil {
		fold.Op = ir.FoldGroup
	}
	var keyType, valueType types.Type
	wanted := c.wanted[e]
	if ir.KindOf(wanted) == ir.KindMap && c.canSpell(wanted) && (e.Group == nil || ir.KindOf(ir.Elem(wanted)) == ir.KindSlice) {
		fold.Typ = wanted
		keyType, valueType = wanted.Underlying().(*types.Map).Key(), fold.ElementType()
	}
	if !c.loops(fold, e, nil) {
		return invalid
	}
	key := c.computedKey(cmp.Or(e.Key, e.Group), keyType)
	var x operand
	if valueType != nil {
		x = c.exprFor(e.Value, place{typ: valueType, name: "each value of this map", declared: true})
	} else if x = c.expr(e.Value); needsPlace(x) && elementOf(wanted) == anyType || c.holdsLooseResult(x) {
		x = c.assign(x, place{typ: anyType, name: "each value of this map", inferred: wanted == nil})
	} else {
		values := []operand{x}
		c.guardLongIntegers(values, byItself)
		values, ok := c.unifyElements(values, "the values of a map")
		if !ok {
			return invalid
		}
		x = values[0]
	}
	if !key.ok() || !x.ok() {
		return invalid
	}
	fold.Key, fold.Value, fold.ByInstant = key.Expr, x.Expr, isLooseText(key.Expr)
	if valueType != nil {
		return value(e.Range, fold)
	}
	t := x.Type()
	if e.Group != nil {
		t = types.NewSlice(t)
	}
	fold.Typ = types.NewMap(key.Type(), t)
	// A map whose values are loose, such as map[string]any, holds each group as one value.
	if e.Group != nil && ir.KindOf(wanted) == ir.KindMap && isLooseType(ir.Elem(wanted)) && key.kind() == ir.KindString {
		return c.assign(c.to(value(e.Range, fold), anyType), place{typ: wanted, name: "this map"})
	}
	return value(e.Range, fold)
}

// computedKey checks e as the key of a map with `for`, and converts it so that two keys are
// identical to Go exactly if they are equal in rules. t is the type of the keys, or nil to infer it.
func (c *checker) computedKey(e syntax.Expr, t types.Type) operand {
	var key operand
	if t != nil {
		key = c.exprFor(e, place{typ: t, name: "the key", declared: true})
	} else {
		key = c.coerce(c.numeric(c.value(e)), ir.KindString)
		if key.kind().IsFloating() {
			key = c.to(key, ir.Decimal)
		}
		key = c.keep(key)
	}
	byIdentity := func(part types.Type) bool { return ir.KindOf(part) == ir.KindPointer || types.IsInterface(part) }
	switch {
	case !key.ok():
		return invalid
	case key.kind() == ir.KindTime:
		return c.builtin(key.at, ir.FuncUTC, key)
	case !types.Comparable(key.Type()) || ir.HasManyForms(key.Type()) || ir.HoldsByValue(key.Type(), byIdentity):
		c.errorf(key.at, "%s is %s, which cannot be the key of a map with `for`", key, c.describe(key)).
			Hintf(`use text, a number, a bool, a time, a date or a duration; join several as in f"{x.kind}/{x.size}"`)
		return invalid
	}
	return key
}

// holdsLooseResult reports whether x is a number that was computed from loose values, or a list literal with one.
func (c *checker) holdsLooseResult(x operand) bool {
	list, isList := x.Expr.(*listLiteral)
	return c.isFromLoose(x) || isList && slices.ContainsFunc(list.elems, c.isFromLoose)
}

// isLooseText reports whether e converts a value of type any to text, with no string(…) around it.
func isLooseText(e ir.Expr) bool {
	if named, ok := e.(*ir.Convert); ok {
		e = named.X
	}
	read, ok := e.(*ir.Builtin)
	return ok && read.Func == ir.LooseText
}

// findsByInstant reports whether key is loose text and the map m was made with `for` from loose keys.
// m may then hold a time in another spelling than key has.
func (c *checker) findsByInstant(key, m operand) bool {
	return isLooseText(key.Expr) && c.comesFrom(m.Expr, func(e ir.Expr) bool {
		fold, ok := e.(*ir.Fold)
		return ok && fold.ByInstant
	})
}

// elementOf returns the type that a place of type t asks of the elements of a list, or nil if it
// asks nothing. t may be nil.
func elementOf(t types.Type) types.Type {
	switch {
	case ir.KindOf(t) == ir.KindSlice:
		return ir.Elem(t)
	case isLooseType(t):
		return anyType
	}
	return nil
}

// want records that e stands in a place of type t, which may be nil. Maps with `for`, lists with
// `with`, and the built-ins and slices that pass such a list on take their types from there.
func (c *checker) want(e syntax.Expr, t types.Type) {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Comprehension, *syntax.Call, *syntax.Index:
		c.wanted[e] = t
	}
}
