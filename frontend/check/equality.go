package check

import (
	"go/types"

	"github.com/rulegen/rulegen/ir"
)

// An equalityScan goes through the parts of a type, as the runtime does when it compares two values of that type.
type equalityScan struct {
	pkg  *types.Package // the package of the rules, whose private fields they can see
	seen map[types.Type]bool

	incomparable types.Type // the first part for which rules have no ==, or nil
	own          types.Type // for [ir.Equal.Own]
	hasLoose     bool       // some part has the type any
}

func (c *checker) scanForEquality(t types.Type) *equalityScan {
	scan := &equalityScan{pkg: c.pkg, seen: map[types.Type]bool{}}
	scan.visit(t)
	return scan
}

func (s *equalityScan) visit(t types.Type) {
	if ir.IsPlain(t) || s.seen[t] || s.incomparable != nil || ir.HasEqualMethod(t) {
		return
	}
	s.seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		s.visit(ir.Elem(t))
	case *types.Interface:
		if u.Empty() {
			s.hasLoose = true
		} else {
			s.incomparable = t
		}
	case *types.Struct:
		s.visitStruct(t, u)
	default:
		s.incomparable = t
	}
}

func (s *equalityScan) visitStruct(t types.Type, fields *types.Struct) {
	for field := range fields.Fields() {
		switch {
		case field.Exported() || field.Name() == "_":
		case field.Pkg().Path() != s.pkg.Path():
			if !ir.HasOrderMethod(t) {
				s.incomparable = t
			}
			return
		case ir.HasOrderMethod(t):
			s.own = t
		}
	}
	for field := range fields.Fields() {
		if field.Name() != "_" {
			s.visit(field.Type())
		}
	}
}
