package check

import (
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// ownType checks a `type` declaration. The loader has already declared the Go type, in the stub of
// the package's output.
func (c *checker) ownType(d *declaration, decl *syntax.TypeDecl) *ir.OwnType {
	own := &ir.OwnType{Header: c.header(d.name(), decl.Doc, decl.Range), FieldDocs: map[string][]string{}}
	if stub := c.pkg.Scope().Lookup(d.name()); stub != nil {
		own.Type, _ = stub.Type().(*types.Named)
	}
	if len(decl.Fields)+len(decl.Values) == 0 {
		c.errorf(d.at(), "%s needs at least one field or value", d.name())
	}
	values := map[string]diag.Range{}
	for _, value := range decl.Values {
		if first, twice := values[value.Value]; twice {
			c.errorf(value.Range, "%s is given twice", quote(value.Range)).Notef(first, "it is also given here")
		}
		values[value.Value] = value.Range
	}
	fields := map[string]*syntax.Name{}
	for _, field := range decl.Fields {
		if c.holdsInPlace(field.Type, decl, map[*syntax.TypeDecl]bool{}) {
			c.errorf(field.Type.Span(), "%s would hold itself without end", d.name()).Hintf("write *%[1]s for one that may be missing, or []%[1]s for a list", quote(field.Type.Span()))
		} else if part := lostByValue(c.typ(field.Type), false); part != nil {
			c.errorf(field.Type.Span(), "encoding/json would lose the content of a %s that is held by value", c.typeName(part)).
				Hintf("write *%s, or decimal if it is a number", c.typeName(part))
		}
		for _, name := range field.Names {
			inGo := ir.Exported(name.Value)
			switch other := fields[inGo]; {
			case other != nil:
				c.errorf(name.Range, "the field %s is declared twice", inGo).Notef(other.Range, "it is also declared here")
			case name.Value == "_" || inGo == "UnmarshalJSON":
				c.errorf(name.Range, "a field cannot be named %s", name.Value)
			}
			fields[inGo], own.FieldDocs[name.Value] = name, c.header("", field.Doc, name.Range).Doc
		}
	}
	if own.Type != nil {
		own.Constants = slices.DeleteFunc(ir.NamedConstants(c.pkg, own.Type), func(object *types.Const) bool { return !c.jsonCanName(object) })
	}
	return own
}

// lostByValue returns the part of the type t whose MarshalJSON or MarshalText method encoding/json could
// not call, or nil. A method with a pointer receiver needs a value that has an address. A field of a record
// that is passed by value has none, nor has the value of a map, so a big.Int there is written as {}.
func lostByValue(t types.Type, hasAddress bool) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return lostByValue(t.Elem(), true)
	case *types.Slice:
		return lostByValue(t.Elem(), true)
	case *types.Array:
		return lostByValue(t.Elem(), hasAddress)
	case *types.Map:
		return lostByValue(t.Elem(), false)
	case *types.Named:
		for _, method := range []string{"MarshalJSON", "MarshalText"} {
			if hasAddress || types.NewMethodSet(t).Lookup(nil, method) != nil {
				return nil
			} else if ir.HasMethod(t, method) {
				return t
			}
		}
	}
	return nil
}

// jsonCanName reports whether JSON input for a record type declared in the rules may give the Go
// constant object by its name instead of its value. A string constant never qualifies, since text
// is always the value itself.
func (c *checker) jsonCanName(object *types.Const) bool {
	return ir.KindOf(object.Type()) != ir.KindString && c.isPortable(object)
}

// isPortable implements [ir.Program.IsPortable]. A constant of a package that the loader has not
// searched for differences between builds does not count.
func (c *checker) isPortable(object *types.Const) bool {
	searched := object.Pkg() == c.pkg || object.Pkg() == c.timePackage || c.loaded.Imports[object.Pkg().Path()] != nil
	return searched && !c.loaded.InTestFile(object) && c.loaded.WhyVaries(object) == ""
}

// holdsInPlace reports whether a value of type t contains the record outer directly, and not behind
// a pointer, slice or map. A record that contained itself in this way would have no finite size.
func (c *checker) holdsInPlace(t syntax.Type, outer *syntax.TypeDecl, seen map[*syntax.TypeDecl]bool) bool {
	if array, ok := t.(*syntax.ArrayType); ok {
		return c.holdsInPlace(array.Elem, outer, seen)
	}
	named, ok := t.(*syntax.NamedType)
	if !ok || named.Package != nil || c.declared[named.Name.Value] == nil {
		return false
	}
	record, ok := c.declared[named.Name.Value].syntax.(*syntax.TypeDecl)
	if !ok || seen[record] {
		return false
	}
	seen[record] = true
	return record == outer || slices.ContainsFunc(record.Fields, func(f *syntax.RecordField) bool { return c.holdsInPlace(f.Type, outer, seen) })
}

// recordFields returns the fields of t if it is a record type declared in the rules, or a pointer
// to one. Otherwise it returns nil.
func recordFields(t types.Type) []ir.RecordField {
	return ir.RecordFields(ir.BehindPointer(t))
}

// lookupMember finds a field or method of t, and returns it with its index path, as go/types does.
// The fields of an own record are found only by their names in the rules, not by their Go names.
func (c *checker) lookupMember(t types.Type, name string) (types.Object, []int) {
	fields := recordFields(t)
	if i := slices.IndexFunc(fields, func(f ir.RecordField) bool { return f.Written == name }); i >= 0 {
		return fields[i].Var, []int{i}
	}
	object, path, _ := types.LookupFieldOrMethod(t, true, c.pkg, name)
	if _, isField := object.(*types.Var); isField && fields != nil {
		return nil, nil
	}
	return object, path
}

// complete reports whether a record literal has a value for each required field. If not, it also
// reports an error that lists them.
func (c *checker) complete(at diag.Range, record *ir.Record) bool {
	var lacking []string
	for _, field := range ir.RecordFields(record.Typ) {
		if field.Required() && !slices.ContainsFunc(record.Fields, func(given ir.FieldValue) bool { return given.Field == field.Var }) {
			lacking = append(lacking, field.Written)
		}
	}
	if lacking != nil {
		c.errorf(at, "this %s needs a value for %s", c.typeName(record.Typ), strings.Join(lacking, ", ")).
			Hintf("only a list, or a field with * before its type, may be left out")
	}
	return lacking == nil
}

// knownTexts lists the values of a named string type for which there are constants.
type knownTexts struct {
	values []string
	has    map[string]bool
	closed bool // the type is a `type … in […]`, so it has no other values
}

func (c *checker) textsOf(t types.Type) *knownTexts {
	if c.texts[t] == nil {
		constants := ir.EnumValues(t)
		known := &knownTexts{has: map[string]bool{}, closed: constants != nil}
		if !known.closed {
			constants = ir.TextConstants(t)
		}
		for _, object := range constants {
			if value := constant.StringVal(object.Val()); !known.has[value] {
				known.has[value], known.values = true, append(known.values, value)
			}
		}
		c.texts[t] = known
	}
	return c.texts[t]
}

// canBe checks that x, if it is constant text, is one of the values of the named string type t. t
// may be nil. If t is a `type … in […]`, other text is an error and the result is false. If t is a
// Go type, other text is only a warning.
func (c *checker) canBe(x operand, t types.Type) bool {
	literal, ok := x.Expr.(*ir.Const)
	if !ok || x.kind() != ir.KindString || ir.KindOf(t) != ir.KindString {
		return true
	}
	known, text := c.textsOf(t), constant.StringVal(literal.Value)
	var d *diag.Diagnostic
	switch {
	case known.has[text]:
		return true
	case known.closed:
		d = c.errorf(x.at, "%s is not a value of %s", x, c.typeName(t))
	case known.values == nil || text == "" || literal.Object != nil:
		return true
	default:
		d = c.diagnostics.Warnf(x.at, "%s is none of the constants of %s", x, c.typeName(t))
	}
	c.suggestions++
	if c.suggestions <= maxSuggestions {
		d.Hintf("its values are %s", listTexts(known.values))
		if near := diag.Nearest(text, known.values); near != "" {
			d.Hintf("did you mean %q?", near).Replace(strconv.Quote(near))
		}
	}
	return !known.closed
}

func listTexts(values []string) string {
	const shown = 12
	var quoted []string
	for _, value := range values[:min(len(values), shown)] {
		quoted = append(quoted, strconv.Quote(value))
	}
	if len(values) > shown {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

// surelyIn reports whether x needs no run-time check to become a t. It needs one only if t is a
// `type … in […]`, and x is text that is neither of type t nor a constant among t's values.
func (c *checker) surelyIn(x operand, t types.Type) bool {
	if x.kind() != ir.KindString || !c.textsOf(t).closed || types.Identical(x.Type(), t) {
		return true
	}
	return x.constant() != nil && c.textsOf(t).has[constant.StringVal(x.constant())]
}

// outcomes returns the expressions that may supply the value of e: both branches of `c ? a : b`,
// the fallback of `a ?? b`, or else e itself.
func outcomes(e ir.Expr) []ir.Expr {
	switch e := e.(type) {
	case *ir.Cond:
		return append(outcomes(e.Then), outcomes(e.Else)...)
	case *ir.Coalesce:
		return outcomes(e.Fallback)
	}
	return []ir.Expr{e}
}

// rangeIn returns the source range of e. whole is any range in the same source, such as that of an
// expression around e.
func rangeIn(whole diag.Range, e ir.Expr) diag.Range {
	if whole.Source.Cell != nil { // a position in a sheet has no offsets
		return whole
	}
	whole.Start, whole.End = e.Base().Pos.Start, e.Base().Pos.End
	return whole
}

// admit makes sure that the text x is one of the values of t, if t is a `type … in […]`. Constant
// text is checked now. Other text is wrapped in a check that runs with the rule.
func (c *checker) admit(x operand, t types.Type) operand {
	switch {
	case c.surelyIn(x, t):
		return x
	case slices.ContainsFunc(outcomes(x.Expr), func(e ir.Expr) bool { return !c.canBe(value(rangeIn(x.at, e), e), t) }):
		return invalid
	}
	values := &ir.List{Node: c.node(x.at, types.NewSlice(ir.String)), Name: types.Unalias(t).(*types.Named).Obj().Name() + "Values"}
	for _, text := range c.textsOf(t).values {
		values.Elems = append(values.Elems, c.stringConstant(x.at, text).Expr)
	}
	return c.builtin(x.at, ir.FuncOneOf, x, c.stringConstant(x.at, c.typeName(t)), value(x.at, values))
}

func isRecordValue(x operand) bool {
	switch x.Expr.(type) {
	case *recordLiteral, *untypedLet:
		return true
	}
	return x.kind() == ir.KindStruct
}

// compareWhole checks `x == y` for two structs, lists or maps, which already have the same type.
func (c *checker) compareWhole(at diag.Range, x, y operand) operand {
	scan := c.scanForEquality(x.Type())
	if part := scan.incomparable; part != nil {
		d := c.errorf(at, "%s is %s, which cannot be compared as a whole", x, c.describe(x)).Hintf("compare the parts that matter, one by one")
		if part != x.Type() {
			d.Message += ", because of the " + c.typeName(part) + " in it"
		} else if membersOf(part, map[types.Type]bool{}) != nil {
			d.Hintf("its fields are private to its package; compare what its methods give")
		}
		return invalid
	}
	if scan.hasLoose {
		return c.equalLooseParts(at, x, y, scan.own)
	}
	return value(at, &ir.Equal{Node: c.node(at, ir.Bool), X: x.Expr, Y: y.Expr, Own: scan.own})
}
