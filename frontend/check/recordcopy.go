package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/record"
)

// holdsCopy reports whether x is a record literal that starts with `...`, or is a list literal or an
// untyped let that holds one. Such a value can take its type from what is copied.
func holdsCopy(x operand) bool {
	switch e := x.Expr.(type) {
	case *recordLiteral:
		return e.syntax.Sources != nil
	case *listLiteral:
		return !e.constant && slices.ContainsFunc(e.elems, holdsCopy)
	case *untypedLet:
		return holdsCopy(e.value)
	}
	return false
}

// isCopyOrLetOfOne reports whether x is a record copy, or an untyped let whose value holds one.
func isCopyOrLetOfOne(x operand) bool { return !is[*listLiteral](x.Expr) && holdsCopy(x) }

// typeLetOfCopies gives x its default type if it is an untyped let that holds a record copy.
func (c *checker) typeLetOfCopies(x operand) operand {
	if is[*untypedLet](x.Expr) && holdsCopy(x) {
		return c.withDefaultType(x)
	}
	return x
}

// A source returns a new expression for one of the values after `...`, each time that it is called.
type source func() operand

// recordCopy checks `{...a, ...b, fee: x}` as a value of type t, or of the type of a if t is nil.
// For a struct it builds {fee: x, net: b.net, …}: each field that has no entry comes from the last
// source that has a field of that name.
func (c *checker) recordCopy(e *syntax.Record, t types.Type) operand {
	var values []operand
	for _, written := range e.Sources {
		x := c.follow(c.withDefaultType(c.expr(written)))
		if !x.ok() {
			return invalid
		}
		if x.kind() != ir.KindStruct && x.kind() != ir.KindMap && !isLoose(x) || isNumeric(x.Type()) {
			if d := c.wrongKind(x, "`...`", "a record or a map"); isList(x.kind()) {
				d.Hintf("join lists with +")
			}
			return invalid
		}
		values = append(values, x)
	}
	if t == nil {
		t = values[0].Type()
		if isLoose(values[0]) {
			t = anyMap
		}
	}
	if !c.spellable(e.Range, t) {
		return invalid
	}
	if ir.KindOf(t) == ir.KindMap {
		return c.mapCopy(e, t, values)
	}
	return c.shareSources(e.Range, values, nil, func(sources []source) operand {
		built, given := &ir.Record{Node: c.node(e.Range, t)}, map[ir.Expr]diag.Range{}
		if !c.setEntries(built, e.Entries, given) || !c.fillFields(built, copying{outer: t, sources: sources, given: given}) || !c.complete(e.Range, built) {
			return invalid
		}
		return value(e.Range, built)
	})
}

// shareSources evaluates each of values once, and calls build with a source for each, after those in done.
func (c *checker) shareSources(at diag.Range, values []operand, done []source, build func([]source) operand) operand {
	if len(values) == 0 {
		return build(done)
	}
	x := values[0]
	if x.kind() != ir.KindStruct {
		c.errorf(x.at, "a record is copied from a record, but %s is %s", x, c.describe(x)).Hintf("name each field, as in {fee: %s.fee}", grouped(x))
		return invalid
	}
	if holdsLock(x.Type()) {
		x = c.address(x)
	}
	return c.share(at, x, func(read func() operand) operand {
		return c.shareSources(at, values[1:], append(done, read), build)
	})
}

// A copying says where the fields of a record copy, or of a struct that it embeds, come from.
type copying struct {
	outer    types.Type // the type of the whole copy
	sources  []source
	embedded []source               // those of sources that are the struct of the same name in a value after `...`
	given    map[ir.Expr]diag.Range // as for [checker.setEntry]
}

// sourcesOf returns the sources that field may come from. If an outer field hides it, as Doc.ID hides
// Doc.Base.ID, a source's ID is meant for the outer one, so only a source's Base counts.
func (c *checker) sourcesOf(field *types.Var, job copying) []source {
	if visible, _ := c.lookupMember(job.outer, field.Name()); visible != nil && visible != field && job.embedded != nil {
		return job.embedded
	}
	return job.sources
}

// fillFields gives each field of built that has no value yet the value of the field with its name in
// the last source that has one. It reports whether there was no error.
func (c *checker) fillFields(built *ir.Record, job copying) bool {
	fields, own := built.Typ.Underlying().(*types.Struct), ir.RecordFields(built.Typ)
	for i := range fields.NumFields() {
		field := fields.Field(i)
		name := field.Name()
		if own != nil {
			name = own[i].Written
		}
		if name == "_" || holdsLock(field.Type()) && !field.Embedded() {
			continue
		}
		if !c.canName(field) {
			c.keepPrivateFields(built, job.sources)
			continue
		}
		sources := c.sourcesOf(field, job)
		from := c.fieldAmong(sources, name)
		set := slices.IndexFunc(built.Fields, func(f ir.FieldValue) bool { return f.Field == field })
		if set >= 0 {
			if _, whole := job.given[built.Fields[set].Value]; whole {
				continue
			}
		}
		embeds := field.Embedded() && ir.KindOf(ir.BehindPointer(field.Type())) == ir.KindStruct
		switch {
		case embeds && (set >= 0 || from == nil || holdsLock(field.Type()) || !c.oneSupplies(sources, field)):
			if !c.fillEmbedded(built, field, set, job) {
				return false
			}
		case from != nil:
			x := c.assignField(from(), place{typ: field.Type(), name: "the field " + name})
			if !x.ok() {
				return false
			}
			built.Fields = append(built.Fields, ir.FieldValue{Field: field, Value: x.Expr, Copied: true})
		}
	}
	return true
}

// oneSupplies reports whether all of the embedded struct field comes from one of sources. It is then
// copied as one value, so that a nil pointer stays nil.
func (c *checker) oneSupplies(sources []source, field *types.Var) bool {
	if len(sources) == 1 {
		return true
	}
	last := sources[len(sources)-1:]
	if whole := c.fieldAmong(last, field.Name()); whole != nil {
		return types.Identical(whole().Type(), field.Type())
	}
	inLast := func(member types.Object) bool { return c.fieldAmong(last, member.Name()) != nil }
	return !slices.ContainsFunc(membersOf(field.Type(), map[types.Type]bool{}), inLast) && c.oneSupplies(sources[:len(sources)-1], field)
}

// fillEmbedded is [checker.fillFields] for the struct that built embeds as field. set is the position of
// that field in built.Fields, or -1. A source that has such a struct too supplies the fields of that.
func (c *checker) fillEmbedded(built *ir.Record, field *types.Var, set int, job copying) bool {
	if c.embedding[field] { // a struct that embeds a pointer to itself
		return true
	}
	c.embedding[field] = true
	defer delete(c.embedding, field)
	var embedded ir.Expr
	if set >= 0 {
		embedded = built.Fields[set].Value
	} else {
		embedded = c.embeddedRecord(job.sources[0]().at, field.Type())
	}
	inner := embedded
	if pointer, ok := inner.(*ir.Address); ok {
		inner = pointer.X
	}
	within := copying{outer: job.outer, given: job.given}
	for _, read := range c.sourcesOf(field, job) {
		if whole := c.fieldAmong([]source{read}, field.Name()); whole != nil && ir.KindOf(ir.BehindPointer(whole().Type())) == ir.KindStruct {
			read, within.embedded = whole, append(within.embedded, whole)
		}
		within.sources = append(within.sources, read)
	}
	ok := c.fillFields(inner.(*ir.Record), within)
	if filled := inner.(*ir.Record); set < 0 && (filled.Fields != nil || filled.Rest != nil) {
		built.Fields = append(built.Fields, ir.FieldValue{Field: field, Value: embedded})
	}
	return ok
}

// keepPrivateFields makes built start as a copy of the last source that has its type, if there is
// one, so that it keeps the fields that are private to another package. A lock is never copied.
func (c *checker) keepPrivateFields(built *ir.Record, sources []source) {
	for _, read := range sources {
		if x := c.follow(read()); types.Identical(x.Type(), built.Typ) && !holdsLock(built.Typ) {
			built.Rest = x.Expr
		}
	}
}

// fieldAmong returns the field called name of the last of sources that has one, or nil. If no field
// has that very name, it looks as JSON input does, so that fee finds the Go field Fee.
func (c *checker) fieldAmong(sources []source, name string) source {
	for _, read := range slices.Backward(sources) {
		t := read().Type()
		object, path := c.lookupMember(t, name)
		if _, isField := object.(*types.Var); !isField {
			fields := ir.InputFields(ir.BehindPointer(t))
			i := record.FindField(fields, name)
			if i < 0 || fields[i].Name == "" {
				continue
			}
			object, path = ir.FieldAt(t, fields[i].Index), fields[i].Index
		}
		if !c.canName(object) {
			continue
		}
		return func() operand {
			owner := read()
			text := owner.Base().Text + "." + name
			owner = c.embeddedOwner(owner, path[:len(path)-1], &syntax.Name{Range: owner.at, Value: name})
			if !owner.ok() {
				return invalid
			}
			x := c.field(owner.at, owner, object.(*types.Var))
			x.Base().Text, x.label = text, text
			return x
		}
	}
	return nil
}

// assignField converts the copied field x for the place p. A missing value stays missing if p allows that.
func (c *checker) assignField(x operand, p place) operand {
	if x.kind() == ir.KindPointer && ir.KindOf(p.typ) == ir.KindPointer && !ir.SameInGo(x.Type(), p.typ) && (ir.IsPlain(ir.Elem(x.Type())) || isNumeric(ir.Elem(x.Type()))) {
		return c.assignMissing(x, p)
	}
	return c.assign(x, p)
}

// mapCopy checks e, whose sources have the given values, as a map of type t. The map has the
// entries of each source, or its fields if it is a record, and then those that e lists.
func (c *checker) mapCopy(e *syntax.Record, t types.Type, values []operand) operand {
	mapType := t.Underlying().(*types.Map)
	changes := c.buildMap(e, t, mapType)
	merged := invalid
	for i, x := range append(values, changes) {
		if x.kind() == ir.KindStruct && ir.KindOf(mapType.Key()) == ir.KindString {
			x = c.fieldsAsMap(x, t, mapType)
		}
		x = c.to(c.assign(x, place{typ: t, name: "what is copied"}), t)
		if !x.ok() {
			return invalid
		} else if i == 0 {
			merged = x
		} else {
			merged = value(e.Range, &ir.Builtin{Node: c.node(e.Range, t), Func: ir.FuncMerge, Form: &ir.FuncMerge.Entry().Forms[0], Args: []ir.Expr{merged.Expr, x.Expr}})
		}
	}
	return merged
}

// fieldsAsMap returns a map of type t with an entry for each field of the struct x, under the field's key in JSON.
func (c *checker) fieldsAsMap(x operand, t types.Type, mapType *types.Map) operand {
	return c.shareSources(x.at, []operand{x}, nil, func(sources []source) operand {
		built := &ir.Map{Node: c.node(x.at, t)}
		for _, field := range ir.InputFields(x.Type()) {
			from := c.fieldAmong(sources, field.Name)
			if field.Key == "" || field.Private || from == nil {
				continue
			}
			key, entry, p := c.assign(c.stringConstant(x.at, field.Key), place{typ: mapType.Key(), name: "the key"}), from(), place{typ: mapType.Elem(), name: "each value of the map"}
			if entry.ok() && canBeMissing(entry.Type()) && canBeNil(p.typ) {
				entry = c.assignMissing(entry, p)
			} else {
				entry = c.assign(entry, p)
			}
			if !key.ok() || !entry.ok() {
				return invalid
			}
			built.Entries = append(built.Entries, ir.Entry{Key: key.Expr, Value: entry.Expr})
		}
		return value(x.at, built)
	})
}
