package check

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// maxIndirections stops [checker.follow] on a type such as `type P *P`.
const maxIndirections = 16

// follow dereferences x through any number of pointers and sql.Null… types, with a check for nil at
// each step.
func (c *checker) follow(x operand) operand {
	for range maxIndirections {
		switch {
		case x.kind() == ir.KindPointer:
			x = c.deref(x)
		case x.ok() && isNull(x.Type()):
			x = c.valid(x)
		default:
			return x
		}
	}
	c.errorf(x.at, "%s is a pointer that leads to no value", x)
	return invalid
}

func isFollowed(x operand) bool {
	_, ok := x.Expr.(*ir.Deref)
	return ok
}

func (c *checker) deref(x operand) operand {
	return value(x.at, &ir.Deref{Node: c.node(x.at, ir.Elem(x.Type())), X: c.nonNil(x).Expr})
}

func (c *checker) nonNil(x operand) operand {
	switch x.Expr.(type) {
	case *ir.NonNil, *ir.Address:
		return x
	}
	return value(x.at, &ir.NonNil{Node: *x.Base(), X: x.Expr})
}

func (c *checker) selector(e *syntax.Selector) operand {
	if pkg := c.packageNamed(e.X); pkg != nil {
		object := c.packageMember(pkg, e.Name)
		if object == nil {
			return invalid
		}
		return c.goObject(e.Range, object)
	}
	if groups := c.captureNamed(e.X); groups != nil {
		return c.namedGroup(e.Range, groups, e.Name)
	}
	if name, ok := e.X.(*syntax.Name); ok {
		if vars := c.localNamed(name.Value); vars != nil && vars.started != nil {
			return c.observeVariable(e, vars.started)
		}
	}
	x := c.member(e)
	if _, isMethod := x.Expr.(*ir.Method); isMethod {
		c.errorf(e.Name.Range, "%s is a method, not a field", e.Name.Value).Hintf("to call it, write %s(…)", x)
		return invalid
	}
	return x
}

// member checks the selection of a field or method.
func (c *checker) member(e *syntax.Selector) operand {
	var x operand
	if d := c.regexNamed(e.X); d != nil {
		x = c.regexValue(e.X.Span(), d)
	} else {
		x = c.withDefaultType(c.expr(e.X))
	}
	if !x.ok() {
		return invalid
	}
	if x.unit != nil && !c.hasMember(x.Type(), e.Name.Value) {
		x = c.goValue(x)
		if !x.ok() {
			return invalid
		}
	}
	// Go dereferences one pointer by itself to select a member. Further pointers, and a pointer to
	// an interface, must be followed explicitly.
	if canBeMissing(x.Type()) && !c.hasMember(x.Type(), e.Name.Value) {
		x = c.follow(x)
		if !x.ok() {
			return invalid
		}
		if deref, ok := x.Expr.(*ir.Deref); ok && c.hasMember(deref.X.Type(), e.Name.Value) {
			x.Expr = deref.X.(*ir.NonNil).X
		}
	}
	entry, isEntry := c.entry(e, x)
	if isEntry {
		return entry
	}
	x = c.receiver(x, e.Name)
	if !x.ok() {
		return invalid
	}
	object, path := c.lookupMember(x.Type(), e.Name.Value)
	if object == nil || !c.visible(object) {
		c.noSuchMember(x.String(), x.Type(), e.Name, false)
		return invalid
	}
	c.noteName(e.Name.Range, object)
	if !isKnown(object.Type()) {
		return c.unknownType(e.Range)
	}
	x = c.embeddedOwner(x, path[:len(path)-1], e.Name)
	if !x.ok() {
		return invalid
	}
	if method, ok := object.(*types.Func); ok {
		return c.method(e.Range, x, method)
	}
	return c.field(e.Range, x, object.(*types.Var))
}

func (c *checker) hasMember(t types.Type, name string) bool {
	object, _ := c.lookupMember(t, name)
	return object != nil
}

func (c *checker) field(at diag.Range, x operand, field *types.Var) operand {
	if x.kind() == ir.KindPointer {
		x = c.nonNil(x)
	}
	read := &ir.Field{Node: c.node(at, field.Type()), X: x.Expr, Field: field}
	if known := writtenValue(read); ir.IsConstant(known) && types.Identical(known.Type(), field.Type()) {
		return c.reuse(at, value(at, known))
	}
	return value(at, read)
}

// embeddedOwner selects the embedded fields of x that lead to a promoted member, up to the last one
// that can be nil. Each of them thereby gets its check for nil. path holds the indexes of the
// embedded fields.
func (c *checker) embeddedOwner(x operand, path []int, member *syntax.Name) operand {
	fields := make([]*types.Var, len(path))
	last, t := -1, x.Type()
	for i, index := range path {
		fields[i] = ir.BehindPointer(t).Underlying().(*types.Struct).Field(index)
		t = fields[i].Type()
		if ir.KindOf(t) == ir.KindPointer || ir.KindOf(t) == ir.KindInterface {
			last = i
		}
	}
	text := x.Base().Text
	for i, field := range fields[:last+1] {
		if !c.canName(field) && ir.KindOf(field.Type()) == ir.KindStruct {
			continue // skip a private embedded struct, since Go promotes the next field through it
		}
		if found, _, _ := types.LookupFieldOrMethod(x.Type(), true, c.pkg, field.Name()); found != fields[i] {
			c.errorf(member.Range, "%s is reached through %s, which is private to package %s, so rules cannot check that it is not nil", member.Value, field.Name(), field.Pkg().Name()).
				Hintf("read it in a Go function, and call that")
			return invalid
		}
		x = c.field(x.at, x, field)
		text += "." + field.Name()
		x.Base().Text = text
	}
	return x
}

// noSuchMember reports that subject, of type t, has no field of this name, nor a method unless
// onlyFields is set.
func (c *checker) noSuchMember(subject string, t types.Type, name *syntax.Name, onlyFields bool) {
	c.offerMembers(name, t, onlyFields)
	object, path := c.lookupMember(t, name.Value)
	members := membersOf(t, map[types.Type]bool{})
	private := slices.IndexFunc(members, func(member types.Object) bool { return member.Name() == name.Value && !c.canName(member) })
	switch {
	case object == nil && path != nil:
		c.errorf(name.Range, "%s has more than one %s, in the structs that it embeds", subject, name.Value).
			Hintf("name the embedded struct first")
		return
	case object != nil && !c.visible(object):
		c.onlyInTests(name)
		return
	}
	sought := "field or method"
	if onlyFields {
		sought = "field"
	}
	d := c.errorf(name.Range, "%s has no %s %s", subject, sought, name.Value)
	if private >= 0 {
		d.Message = name.Value + " is private to package " + members[private].Pkg().Name()
	}
	var names []string
	for _, member := range members {
		if _, isField := member.(*types.Var); c.canName(member) && (isField || !onlyFields) {
			names = append(names, member.Name())
		}
	}
	if fields := recordFields(t); fields != nil {
		names = nil
		for _, field := range fields {
			names = append(names, field.Written)
		}
	}
	switch k := ir.KindOf(t); {
	case k == ir.KindMap:
		d.Hintf("for an entry of a map, write %s[key]", subject)
	case isList(k) && ir.KindOf(ir.Elem(t)) != ir.KindOther && c.hasMember(ir.Elem(t), name.Value):
		d.Hintf("it is a list; go through it, as in any(x.%s … for x in %s)", name.Value, subject)
	case isList(k) && listHint(name.Value, subject) != "":
		d.Hintf("%s", listHint(name.Value, subject))
	case (isList(k) || k == ir.KindString) && diag.Nearest(name.Value+"_", []string{"len", "length", "size", "count"}) != "":
		d.Hintf("write len(%s)", subject)
	case k == ir.KindString && name.Value == "slice":
		d.Hintf(partHint)
	case k == ir.KindString && foreignWords[strings.ToLower(name.Value)] != "":
		d.Hintf("%s", foreignWords[strings.ToLower(name.Value)])
	}
	c.suggest(d, name.Value, func() []string { return names })
}

// membersOf lists the fields and methods of t, including those of its embedded types.
func membersOf(t types.Type, seen map[types.Type]bool) (members []types.Object) {
	t = ir.BehindPointer(t)
	if seen[t] {
		return nil
	}
	seen[t] = true
	if named, ok := types.Unalias(t).(*types.Named); ok {
		for method := range named.Methods() {
			members = append(members, method)
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for method := range u.Methods() {
			members = append(members, method)
		}
	case *types.Struct:
		for field := range u.Fields() {
			members = append(members, field)
			if field.Embedded() {
				members = append(members, membersOf(field.Type(), seen)...)
			}
		}
	}
	return members
}

func (c *checker) index(e *syntax.Index) operand {
	if span := asRange(e.Index); span != nil {
		return c.slice(e, span)
	}
	if groups := c.captureNamed(e.X); groups != nil {
		return c.indexedGroup(e, groups)
	}
	x, i := c.follow(c.exactList(c.expr(e.X))), c.expr(e.Index)
	if !x.ok() || !i.ok() {
		return invalid
	}
	if isLoose(x) {
		i = c.follow(i)
		if isLoose(i) {
			return c.looseIndex(e.Range, x, i)
		}
		if i.kind().IsNumber() {
			x = c.coerce(x, ir.KindSlice)
		}
		x = c.coerce(x, ir.KindMap)
	}
	switch x.kind() {
	case ir.KindSlice, ir.KindArray:
		return c.element(e.Range, x, c.coerce(c.follow(i), ir.KindSigned))
	case ir.KindMap:
		i = c.mapKey(i, x)
		if i.ok() {
			return value(e.Range, &ir.Lookup{Node: c.node(e.Range, ir.Elem(x.Type())), Map: x.Expr, Key: i.Expr, ByInstant: c.findsByInstant(i, x)})
		}
	case ir.KindString:
		c.errorf(e.Range, "text cannot be indexed, because a character may take several bytes").
			Hintf("for one character as text, write %s[%[2]s..%[2]s]; or use startsWith, endsWith or matches", x, i)
	default:
		c.wrongKind(x, "`[…]`", "a list or a map")
	}
	return invalid
}

func (c *checker) element(at diag.Range, list, i operand) operand {
	if i.ok() && !i.kind().IsInteger() {
		d := c.wrongKind(i, "a position in a list", "a whole number")
		if i.kind().IsNumber() {
			hintAtRounding(d, i)
		}
		return invalid
	}
	if v := i.constant(); v != nil {
		array, _ := list.Type().Underlying().(*types.Array)
		switch position, exact := constant.Int64Val(v); {
		case constant.Sign(v) < 0:
			c.errorf(i.at, "positions in a list count from 0, so %s is out of range", i).Hintf("the last value is last(%s)", list)
			return invalid
		case array != nil && (!exact || position >= array.Len()):
			c.errorf(i.at, "%s is out of range: %s has %d values, counted from 0", i, list, array.Len())
			return invalid
		}
		i = c.to(i, ir.Int)
	}
	if !i.ok() {
		return invalid
	}
	return value(at, &ir.Index{Node: c.node(at, ir.Elem(list.Type())), X: list.Expr, Index: i.Expr})
}

func (c *checker) coalesce(e *syntax.Binary) operand {
	x, fallback := c.withDefaultType(c.expr(e.X)), c.expr(e.Y)
	if !x.ok() || !fallback.ok() {
		return invalid
	}
	if canBeMissing(x.Type()) || x.kind() == ir.KindInterface || x.kind() == ir.KindFunc {
		x = c.nonNil(x)
	}
	sides, ok := c.unify([]operand{x, fallback}, "the two sides of `??`")
	if !ok {
		return invalid
	}
	if !allowMissing(sides[0].Expr) {
		d := c.errorf(e.OpRange, "%s is never missing, so `??` has nothing to do", x).
			Hintf("`??` stands in for a nil pointer, an absent map key or a position out of range; remove it")
		root := x.Expr
		for field, ok := root.(*ir.Field); ok; field, ok = root.(*ir.Field) {
			root = field.X
		}
		switch root := root.(type) {
		case *ir.LetRef:
			d.Hintf("put `??` in the let that defines %s", root.Let.Name)
		case *ir.Fold:
			d.Hintf("for an empty list, write len(list) > 0 ? %s : %s", x, fallback)
		case *ir.Builtin, *ir.Call, *ir.CallRule:
			d.Hintf("if an argument can be missing, put `??` right after that")
		case *ir.Group:
			d.Hintf(`a group that took no part in the match is ""; compare it with that`)
		}
		return invalid
	}
	return value(e.Range, &ir.Coalesce{Node: c.node(e.Range, sides[0].Type()), X: sides[0].Expr, Fallback: sides[1].Expr}).in(sides[0].unit)
}

// allowMissing prepares a path e, such as o.Items[0].Name, for `??` or `== nil`. It marks each nil
// check, index and map lookup on the path as Optional, so that it yields a missing value instead of
// failing. It reports whether there was such a step. It does not mark anything inside an argument
// or an index.
func allowMissing(e ir.Expr) (found bool) {
	for {
		switch step := e.(type) {
		case *ir.NonNil:
			step.Optional, found, e = true, true, step.X
		case *ir.Index:
			step.Optional, found, e = true, true, step.X
		case *ir.Lookup:
			missIfTooLarge(step.Key)
			step.Optional, found, e = true, true, step.Map
		case *ir.Deref:
			e = step.X
		case *ir.Address:
			e = step.X
		case *ir.Convert:
			e = step.X
		case *ir.Builtin:
			// only a conversion that the checker added is part of the path
			if step.Func != ir.FuncDecimal && step.Func != ir.FuncLastPart && !step.Func.IsLoose() || step.Text != step.Args[0].Base().Text {
				return found
			}
			e = step.Args[0]
		case *ir.Field:
			e = step.X
		case *ir.Call:
			e = step.Func
		case *ir.Method:
			e = step.Recv
		case *ir.Bind:
			if step.Var.Name != containerName {
				return found
			}
			found, e = allowMissing(step.Body.(*ir.Bind).Body) || found, step.Value
		case *ir.Coalesce:
			e = step.Fallback
		case *ir.Cond:
			found, e = allowMissing(step.Then) || found, step.Else
		default:
			return found
		}
	}
}
