package check

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// membership checks `x in collection`.
func (c *checker) membership(at diag.Range, x operand, collection syntax.Expr) operand {
	if span := asRange(collection); span != nil {
		return c.inRange(at, x, span)
	}
	y := c.asWritten(c.value(collection))
	if list, ok := y.Expr.(*listLiteral); ok && list.loops != nil {
		y = c.listWithDefaultType(y.at, list, forLoop)
	}
	if !x.ok() || !y.ok() {
		return invalid
	}
	inside, ok := c.inNetworks(at, x, y)
	if ok {
		return inside
	}
	if list, ok := y.Expr.(*listLiteral); ok {
		return c.inList(at, c.coerceForList(x, list), list)
	}
	if isLoose(y) {
		return c.inLoose(at, x, y)
	}
	switch y.kind() {
	case ir.KindSlice, ir.KindArray:
		return c.inSlice(at, x, y)
	case ir.KindMap:
		return c.inMap(at, x, y)
	}
	d := c.wrongKind(y, "`in`", "a list, a map or a range")
	if y.kind() == ir.KindString {
		d.Hintf("to search in text, write %s contains %s", y, x)
	}
	return invalid
}

// A constantSet holds the values of a constant list, converted to the type typ for an [ir.InSet].
type constantSet struct {
	typ types.Type
	ir.ConstSet
}

type setKey struct{ typ, unit types.Type }

// maxSearched is the length above which `in` hashes a constant list of decimals, times or dates.
const maxSearched = 64

// isTable reports whether `x in list` should search a table rather than compare x with each
// value in turn. It holds for a long constant list of decimals, times or dates, where separate
// comparisons would make the output long.
func isTable(list *listLiteral, x operand) bool {
	kind, maxTests := x.kind(), 4
	switch kind {
	case ir.KindDate:
		maxTests = maxSearched // separate comparisons of dates are short, and the index can use them
	case ir.KindReal:
		kind = ir.KindDecimal
	}
	if !list.constant || len(list.elems) <= maxTests || isConstant(x) || kind != ir.KindDecimal && kind != ir.KindTime && kind != ir.KindDate {
		return false
	}
	return !slices.ContainsFunc(list.elems, func(y operand) bool {
		return y.named() != nil || y.kind() != kind && !(kind == ir.KindDecimal && y.kind().IsInteger())
	})
}

func (c *checker) inList(at diag.Range, x operand, list *listLiteral) operand {
	if i := slices.IndexFunc(list.elems, func(y operand) bool { return is[*nilLiteral](y.Expr) }); i >= 0 && x.ok() && !canBeNil(x.Type()) {
		c.errorf(list.elems[i].at, "`in` cannot look for nil in this list").Hintf("if %[1]s may be missing, write %[1]s == nil or %[1]s in […]", x)
		return invalid
	}
	if len(list.elems) > 0 {
		x = c.numericBeside(x, list.elems[0])
	}
	if list.constant && x.constant() == nil && isScalar(x.kind()) {
		set := c.setOf(at, x, list)
		if set == nil {
			return invalid
		}
		return value(at, &ir.InSet{Node: c.node(at, ir.Bool), X: c.to(x, set.typ).Expr, Set: &set.ConstSet})
	}
	if isTable(list, x) && len(list.elems) > maxSearched {
		return c.inKeyedSet(at, x, list)
	}
	if isTable(list, x) && x.kind() != ir.KindReal {
		return c.inSlice(at, x, c.buildList(at, list, place{typ: types.NewSlice(x.Type())}))
	}
	return c.share(at, x, func(x func() operand) operand {
		terms := make([]operand, len(list.elems))
		for i, element := range c.elements(list) {
			terms[i] = c.compare(at, token.EQL, x(), element)
			if !terms[i].ok() {
				return invalid
			}
		}
		return c.join(at, syntax.OpOr, terms...)
	})
}

// inKeyedSet checks `x in list` for a list for which [isTable] holds. It looks up the key of x, as
// [ir.FuncSetKey] gives it, among the keys of the list's values.
func (c *checker) inKeyedSet(at diag.Range, x operand, list *listLiteral) operand {
	forms := ir.FuncSetKey.Entry().Forms
	form := &forms[slices.IndexFunc(forms, func(form ir.Form) bool { return form.Params[0] == x.kind() })]
	keyOf := func(y operand) *ir.Builtin {
		key := &ir.Builtin{Node: *y.Base(), Func: ir.FuncSetKey, Form: form, Args: []ir.Expr{y.Expr}}
		if key.Typ = ir.String; form.Result == ir.KindUnsigned {
			key.Typ = ir.Uint64
		}
		return key
	}
	cached := setKey{typ: x.Type()}
	if list.sets[cached] == nil {
		set, seen := &constantSet{ConstSet: ir.ConstSet{Name: list.name}}, map[string]bool{}
		for _, element := range list.elems {
			known, _ := ir.Evaluate(keyOf(element))
			if key := known.(*ir.Const); !seen[valueKey(key.Value)] {
				seen[valueKey(key.Value)], set.Values = true, append(set.Values, key)
			}
		}
		if list.sets == nil {
			list.sets = map[setKey]*constantSet{}
		}
		list.sets[cached] = set
	}
	return value(at, &ir.InSet{Node: c.node(at, ir.Bool), X: keyOf(x), Set: &list.sets[cached].ConstSet})
}

// setOf returns the values of a constant list that x could equal, or nil after an error. The result
// is cached for each type of x, so a long list is converted once however many rules use it.
func (c *checker) setOf(at diag.Range, x operand, list *listLiteral) *constantSet {
	key := setKey{x.Type(), x.unit}
	if set, ok := list.sets[key]; ok {
		return set
	}
	set := &constantSet{x.Type(), ir.ConstSet{Name: list.name}}
	for _, element := range list.elems {
		blamed := element.at
		if list.name != "" {
			blamed = at
		}
		if !c.comparable(blamed, token.EQL, x, element) {
			return nil
		}
		if v := element.constant(); x.kind().IsInteger() && !holds(set.typ, v) && ir.Represent(v, set.typ) != nil {
			set.typ = widest(x.Type())
		}
	}
	set.typ = c.variableFor(at, set.typ)
	seen := make(map[string]bool, len(list.elems))
	for _, element := range list.elems {
		if !holds(set.typ, element.constant()) {
			continue
		}
		member := c.to(element, set.typ).Expr.(*ir.Const)
		if id := valueKey(member.Value); !seen[id] {
			seen[id] = true
			set.Values = append(set.Values, member)
		}
	}
	if list.sets == nil {
		list.sets = map[setKey]*constantSet{}
	}
	list.sets[key] = set
	return set
}

func (c *checker) inSlice(at diag.Range, x, slice operand) operand {
	held := ir.Elem(slice.Type())
	item := &ir.Var{Pos: c.pos(slice.at), Name: "element", Type: held}
	element := c.eachOf(slice, item)
	if !element.ok() {
		return invalid
	}
	x, element = c.numericBeside(x, element), c.numericBeside(element, x)
	if !isLoose(element) {
		x = c.coerceToCompare(x, element)
	}
	if x.kind() != element.kind() && (!isRecordValue(x) || ir.IsPlain(element.Type())) && !(x.kind().IsNumber() && element.kind().IsNumber()) && element.kind() != ir.KindInterface {
		d := c.errorf(at, "%s is %s, but each value in %s is %s", x, c.describe(x), slice, c.describe(element))
		c.hintAtConversion(d, x, element.kind())
		if element.kind() == ir.KindStruct {
			d.Hintf("to look at a field of each, write any(x.Field == %s for x in %s)", x, slice)
		}
		return invalid
	}
	if !isList(x.kind()) && !isRecordValue(x) && !isLoose(element) && !c.comparable(at, token.EQL, x, element) {
		return invalid
	}
	if slice.kind() == ir.KindSlice && isScalar(ir.KindOf(held)) && c.canSpell(held) && !isRecordValue(x) && keepsValue(x, held) {
		return value(at, &ir.InSlice{Node: c.node(at, ir.Bool), X: c.to(x, held).Expr, Slice: slice.Expr})
	}
	if isUntyped(x) && isRecordValue(x) {
		x = c.assign(x, place{typ: element.Type(), name: "what is looked for in " + slice.String()})
	}
	return c.share(at, x, func(x func() operand) operand {
		equal := c.compare(at, token.EQL, x(), element)
		if !equal.ok() {
			return invalid
		}
		return value(at, &ir.Fold{Node: c.node(at, ir.Bool), Op: ir.FoldAny, Loop: ir.Loop{Var: item, Over: slice.Expr}, Value: equal.Expr})
	})
}

// keepsValue reports whether converting x to the type t can neither fail nor change its value.
func keepsValue(x operand, t types.Type) bool {
	if v := x.constant(); v != nil {
		return holds(t, v)
	}
	if x.kind().IsInteger() && ir.KindOf(t).IsInteger() {
		return ir.Fits(x.Type(), t)
	}
	return types.Identical(x.Type().Underlying(), t.Underlying())
}

func (c *checker) inMap(at diag.Range, x, m operand) operand {
	key := c.mapKey(x, m)
	if !key.ok() {
		return invalid
	}
	found := &ir.InMap{Node: c.node(at, ir.Bool), Key: key.Expr, Map: m.Expr, ByInstant: c.findsByInstant(key, m)}
	if !missIfTooLarge(key.Expr) {
		return value(at, found)
	}
	return value(at, &ir.Coalesce{Node: c.node(at, ir.Bool), X: found, Fallback: c.boolConstant(at, false).Expr})
}

func (c *checker) mapKey(x, m operand) operand {
	key := m.Type().Underlying().(*types.Map).Key()
	if x.ok() && namedScalar(key) != nil && !c.canBe(x, key) {
		return invalid
	}
	return c.hashable(c.assign(x, place{typ: key, name: "a key of " + m.String(), sought: true}))
}

// missIfTooLarge reports whether key is an integer that is narrowed to a map's key type. If so, it
// marks the conversion Optional, so that a value out of range counts as an absent key, not an
// error.
func missIfTooLarge(key ir.Expr) bool {
	narrowed, ok := key.(*ir.Convert)
	if ok && ir.KindOf(narrowed.Typ).IsInteger() && narrowed.Narrows() {
		narrowed.Optional = true
		return true
	}
	return false
}
