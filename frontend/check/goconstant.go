package check

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// namedConstant returns the value of a Go constant that a rule names. Generated code is committed,
// and later built on other machines and after edits. So a constant that differs between builds is
// read at run time, like a variable. Any other is copied into the output, with a [checker.guard].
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

// guard records that the output depends on the value of a Go constant, so that the output stops
// compiling if the value changes. Constants of the standard library need no guard.
func (c *checker) guard(object *types.Const) {
	used := ir.UsedConstant{Object: object, InTest: c.inTest}
	if !c.file.guarded[used] && !strings.HasPrefix(c.loaded.Fset.Position(object.Pos()).Filename, "$GOROOT") {
		c.file.guarded[used] = true
		c.file.checked.Constants = append(c.file.checked.Constants, used)
	}
}

// partsOf lists all the nodes of x, including those of the elements of a list literal.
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

// varyingIn returns a Go constant in x that differs between builds, such as runtime.GOOS. It
// returns nil if there is none, or if x would not be constant even without it.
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

// maxVaryingParts limits the size of a const that is expanded at each use. Without it, consts that
// each use the one before twice would make the output grow exponentially.
const maxVaryingParts = 1000

// canExpand reports whether x can be the value of a const although it differs between builds. Such
// a const is computed at run time, wherever it is used.
func canExpand(x operand) bool { return varyingIn(x) != nil && len(partsOf(x)) <= maxVaryingParts }

// expand checks the definition of the const d again, to get a separate expression for one use. See
// [canExpand].
func (c *checker) expand(d *declaration, use diag.Range) operand {
	defer c.enter(d)()
	x := c.definitionOf(d.syntax.(*syntax.Const))
	x.at = use
	return x
}

// notConstant reports that x is not a constant, and points to the part of x that is at fault. user
// names the construct that needs a constant.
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
