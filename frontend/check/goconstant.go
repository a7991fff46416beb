package check

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// namedConstant gives a Go constant. Output is committed on one machine and built on others, and
// after edits. So one that differs between builds is read as a variable is, and any other is guarded.
func (c *checker) namedConstant(at diag.Range, object *types.Const) operand {
	x := c.goConstant(at, object)
	if !x.ok() {
		return invalid
	}
	if c.loaded.WhyVaries(object) == "" {
		c.guard(object)
		return x
	}
	t := object.Type()
	if basic, ok := t.(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
		switch t = types.Default(t); {
		case !ir.KindOf(t).IsInteger():
		case ir.FitsEverywhere(object.Val(), ir.Int64):
			t = ir.Int64
		case ir.FitsEverywhere(object.Val(), ir.Uint64):
			t = ir.Uint64
		default:
			t = ir.Float64
		}
	}
	return value(at, &ir.Global{Node: c.node(at, t), Object: object})
}

// guard makes the output stop compiling when the constant changes. Those of the standard library never do.
func (c *checker) guard(object *types.Const) {
	used := ir.UsedConstant{Object: object, InTest: c.inTest}
	if !c.file.guarded[used] && !strings.HasPrefix(c.loaded.Fset.Position(object.Pos()).Filename, "$GOROOT") {
		c.file.guarded[used] = true
		c.file.checked.Constants = append(c.file.checked.Constants, used)
	}
}

// partsOf lists the nodes of x, those of the values of a list too.
func partsOf(x operand) (parts []ir.Expr) {
	if list, ok := x.Expr.(*listLiteral); ok {
		for _, element := range list.elems {
			parts = append(parts, partsOf(element)...)
		}
	} else if isUntyped(x) {
		parts = append(parts, x.Expr)
	} else {
		ir.Walk(x.Expr, func(e ir.Expr) { parts = append(parts, e) })
	}
	return parts
}

// varyingIn returns a Go constant in x that differs between builds, if nothing else keeps x from being constant.
func varyingIn(x operand) (found *types.Const) {
	for _, part := range partsOf(x) {
		switch part := part.(type) {
		case *ir.Global:
			object, ok := part.Object.(*types.Const)
			if !ok {
				return nil
			}
			found = object
		case *ir.Ref:
			if part.Var.Name != sharedName {
				return nil
			}
		case *ir.LetRef, *ir.CallRule, *ir.Call, *ir.Group, *recordLiteral, *nilLiteral, *untypedLet:
			return nil
		}
	}
	return found
}

// maxVaryingParts keeps consts that name each other twice from doubling the output at each line.
const maxVaryingParts = 1000

// canExpand reports whether the value of a const, though not known, can be worked out at each use.
func canExpand(x operand) bool { return varyingIn(x) != nil && len(partsOf(x)) <= maxVaryingParts }

// expand checks the value of such a const anew for one use.
func (c *checker) expand(d *declaration, use diag.Range) operand {
	defer c.enter(d)()
	x := c.expr(d.syntax.(*syntax.Const).Value)
	x.at = use
	return x
}

// notConstant reports the part of x that keeps it from being the constant that user needs.
func (c *checker) notConstant(x operand, user, hint string) {
	if list, ok := x.Expr.(*listLiteral); ok {
		c.notConstant(list.elems[slices.IndexFunc(list.elems, func(x operand) bool { return !isConstant(x) })], user, hint)
		return
	}
	switch varying := varyingIn(x); {
	case isUntyped(x):
		c.errorf(x.at, "%s cannot be %s", user, c.describe(x)).Hint = hint
	case varying != nil:
		c.errorf(x.at, "%s must be known while generating, but %s differs between builds: %s", user, varying.Name(), c.loaded.WhyVaries(varying)).
			Hintf("the output must be right for every system and build tag; use a value that is the same in all")
	default:
		c.errorf(x.at, "%s must be known while generating, but %s is not known until the program runs", user, x).Hint = hint
	}
}
