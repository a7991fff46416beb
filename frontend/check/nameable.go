package check

import (
	"go/types"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// A function of another package can return a value whose type is unexported or internal. Generated
// code can read and pass on such a value, but cannot declare a variable of its type or convert to
// it.

// canSpell reports whether Go code in this package can write the type t.
func (c *checker) canSpell(t types.Type) bool {
	switch t := t.(type) {
	case *types.Alias:
		return c.canSpellName(t.Obj(), t.TypeArgs())
	case *types.Named:
		return c.canSpellName(t.Obj(), t.TypeArgs())
	case *types.Map:
		return c.canSpell(t.Key()) && c.canSpell(t.Elem())
	case interface{ Elem() types.Type }:
		return c.canSpell(t.Elem())
	case *types.Signature:
		return c.canSpell(t.Params()) && c.canSpell(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			if !c.canSpell(v.Type()) {
				return false
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if !c.canName(field) || !c.canSpell(field.Type()) {
				return false
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			if !c.canName(method) || !c.canSpell(method.Type()) {
				return false
			}
		}
	}
	return true
}

func (c *checker) canSpellName(name *types.TypeName, args *types.TypeList) bool {
	for arg := range args.Types() {
		if !c.canSpell(arg) {
			return false
		}
	}
	return ir.CanName(c.pkg, name) && !isStubName(name.Name())
}

// spellable reports whether generated code can name the type t. If it cannot, spellable also
// reports an error at the position at.
func (c *checker) spellable(at diag.Range, t types.Type) bool {
	if c.canSpell(t) {
		return true
	}
	c.errorf(at, "rules cannot make or keep a value of type %s, which is private to its package", c.typeName(t)).
		Hintf("use such a value right where it is read, or do this in a Go function")
	return false
}

// variableFor returns the type for a variable that holds values of type t. For a bool, string or
// number type that generated code cannot name, that is the underlying type. For any other such
// type, it reports an error and returns nil.
func (c *checker) variableFor(at diag.Range, t types.Type) types.Type {
	switch {
	case isScalar(ir.KindOf(t)) && !c.canSpell(t):
		return t.Underlying()
	case !c.spellable(at, t):
		return nil
	}
	return t
}

// keep converts x to a type that generated code can declare a variable of.
func (c *checker) keep(x operand) operand {
	x = c.withDefaultType(x)
	if !x.ok() {
		return invalid
	}
	t := c.variableFor(x.at, x.Type())
	if t != nil {
		return c.to(x, t).in(x.named())
	}
	return invalid
}
