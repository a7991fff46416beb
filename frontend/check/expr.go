package check

import (
	"fmt"
	"go/constant"
	"go/types"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// expr checks e. It does not dereference a pointer, and leaves a list, record or nil literal
// untyped.
func (c *checker) expr(e syntax.Expr) operand {
	c.noteScope(e.Span(), false)
	x := c.exprOfKind(e)
	if c.info != nil && x.ok() && !isUntyped(x) && e.Span().Source.Cell == nil {
		c.info.Types[e.Span()] = x.Type()
	}
	return x
}

func (c *checker) exprOfKind(e syntax.Expr) operand {
	switch e := e.(type) {
	case *syntax.Name:
		return c.name(e)
	case *syntax.IntLit:
		return c.integer(e.Range, e.Value)
	case *syntax.DecimalLit:
		return c.number(e.Range, ir.Decimal, e.Value)
	case *syntax.DurationLit:
		return c.constant(e.Range, c.durationType(), constant.MakeInt64(int64(e.Value)))
	case *syntax.StringLit:
		return c.plainText(e)
	case *syntax.Interpolation:
		return c.interpolation(e)
	case *syntax.BoolLit:
		return c.boolConstant(e.Range, e.Value)
	case *syntax.NilLit:
		return value(e.Range, &nilLiteral{})
	case *syntax.List:
		return c.list(e)
	case *syntax.Record:
		return value(e.Range, &recordLiteral{syntax: e, scope: c.scope})
	case *syntax.Paren:
		return c.expr(e.X)
	case *syntax.Unary:
		if e.Op == syntax.OpNot {
			return c.enclosedCondition(e)
		}
		return c.sign(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Conditional:
		return c.conditional(e, nil)
	case *syntax.Selector:
		return c.selector(e)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Call:
		return c.callForValue(e)
	case *syntax.Comprehension:
		return c.comprehension(e)
	}
	panic(fmt.Sprintf("check: unknown expression %T", e))
}

// value checks e, and dereferences the result if it is a pointer.
func (c *checker) value(e syntax.Expr) operand { return c.follow(c.expr(e)) }

func (c *checker) binary(e *syntax.Binary) operand {
	switch {
	case e.Op == syntax.OpAnd, e.Op == syntax.OpOr, e.Op.IsComparison():
		return c.enclosedCondition(e)
	case e.Op == syntax.OpCoalesce:
		return c.coalesce(e)
	case e.Op == syntax.OpRange:
		c.errorf(e.OpRange, "a range stands only after `in`")
		return invalid
	}
	return c.arithmetic(e.Range, e.Op, c.value(e.X), c.value(e.Y))
}

func (c *checker) name(e *syntax.Name) operand {
	switch meaning := c.resolve(e).(type) {
	case *local:
		return meaning.read(e.Range)
	case *declaration:
		return c.declaredValue(e.Range, meaning)
	case *types.PkgName:
		c.errorf(e.Range, "%s is a package, not a value", e.Value).Hintf("name something in it: %s.Name", e.Value)
		return invalid
	case types.Object:
		return c.goObject(e.Range, meaning)
	}
	if ir.IsBuiltin(e.Value) {
		c.errorf(e.Range, "%s is a built-in function, not a value", e.Value).Hintf("to call it, write %s(…)", e.Value)
		return invalid
	}
	c.unknownName(e)
	return invalid
}

func (c *checker) declaredValue(at diag.Range, d *declaration) operand {
	switch d.syntax.(type) {
	case *syntax.Const:
		x := c.constantOf(d, at)
		if x.ok() && !isConstant(x) && !isData(x) {
			return c.expand(d, at)
		}
		return c.reuse(at, x)
	case *syntax.Regex, *syntax.RegexSet:
		c.errorf(at, "%s is %s, not a value", d.name(), d.kind()).Hintf("test text with it, as in: name matches %s", d.name())
	case *syntax.TypeDecl:
		c.errorf(at, "%s is a type, not a value", d.name())
	case *syntax.Service:
		c.errorf(at, "%s is a service, not a value", d.name()).Hintf("call one of its rules by the rule's own name")
	case *syntax.Flow:
		c.errorf(at, "%s is a flow, not a value", d.name()).Hintf("a test runs it with: start %s(…)", d.name())
	default:
		c.errorf(at, "%s is %s, not a value", d.name(), d.kind()).Hintf("to call it, write %s(…)", d.name())
	}
	return invalid
}

// goObject returns the value of a package-level Go constant, variable or function.
func (c *checker) goObject(at diag.Range, object types.Object) operand {
	switch object := object.(type) {
	case *types.Const:
		return c.namedConstant(at, object)
	case *types.TypeName:
		c.errorf(at, "%s is a type, not a value", quote(at))
		return invalid
	case *types.Builtin:
		c.errorf(at, "rules cannot use %s", quote(at))
		return invalid
	case *types.Func:
		if object.Signature().TypeParams().Len() > 0 {
			c.errorf(at, "%s is generic, so it can only be called", quote(at))
			return invalid
		}
	}
	if d := c.claims[object.Name()].by; d != nil && object.Pkg() == c.pkg && d.callable != nil {
		c.errorf(at, "%s is for Go code, since it has several results", object.Name()).Hintf("rules and tests call %s", d.name())
		return invalid
	}
	if !isKnown(object.Type()) {
		return c.unknownType(at)
	}
	return value(at, &ir.Global{Node: c.node(at, object.Type()), Object: object})
}

func (c *checker) unknownType(at diag.Range) operand {
	c.errorf(at, "the type of %s is not known, because of an error where it is declared", quote(at))
	return invalid
}
