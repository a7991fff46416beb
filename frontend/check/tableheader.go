package check

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/frontend/table"
	"github.com/rulegen/rulegen/ir"
)

// A column is a table's column of tests or of results, with its type.
type column struct {
	*table.Column
	typ  types.Type // without pointers; nil for `when`
	path []key      // for `then a.b`, the keys a and b; nil for `then` alone
}

// A key names a field, or an entry of a map.
type key struct {
	name  string
	ofMap bool
}

// header checks the header row and works out the type of each column. It reports whether there was no error.
func (t *tableChecker) header() bool {
	before := len(t.diagnostics)
	for _, written := range t.Columns {
		at := written.Place(t.Sheet.Header, written.Header)
		switch col := (&column{Column: written}); written.Role {
		case table.Test:
			t.testColumn(col, at)
			t.tests = append(t.tests, col)
		case table.When:
			col.Holds = table.Bool
			t.tests = append(t.tests, col)
		case table.Result:
			t.resultColumn(col, at)
		case table.Label:
			if t.label != nil {
				t.errorf(at, "a table has one column of labels")
			}
			t.label = written
		}
	}
	if !t.diagnostics[before:].HasErrors() && t.results[0].path != nil {
		t.requireFields(t.result, nil)
	}
	return !t.diagnostics[before:].HasErrors()
}

func (t *tableChecker) testColumn(col *column, at diag.Range) {
	before := len(t.diagnostics)
	var e syntax.Expr
	source, err := col.Expression()
	if err != nil {
		t.errorf(at, "%v", err)
	} else {
		e = t.parse(col.Place(t.Sheet.Header, t.respell(source)))
	}
	if e != nil {
		col.Subject = e.Span().Text()
		switch e.(type) {
		case *syntax.Binary, *syntax.Unary, *syntax.Conditional:
			col.Subject = "(" + col.Subject + ")"
		}
		x := t.withDefaultType(t.expr(e))
		if x.ok() {
			t.setType(col, x.Type())
			col.Optional = t.isNil(at, x).ok() // also if a record on the path to the value may be missing
			return
		}
	}
	if len(t.diagnostics) == before { // the header names a declaration that has an error of its own
		t.errorf(at, "this column cannot be checked, because of another error")
	} else if d := t.diagnostics[before]; d.Hint == "" && t.IsGrid {
		d.Hintf(`the corner of a grid names two facts as the rule set does, as in: o.grams \ o.zone`)
	} else if d.Hint == "" {
		d.Hintf(`a header is a value to test, "when", "then", "then" and a field, "label", or "note" for remarks`)
	}
}

// respell corrects the letter case of a header that is a path such as Order.net to that of the
// declared variable and fields, since spreadsheets capitalize what is typed. It leaves any other
// header as it is.
func (t *tableChecker) respell(header string) string {
	names := strings.Split(header, ".")
	var locals []string
	for s := t.scope; s != nil; s = s.outer {
		locals = slices.AppendSeq(locals, maps.Keys(s.names))
	}
	names[0] = onlyLike(names[0], locals) // Order.Net is of the parameter order, even if that is an Order
	var typ types.Type
	if l := t.localNamed(names[0]); l != nil {
		typ = l.typ
	}
	for i := 1; i < len(names) && typ != nil; i++ {
		names[i], typ = t.fieldLike(typ, names[i])
	}
	return strings.Join(names, ".")
}

// onlyLike returns the element of names that equals name when letter case is ignored. If there is
// none, or more than one, it returns name.
func onlyLike(name string, names []string) string {
	like := slices.Compact(slices.DeleteFunc(names, func(other string) bool { return !strings.EqualFold(name, other) }))
	if len(like) != 1 {
		return name
	}
	return like[0]
}

// fieldLike finds the field of owner that is called name, ignoring letter case, and returns its
// declared name and its type. If there is no such field, the type is nil.
func (t *tableChecker) fieldLike(owner types.Type, name string) (string, types.Type) {
	if !t.hasMember(owner, name) {
		var names []string
		for _, field := range recordFields(owner) {
			names = append(names, field.Written)
		}
		for _, member := range membersOf(owner, map[types.Type]bool{}) {
			if t.canName(member) && t.hasMember(owner, member.Name()) {
				names = append(names, member.Name())
			}
		}
		name = onlyLike(name, names)
	}
	if field, ok := t.memberNamed(owner, name).(*types.Var); ok {
		return name, field.Type()
	}
	return name, nil
}

func (t *tableChecker) memberNamed(owner types.Type, name string) types.Object {
	object, _ := t.lookupMember(owner, name)
	return object
}

func (t *tableChecker) resultColumn(col *column, at diag.Range) {
	typ := t.result
	for name := range strings.SplitSeq(col.Field, ".") {
		if col.Field == "" {
			break
		}
		owner := pointee(typ)
		switch entries, _ := owner.Underlying().(*types.Map); {
		case entries != nil && ir.KindOf(entries.Key()) == ir.KindString:
			col.path, typ = append(col.path, key{name, true}), entries.Elem()
			continue
		case ir.KindOf(owner) != ir.KindStruct || isNumeric(owner):
			t.errorf(at, "the result is %s, which has no field %s", t.describeType(owner), name).Hintf(`write "then" alone`)
			return
		}
		name, typ = t.fieldLike(owner, name)
		if typ == nil {
			t.noSuchMember(t.typeName(owner), owner, &syntax.Name{Range: at, Value: name}, true)
			return
		}
		t.noteName(at.Source.Cell.Source(t.Name, name), t.memberNamed(owner, name))
		col.path = append(col.path, key{name: name})
	}
	for _, other := range t.results {
		if shared := min(len(col.path), len(other.path)); slices.Equal(col.path[:shared], other.path[:shared]) {
			t.errorf(at, "this column gives the same result as the one under %q", other.Header).Hintf("delete one of them")
			return
		}
	}
	t.setType(col, typ)
	t.results = append(t.results, col)
}

// requireFields reports an error for each required field of record that has no `then` column.
// path leads from the result to record.
func (t *tableChecker) requireFields(record types.Type, path []key) {
	for _, field := range recordFields(record) {
		inner := append(slices.Clip(path), key{name: field.Written})
		i := slices.IndexFunc(t.results, func(col *column) bool {
			return len(col.path) >= len(inner) && slices.Equal(col.path[:len(inner)], inner)
		})
		switch {
		case i >= 0 && len(t.results[i].path) > len(inner):
			t.requireFields(field.Type(), inner)
		case i < 0 && field.Required():
			var names []string
			for _, k := range inner {
				names = append(names, k.name)
			}
			t.errorf(t.Place(t.Sheet.Header, ""), "no column gives the result's %s", field.Written).
				Hintf(`add one with the header "then %s"`, strings.Join(names, "."))
		}
	}
}

func pointee(t types.Type) types.Type {
	for i := 0; i < maxIndirections && ir.KindOf(t) == ir.KindPointer; i++ {
		t = ir.Elem(t)
	}
	return t
}

// setType records the type of a column, and fills in the fields that decide how its cells are translated.
func (t *tableChecker) setType(col *column, typ types.Type) {
	col.Defined = func(name string) bool { return t.meaningOf(name) != nil }
	col.Optional, col.typ = canBeNil(typ), pointee(typ)
	if value := ir.NullValue(col.typ); value != nil {
		col.Optional, col.typ = true, value.Type()
	}
	switch kind := ir.KindOf(col.typ); {
	case kind.IsInteger():
		col.Holds = table.Whole
	case isNumeric(col.typ):
		col.Holds = table.Number
	case kind == ir.KindString:
		col.Holds = table.Text
	case kind == ir.KindBool:
		col.Holds = table.Bool
	case isList(kind):
		col.Holds = table.List
	case kind == ir.KindInterface && col.typ.Underlying().(*types.Interface).Empty():
		col.Holds = table.Loose
	}
	if namedScalar(col.typ) != nil {
		t.nameConstants(col)
	}
}

// nameConstants lets cells name the constants of their column's type without a package, as in Sunday
// for time.Sunday. A constant that is not in scope under its own name gets a local alias.
func (t *tableChecker) nameConstants(col *column) {
	owner := types.Unalias(col.typ).(*types.Named).Obj()
	col.Constants = map[string]string{}
	for _, name := range owner.Pkg().Scope().Names() {
		object, ok := owner.Pkg().Scope().Lookup(name).(*types.Const)
		if !ok || !types.Identical(object.Type(), col.typ) || !ir.CanName(t.pkg, object) || !t.visible(object) {
			continue
		}
		spelled := name
		if t.lookup(name) != meaning(object) {
			spelled = owner.Pkg().Name() + "_" + name
			if t.scope.names == nil {
				t.scope.names = map[string]*local{}
			}
			t.scope.names[spelled] = &local{name: spelled, read: func(at diag.Range) operand { return t.goObject(at, object) }}
		}
		col.Constants[name], col.Constants[owner.Pkg().Name()+"."+name] = spelled, spelled
	}
}
