package facts

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// Names that the Go source shares with the program around it.
const (
	Variable     = "facts"    // holds the facts
	FractionType = "fraction" // must be declared as an alias of the runtime's exact.Decimal
)

// declarations are the facts in two spellings. The checker sees JSON's keys,
// which may be anything; Go sees fields that are numbered.
type declarations struct {
	pkg     *types.Package
	source  strings.Builder
	records int
	goField map[types.Object]*types.Var
	root    *types.Var
}

// Declare puts the facts in the scope of pkg, and returns their Go declarations.
func (f *Facts) Declare(pkg *types.Package) string {
	d := &f.declared
	d.pkg, d.goField = pkg, map[types.Object]*types.Var{}
	root := d.record(f.root)
	d.root = types.NewVar(token.NoPos, pkg, Variable, root)
	fmt.Fprintf(&d.source, "var %s %s\n", Variable, root.Obj().Name())
	for field := range root.Underlying().(*types.Struct).Fields() {
		fact := types.NewVar(token.NoPos, pkg, f.nameOf(field.Name()), field.Type())
		pkg.Scope().Insert(fact)
		d.goField[fact] = d.goField[field]
	}
	return d.source.String()
}

func (d *declarations) typeOf(s *shape) types.Type {
	var t types.Type
	switch s.kind {
	case boolean:
		t = ir.Bool
	case integer, unknown:
		t = ir.Int64
	case fraction:
		t = ir.Decimal
	case text:
		t = ir.String
	case list:
		t = types.NewSlice(d.typeOf(s.elem))
	case dictionary:
		t = types.NewMap(ir.String, d.typeOf(s.elem))
	case record:
		t = d.record(s)
	case mixed:
		return types.Universe.Lookup("any").Type()
	}
	if s.optional {
		return types.NewPointer(t)
	}
	return t
}

func (d *declarations) record(s *shape) *types.Named {
	fields := make([]*types.Var, len(s.keys))
	var body strings.Builder
	for i, key := range s.keys {
		t := d.typeOf(s.fields[key])
		fields[i] = types.NewField(token.NoPos, d.pkg, key, t, false)
		d.goField[fields[i]] = types.NewField(token.NoPos, d.pkg, "F"+strconv.Itoa(i), t, false)
		// A Go type named decimal would hide the built-in.
		inGo := strings.ReplaceAll(types.TypeString(t, types.RelativeTo(d.pkg)), ir.Decimal.String(), FractionType)
		fmt.Fprintf(&body, "\tF%d %s %q\n", i, inGo, "rulegen:"+strconv.Quote(key))
	}
	d.records++
	name := "object" + strconv.Itoa(d.records)
	fmt.Fprintf(&d.source, "type %s struct {\n%s}\n", name, body.String())
	return types.NewNamed(types.NewTypeName(token.NoPos, d.pkg, name, nil), types.NewStruct(fields, nil), nil)
}

// InGo makes a checked expression read the facts by their Go names.
func (f *Facts) InGo(checked ir.Expr) ir.Expr {
	d := &f.declared
	return ir.Rewrite(checked, func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.Global:
			if field := d.goField[e.Object]; field != nil {
				root := &ir.Global{Node: ir.Node{Pos: e.Pos, Text: Variable, Typ: d.root.Type()}, Object: d.root}
				return &ir.Field{Node: e.Node, X: root, Field: field}
			}
		case *ir.Field:
			if field := d.goField[e.Field]; field != nil {
				e.Field = field
			}
		case *ir.Record:
			for i, value := range e.Fields {
				if field := d.goField[value.Field]; field != nil {
					e.Fields[i].Field = field
				}
			}
		}
		return e
	})
}
