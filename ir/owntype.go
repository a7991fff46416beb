package ir

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/runtime/record"
)

// OwnType is a `type` declared in rules: a record, or an enumeration of texts. Its fields and
// values are read from the Go type, through [RecordFields] and [EnumValues], so rules in another
// package see the same type.
type OwnType struct {
	Header
	Type      *types.Named
	FieldDocs map[string][]string // the doc comment of each field, by its name in the rules
	// Constants are the Go constants that JSON may name in place of a number, anywhere inside a record.
	Constants []*types.Const
}

func (t *OwnType) String() string {
	var parts []string
	for _, value := range EnumValues(t.Type) {
		parts = append(parts, value.Val().ExactString())
	}
	if parts != nil {
		return "type " + t.Name + " in [" + strings.Join(parts, ", ") + "]\n"
	}
	var p printer
	p.nest(func() {
		for _, field := range RecordFields(t.Type) {
			p.line(field.Written, " ", field.Type())
			if field.EndsOpen {
				p.line("...")
			}
		}
	}, "type ", t.Name, " ")
	return p.String()
}

// A RecordField is a field of a struct type that a `type` in a .rules file declares.
type RecordField struct {
	*types.Var
	Written  string // the name in rules and in JSON
	EndsOpen bool   // the field is the last one, and `...` follows it
}

// Required reports whether a literal or JSON must give f a value, which is so unless f can be nil.
func (f RecordField) Required() bool {
	return !types.AssignableTo(types.Typ[types.UntypedNil], f.Type()) && NullValue(f.Type()) == nil
}

// RecordTag returns the Go struct tag for a field of a record type declared in rules. written is
// the field's name in the rules, and endsOpen is set for the last field of a type whose body ends
// in `...`.
func RecordTag(written string, endsOpen bool) string { return record.Tag(written, endsOpen) }

// RecordFields returns the fields of t if it is a struct that a `type` in a .rules file declares,
// and otherwise nil.
func RecordFields(t types.Type) (fields []RecordField) {
	if KindOf(t) != KindStruct {
		return nil
	}
	s := t.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		written := reflect.StructTag(s.Tag(i)).Get("rulegen")
		endsOpen := s.Tag(i) == RecordTag(written, true)
		if s.Tag(i) != RecordTag(written, endsOpen) {
			return nil
		}
		fields = append(fields, RecordField{s.Field(i), written, endsOpen})
	}
	return fields
}

// Exported returns the exported Go name for a field that has this name in the rules: "Fee" for
// "fee", and "X名" for "名", which has no capital.
func Exported(written string) string {
	if name := Capitalized(written); token.IsExported(name) {
		return name
	}
	return "X" + written
}

// EnumMethod is the name of the generated method that lists the values of a `type … in […]`. A Go
// type that has this method is recognized as such a type.
const EnumMethod = "rulegenValues"

// EnumNames returns the name of the Go constant for each value of a `type … in […]`, such as
// TierGold for "gold". Names that would collide get a number.
func EnumNames(typeName string, values []string) (names []string) {
	taken := map[string]bool{}
	for _, value := range values {
		name := enumName(typeName, value)
		for n := 2; taken[name]; n++ {
			name = enumName(typeName, value) + "_" + strconv.Itoa(n)
		}
		taken[name], names = true, append(names, name)
	}
	return names
}

func enumName(typeName, value string) string { return typeName + cmp.Or(Words(value), "Value") }

// EnumValues returns the constants of t, in written order, if t is a `type … in […]`, and otherwise
// nil. Rules and JSON can produce no other value of such a type, but Go code can.
func EnumValues(t types.Type) []*types.Const {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return m.Name() == EnumMethod }) {
		return nil
	}
	return slices.DeleteFunc(TextConstants(t), func(c *types.Const) bool {
		return !strings.HasPrefix(c.Name(), enumName(named.Obj().Name(), constant.StringVal(c.Val())))
	})
}

// TextConstants returns the constants of the named string type t that t's own package declares, in
// written order.
func TextConstants(t types.Type) []*types.Const {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || KindOf(t) != KindString {
		return nil
	}
	return slices.DeleteFunc(ConstantsOf(t, named.Obj().Pkg()), func(c *types.Const) bool { return c.Val().Kind() != constant.String })
}

// ConstantsOf returns the constants of type t that pkg declares, in written order.
func ConstantsOf(t types.Type, pkg *types.Package) (constants []*types.Const) {
	for _, name := range pkg.Scope().Names() {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) {
			constants = append(constants, c)
		}
	}
	slices.SortStableFunc(constants, func(a, b *types.Const) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return constants
}

// NullValue returns the field that holds the value of a nullable wrapper t, such as the field
// String of sql.NullString. t may be a Null… type of database/sql or of a supported decimal package
// (see [Foreign]). For any other type it returns nil.
func NullValue(t types.Type) *types.Var {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || !strings.HasPrefix(named.Obj().Name(), "Null") {
		return nil
	}
	if path := named.Obj().Pkg().Path(); path != "database/sql" && foreigns[path+".Decimal"] == nil {
		return nil
	}
	return named.Underlying().(*types.Struct).Field(0)
}

// NamedConstants returns the Go constants of each named type that occurs in roots, at any depth, if code
// in pkg can name them. The constants of one type are in written order, those of pkg first.
func NamedConstants(pkg *types.Package, roots ...types.Type) []*types.Const {
	var constants []*types.Const
	seen := map[types.Type]bool{}
	var visit func(types.Type)
	visit = func(t types.Type) {
		t = types.Unalias(t)
		if kind := KindOf(t); seen[t] || kind == KindTime || kind == KindDuration || kind == KindOther {
			return
		}
		seen[t] = true
		switch u := t.Underlying().(type) {
		case *types.Basic:
			if named, ok := t.(*types.Named); ok && EnumValues(t) == nil { // rules write the values of an enumeration as text
				constants = append(constants, ConstantsOf(named, pkg)...)
				if home := named.Obj().Pkg(); home != pkg {
					constants = append(constants, slices.DeleteFunc(ConstantsOf(named, home), func(c *types.Const) bool { return !CanName(pkg, c) })...)
				}
			}
		case *types.Struct:
			for field := range u.Fields() {
				if field.Exported() || field.Pkg() == pkg {
					visit(field.Type())
				}
			}
		case *types.Map:
			visit(u.Key())
			visit(u.Elem())
		case interface{ Elem() types.Type }:
			visit(u.Elem())
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return constants
}
