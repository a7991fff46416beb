package check

import (
	"go/constant"
	"go/types"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// An operand is a checked expression. The zero operand is invalid, which means that an error has
// already been reported. An expression that uses an invalid operand is invalid too, and reports
// nothing more.
type operand struct {
	ir.Expr
	at diag.Range
	// unit is the named type that a computed value counts as, or nil. For example, price * 2 is
	// computed as an int64, but counts as Cents, and so cannot be added to Points.
	unit types.Type
	// joinedBytes is the length of a constant string that was made with +. go/constant joins
	// strings lazily, and asking it for the length would build the string.
	joinedBytes int
	// label names the operand in messages if it has no source text, like the implied `heard` in a
	// flow's case.
	label string
}

var invalid operand

func (x operand) ok() bool { return x.Expr != nil }

func (x operand) kind() ir.Kind {
	if !x.ok() {
		return ir.KindOther
	}
	return ir.KindOf(x.Type())
}

// String returns the source text of x, for a message.
func (x operand) String() string {
	if x.label != "" {
		return x.label
	}
	return quote(x.at)
}

func quote(at diag.Range) string { return (&ir.Node{Text: at.Text()}).Quote() }

// constant returns the value of x, or nil if that is not known while generating. An integer
// constant of type int64 may be out of its range until it is converted.
func (x operand) constant() constant.Value {
	if value, ok := x.Expr.(*ir.Const); ok {
		return value.Value
	}
	return nil
}

// named returns the named bool, string or number type that x belongs to, or nil.
func (x operand) named() types.Type {
	if x.unit != nil {
		return x.unit
	}
	return namedScalar(x.Type())
}

func namedScalar(t types.Type) types.Type {
	if _, ok := types.Unalias(t).(*types.Named); ok && isScalar(ir.KindOf(t)) && ir.KindOf(t) != ir.KindDuration {
		return t
	}
	return nil
}

// isKindOf reports whether x has the same kind as the type t, where a Real counts as a float.
func (x operand) isKindOf(t types.Type) bool {
	return x.kind() == ir.KindOf(t) || x.kind() == ir.KindReal && ir.KindOf(t) == ir.KindFloat
}

// in returns x with its unit set to the named type unit, which may be nil.
func (x operand) in(unit types.Type) operand {
	x.unit = unit
	return x
}

// isScalar reports whether k is a kind that Go has constants of: a bool, string, integer, float or
// duration.
func isScalar(k ir.Kind) bool {
	return k == ir.KindBool || k == ir.KindString || k == ir.KindFloat || k == ir.KindDuration || k.IsInteger()
}

func isList(k ir.Kind) bool { return k == ir.KindSlice || k == ir.KindArray }

func canBeNil(t types.Type) bool {
	return t != nil && types.AssignableTo(types.Typ[types.UntypedNil], t)
}

func (c *checker) node(at diag.Range, t types.Type) ir.Node {
	c.noteType(at, t)
	return ir.Node{Pos: c.pos(at), Text: at.Text(), Typ: t}
}

func value(at diag.Range, e ir.Expr) operand { return operand{Expr: e, at: at} }

func (c *checker) ref(at diag.Range, v *ir.Var) operand {
	return value(at, &ir.Ref{Node: c.node(at, v.Type), Var: v})
}

func exprsOf(operands []operand) (exprs []ir.Expr, ok bool) {
	exprs = make([]ir.Expr, len(operands))
	for i, x := range operands {
		if !x.ok() {
			return nil, false
		}
		exprs[i] = x.Expr
	}
	return exprs, true
}

const sharedName = "value"

// share lets an expression use x several times, although x is evaluated only once. It stores x in a
// variable, and calls build with a function that returns a new reference to that variable.
func (c *checker) share(at diag.Range, x operand, build func(read func() operand) operand) operand {
	if isConstant(x) || isData(x) {
		return build(func() operand { return c.reuse(x.at, x) })
	}
	x = c.withDefaultType(x)
	if !x.ok() {
		return invalid
	}
	v := &ir.Var{Pos: c.pos(x.at), Name: sharedName, Type: x.Type()}
	c.origins[v] = x.Expr
	body := build(func() operand { return c.ref(x.at, v).in(x.unit) })
	if !body.ok() {
		return invalid
	}
	return value(at, &ir.Bind{Node: c.node(at, body.Type()), Var: v, Value: x.Expr, Body: body.Expr})
}

// typeName returns t as it would be written in a .rules file of this package.
func (c *checker) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// describe returns a phrase for the type of x, such as "a whole number", to follow "x is" in a
// message.
func (c *checker) describe(x operand) string {
	if isFailure(x) {
		return "a failure, with no value to work on"
	}
	switch e := x.Expr.(type) {
	case *untypedLet:
		return c.describe(e.value)
	case *listLiteral:
		return "a list"
	case *recordLiteral:
		return "a record"
	case *nilLiteral:
		return "nil"
	case *ir.Arith, *ir.Const:
		if x.kind() == ir.KindDecimal {
			return "a decimal"
		}
	}
	if x.unit != nil && x.isKindOf(x.unit) {
		return c.describeType(x.unit)
	}
	return c.describeType(x.Type())
}

func (c *checker) describeType(t types.Type) string {
	kind := ir.KindOf(t)
	words, ok := kindWords[kind]
	switch {
	case kind == ir.KindInterface && t.Underlying().(*types.Interface).Empty():
		return "a value of type " + c.typeName(t)
	case !ok:
		return article(c.typeName(t))
	case namedScalar(t) != nil || isList(kind) || kind == ir.KindMap:
		return words + " (" + c.typeName(t) + ")"
	}
	return words
}

var kindWords = map[ir.Kind]string{
	ir.KindBool:     "true or false",
	ir.KindString:   "text",
	ir.KindSigned:   "a whole number",
	ir.KindUnsigned: "a whole number",
	ir.KindDecimal:  "a decimal",
	ir.KindFloat:    "a floating-point number",
	ir.KindReal:     "a floating-point number",
	ir.KindDuration: "a duration",
	ir.KindTime:     "a time",
	ir.KindDate:     "a date",
	ir.KindSlice:    "a list",
	ir.KindArray:    "a list",
	ir.KindMap:      "a map",
	ir.KindFunc:     "a function",
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "AEIOaeio") {
		return "an " + noun
	}
	return "a " + noun
}

// wrongKind reports the error "<user> needs <needs>, but x is …". user is the operator or function
// that was given x.
func (c *checker) wrongKind(x operand, user, needs string) *diag.Diagnostic {
	d := c.errorf(x.at, "%s needs %s, but %s is %s", user, needs, x, c.describe(x))
	c.hintAtUse(d, x)
	return d
}

// hintAtUse adds a hint for an x that is a function or an interface, which the author probably
// meant to call.
func (c *checker) hintAtUse(d *diag.Diagnostic, x operand) {
	switch x.kind() {
	case ir.KindFunc:
		d.Hintf("to call it, write %s(…)", x)
	case ir.KindInterface:
		d.Hintf("what it holds is not known until the program runs; call one of its methods, or pass it to a Go function")
	}
}
