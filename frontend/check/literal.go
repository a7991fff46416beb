package check

import (
	"go/constant"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// These nodes represent untyped literals: nil, records and lists. Each is replaced once its context
// gives it a type, so none reaches the checked program.
type (
	nilLiteral struct{ ir.Node }

	recordLiteral struct {
		ir.Node
		syntax *syntax.Record
		scope  *scope
	}

	// A listLiteral is an untyped list. If it is the value of a const, all uses of that const share
	// it.
	listLiteral struct {
		ir.Node
		name     string // the name of the const that it is the value of, or ""
		elems    []operand
		loops    []*ir.Fold // for each of elems, the `for` loop that repeats it or nil; nil if there are no loops
		constant bool
		size     int // the number of values, including those of nested lists
		sets     map[setKey]*constantSet
		shared   []sharedList
		stored   ir.Expr // the typed list that this literal copies, or nil; see [checker.asLiteral]
	}

	// A sharedList caches the typed form of a long constant list for one kind of use.
	sharedList struct {
		*ir.List
		use listUse
	}
)

// A listUse is the kind of context that gave a list literal its type.
type listUse int

const (
	// a parameter, field or other place of a known type
	forPlace listUse = iota
	// a declared result, which also converts named types
	forResult
	// no context, so the list has its default type
	byItself
	// an argument of Go code that accepts any type
	forGo
	// a list that only rules read: that of a loop, `in`, an index, len or a let
	forLoop
)

func (c *checker) list(e *syntax.List) operand {
	list := &listLiteral{elems: make([]operand, len(e.Elems)), constant: true, size: len(e.Elems)}
	ok := true
	for i, element := range e.Elems {
		x := c.expr(element)
		list.elems[i] = x
		ok = ok && x.ok()
		list.constant = list.constant && isConstant(x)
		if inner, isList := x.Expr.(*listLiteral); isList {
			list.size += inner.size
		}
	}
	if ok && list.size > maxListValues {
		c.errorf(e.Range, "this list has over %d values", maxListValues).Hintf("pass so many in as a parameter")
		return invalid
	}
	if !ok {
		return invalid
	}
	return value(e.Range, list)
}

// elements returns the elements of list. For a constant list it returns copies, since each use
// needs its own nodes.
func (c *checker) elements(list *listLiteral) []operand {
	if !list.constant {
		return list.elems
	}
	copies := make([]operand, len(list.elems))
	for i, x := range list.elems {
		copies[i] = c.reuse(x.at, x)
	}
	return copies
}

// minShared is the length from which a constant list is converted once, and the result shared by
// all its uses.
const minShared = 16

// recall returns the typed list that was cached for an earlier use of the same kind, or invalid if
// there is none. t is the type that is wanted, or nil for any.
func (c *checker) recall(at diag.Range, list *listLiteral, use listUse, t types.Type) operand {
	for _, earlier := range list.shared {
		if earlier.use == use && (t == nil || types.Identical(t, earlier.Typ)) {
			again := *earlier.List
			again.Node = c.node(at, earlier.Typ)
			return value(at, &again)
		}
	}
	return invalid
}

// remember caches built, the typed form of list, for [checker.recall]. It does so only for a long
// slice of constants.
func (list *listLiteral) remember(use listUse, built *ir.List) {
	shared := list.constant && len(built.Elems) >= minShared && ir.KindOf(built.Typ) == ir.KindSlice &&
		!slices.ContainsFunc(built.Elems, func(e ir.Expr) bool { return !isConstant(operand{Expr: e}) })
	if shared {
		built.Shared = built
		list.shared = append(list.shared, sharedList{built, use})
	}
}

func (c *checker) buildList(at diag.Range, list *listLiteral, p place) operand {
	use := forPlace
	if p.declared {
		use = forResult
	}
	if known := c.recall(at, list, use, p.typ); known.ok() {
		return known
	}
	if list.stored != nil && types.Identical(list.stored.Type(), p.typ) {
		return value(at, list.stored)
	}
	if !c.typeStarts(list, ir.Elem(p.typ)) {
		return invalid
	}
	if array, ok := p.typ.Underlying().(*types.Array); ok && int64(len(list.elems)) > array.Len() {
		c.errorf(at, "%s holds at most %d values, but this list has %d", p.name, array.Len(), len(list.elems))
		return invalid
	}
	inner := place{typ: ir.Elem(p.typ), name: "each value in " + p.name, declared: p.declared, inferred: p.inferred}
	built := &ir.List{Node: c.node(at, p.typ), Name: list.name}
	for _, x := range c.elements(list) {
		if ir.KindOf(inner.typ) == ir.KindFloat && !x.kind().IsInteger() && c.mayBeLongInteger(x) {
			x = c.forFloatList(x)
		}
		x = c.assign(x, inner)
		if !x.ok() {
			return invalid
		}
		if x.constant() == nil {
			built.Name = ""
		}
		built.Elems = append(built.Elems, x.Expr)
	}
	list.remember(use, built)
	return c.withLoops(at, list, built)
}

// listWithDefaultType converts list to a slice of the common type of its elements. use says whether
// the list stands alone (byItself), is passed to Go code (forGo), or is only looped over (forLoop).
func (c *checker) listWithDefaultType(at diag.Range, list *listLiteral, use listUse) operand {
	if known := c.recall(at, list, use, nil); known.ok() {
		return known
	}
	if list.stored != nil && (use == forLoop || use == byItself && ir.Elem(list.stored.Type()) != ir.Real) {
		return value(at, list.stored)
	}
	if len(list.elems) == 0 {
		c.errorf(at, "nothing here says what this empty list would hold")
		return invalid
	}
	elems := slices.Clone(c.elements(list))
	if use != forLoop {
		c.guardLongIntegers(elems, use)
	}
	if use == forGo {
		for i := range elems {
			elems[i] = c.goValue(elems[i])
		}
	}
	unify := c.unifyElements
	if use == forLoop { // Go code never sees this list, so its numbers need not become floats
		unify = c.unify
	}
	elems, ok := unify(elems, "the values of a list")
	if !ok {
		return invalid
	}
	built := &ir.List{Node: c.node(at, types.NewSlice(elems[0].Type()))}
	built.Elems, _ = exprsOf(elems)
	if elems[0].constant() != nil {
		built.Name = list.name
	}
	list.remember(use, built)
	return c.withLoops(at, list, built)
}

// exactList is [checker.withDefaultType] for a value that Go code never sees: the numbers of a list literal stay exact.
func (c *checker) exactList(x operand) operand {
	if literal, ok := x.Expr.(*listLiteral); ok && !literal.constant {
		return c.listWithDefaultType(x.at, literal, forLoop)
	}
	return c.withDefaultType(x)
}

// guardLongIntegers keeps a list from silently rounding an integer that has more digits than a
// float64 holds. If elems will become floats, it replaces each one that may be such an integer by a
// run-time check that fails instead of rounding. With use forGo, decimals become floats too, unless
// they were declared as decimals.
func (c *checker) guardLongIntegers(elems []operand, use listUse) {
	becomesFloat := func(x operand) bool {
		return x.kind().IsFloating() || use == forGo && x.kind() == ir.KindDecimal && !c.comesFrom(x.Expr, isDeclaredDecimal)
	}
	allNumbers := !slices.ContainsFunc(elems, func(x operand) bool { return !x.kind().IsNumber() })
	ofFloats := allNumbers && slices.ContainsFunc(elems, becomesFloat)
	for i, x := range elems {
		if c.isFromLoose(x) || ofFloats && c.mayBeLongInteger(x) {
			elems[i] = c.forFloatList(x)
		}
	}
}

// forFloatList wraps the number x in a check that a float can hold its whole part.
func (c *checker) forFloatList(x operand) operand {
	return c.checkedRead(x.at, ir.LooseForFloatList, ir.Real, []operand{c.to(x, ir.Real)}).in(x.named())
}

// commonListType returns the default type for untyped literals that must have one type, as in `c ?
// [1] : []`. It returns nil after an error.
func (c *checker) commonListType(literals []operand, what string) types.Type {
	var elems []operand
	for _, x := range literals {
		if list, ok := x.Expr.(*listLiteral); ok {
			elems = append(elems, c.elements(list)...)
		}
	}
	if len(elems) == 0 {
		c.withDefaultType(literals[0])
		return nil
	}
	elems, ok := c.unifyElements(elems, "the values in "+what)
	if !ok {
		return nil
	}
	return types.NewSlice(elems[0].Type())
}

func (c *checker) buildRecord(record *recordLiteral, p place) operand {
	defer c.restoreScope(c.scope)
	c.scope = record.scope
	if record.syntax.Sources != nil {
		return c.recordCopy(record.syntax, p.typ)
	}
	if mapType, ok := p.typ.Underlying().(*types.Map); ok {
		return c.buildMap(record.syntax, p.typ, mapType)
	}
	built := &ir.Record{Node: c.node(record.syntax.Range, p.typ)}
	if !c.setEntries(built, record.syntax.Entries, map[ir.Expr]diag.Range{}) || !c.complete(record.syntax.Range, built) {
		return invalid
	}
	return value(record.syntax.Range, built)
}

// setEntries calls [checker.setEntry] for each of entries, and reports whether there was no error.
func (c *checker) setEntries(record *ir.Record, entries []*syntax.Entry, given map[ir.Expr]diag.Range) bool {
	ok := true
	for _, entry := range entries {
		ok = c.setEntry(record, entry, given) && ok
	}
	return ok
}

// setEntry checks one `name: value` entry of a record literal, and adds it to record. given maps
// each value that is already set to the position of its name, for reporting duplicates.
func (c *checker) setEntry(record *ir.Record, entry *syntax.Entry, given map[ir.Expr]diag.Range) bool {
	name, ok := entry.Key.(*syntax.Name)
	if !ok {
		c.errorf(entry.Key.Span(), "the keys of %s are the names of its fields", c.describeType(record.Typ)).
			Hintf("write the name alone, without quotes")
		return false
	}
	object, path := c.lookupMember(record.Typ, name.Value)
	if _, isField := object.(*types.Var); !isField {
		c.noSuchMember(c.typeName(record.Typ), record.Typ, name, true)
		return false
	}
	c.noteName(name.Range, object)
	return c.setField(record, name, path, given, func(p place) operand { return c.exprFor(entry.Value, p) })
}

// setField adds to record the field called name, which the indexes in path lead to. valueFor gives
// the field's value, converted for a place. given is as for [checker.setEntry].
func (c *checker) setField(record *ir.Record, name *syntax.Name, path []int, given map[ir.Expr]diag.Range, valueFor func(place) operand) bool {
	// A promoted field is set in a nested record for the embedded struct.
	for depth, index := range path {
		field := record.Typ.Underlying().(*types.Struct).Field(index)
		if !c.canName(field) {
			c.errorf(name.Range, "%s cannot be set: it belongs to %s, which is private to package %s", name.Value, field.Name(), field.Pkg().Name())
			return false
		}
		var earlier ir.Expr
		for _, set := range record.Fields {
			if set.Field == field {
				earlier = set.Value
			}
		}
		last := depth == len(path)-1
		if at, whole := given[earlier]; whole || earlier != nil && last {
			d := c.errorf(name.Range, "%s is given twice", name.Value)
			if whole {
				d.Notef(at, "it is also given here")
			}
			return false
		}
		if last {
			x := valueFor(place{typ: field.Type(), name: name.Value})
			if x.ok() {
				given[x.Expr] = name.Range
				record.Fields = append(record.Fields, ir.FieldValue{Field: field, Value: x.Expr})
			}
			return x.ok()
		}
		if earlier == nil {
			if !c.spellable(name.Range, field.Type()) {
				return false
			}
			earlier = c.embeddedRecord(name.Range, field.Type())
			record.Fields = append(record.Fields, ir.FieldValue{Field: field, Value: earlier})
		}
		if pointer, ok := earlier.(*ir.Address); ok {
			earlier = pointer.X
		}
		record = earlier.(*ir.Record)
	}
	return false
}

func (c *checker) embeddedRecord(at diag.Range, t types.Type) ir.Expr {
	if ir.KindOf(t) == ir.KindPointer {
		return &ir.Address{Node: c.node(at, t), X: c.embeddedRecord(at, ir.Elem(t))}
	}
	return &ir.Record{Node: c.node(at, t)}
}

func (c *checker) buildMap(record *syntax.Record, t types.Type, mapType *types.Map) operand {
	built := &ir.Map{Node: c.node(record.Range, t)}
	seen := map[string]diag.Range{}
	ok := true
	for _, entry := range record.Entries {
		if name, bare := entry.Key.(*syntax.Name); bare && !c.isDefined(name.Value) && ir.KindOf(mapType.Key()) == ir.KindString {
			c.errorf(name.Range, "unknown name %s", name.Value).Hintf("the keys of a map are values, so text needs quotes: %q", name.Value)
			ok = false
			continue
		}
		key := c.hashable(c.exprFor(entry.Key, place{typ: mapType.Key(), name: "the key"}))
		element := c.exprFor(entry.Value, place{typ: mapType.Elem(), name: "the value for " + quote(entry.Key.Span())})
		if !key.ok() || !element.ok() {
			ok = false
			continue
		}
		if id, known := constantKey(key.Expr); known {
			if first, twice := seen[id]; twice {
				c.errorf(key.at, "the key %s is given twice", key).Notef(first, "it is also given here")
				ok = false
			}
			seen[id] = key.at
		}
		built.Entries = append(built.Entries, ir.Entry{Key: key.Expr, Value: element.Expr})
	}
	if !ok {
		return invalid
	}
	return value(record.Range, built)
}

// constantKey returns a string that identifies a constant map key, for finding duplicates. known is
// false if e is not a constant.
func constantKey(e ir.Expr) (id string, known bool) {
	if boxed, ok := e.(*ir.Convert); ok {
		e = boxed.X
	}
	if instant, ok := e.(*ir.Time); ok {
		return instant.Typ.String() + " " + instant.Value.UTC().String(), true
	}
	key, ok := e.(*ir.Const)
	if !ok {
		return "", false
	}
	return key.Typ.String() + " " + valueKey(key.Value), true
}

// valueKey returns a string that identifies v among the constants of its type.
func valueKey(v constant.Value) string {
	if v.Kind() == constant.String {
		return constant.StringVal(v)
	}
	return v.ExactString()
}

// hashable returns key, or reports an error if using it as a map key could make Go panic.
func (c *checker) hashable(key operand) operand {
	if !key.ok() {
		return invalid
	}
	t := key.Type()
	if boxed, ok := key.Expr.(*ir.Convert); ok && key.kind() == ir.KindInterface {
		t = boxed.X.Type()
	}
	if !alwaysHashable(t) {
		c.errorf(key.at, "%s cannot be the key of a map: it may hold a value that cannot be compared", key)
		return invalid
	}
	return key
}

func alwaysHashable(t types.Type) bool {
	return types.Comparable(t) && !ir.HoldsByValue(t, types.IsInterface)
}
