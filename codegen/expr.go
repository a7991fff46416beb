package codegen

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/codegen/internal/matcher"
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// expr writes x for a context that already determines its type, such as an argument. Constants and
// nil are written without a conversion. Compare [emitter.typed].
func (e *emitter) expr(x hir.Expr) *jen.Statement {
	switch x := x.(type) {
	case *hir.Var:
		return jen.Id(e.names[x])
	case *hir.Const:
		if x.Note != "" {
			return withNote(e.constant(x), x.Note)
		}
		return e.constant(x)
	case *hir.Zero:
		return e.zero(x.Type)
	case *hir.Name:
		return e.name(x)
	case *hir.Symbol:
		return jen.Id(e.symbol(x))
	case *hir.Unary:
		if literal, ok := x.X.(*hir.Composite); ok {
			return jen.Op(x.Op.String()).Add(e.expr(literal))
		}
		return jen.Op(x.Op.String()).Add(e.operand(x.X))
	case *hir.Binary:
		left := e.side(x.X, x.Op.Precedence())
		if _, constant := x.X.(*hir.Const); constant && (x.Op == token.SHL || x.Op == token.SHR) {
			left = e.typed(x.X) // in a shift, a constant does not take its type from the other operand
		}
		// All of Go's binary operators group from the left.
		return left.Op(x.Op.String()).Add(e.side(x.Y, x.Op.Precedence()+1))
	case *hir.Logical:
		return e.logical(x)
	case *hir.Select:
		return e.operand(x.X).Dot(x.Name)
	case *hir.Index:
		return e.operand(x.X).Index(e.expr(x.Index))
	case *hir.Call:
		function, args := e.operand(x.Func), e.exprs(x.Args)
		if x.Spread {
			args[len(args)-1] = jen.Add(args[len(args)-1]).Op("...")
		}
		return function.Call(args...)
	case *hir.Convert:
		if ir.KindOf(x.Type) == ir.KindInterface {
			return e.conversion(x.Type, e.typed(x.X))
		}
		return e.conversion(x.Type, e.expr(x.X))
	case *hir.Composite:
		return e.typeName(x.Type).Add(e.elements(x))
	case *hir.In:
		return e.Qual("slices", "Contains").Call(e.expr(hir.ListOf(x.Set.Type, x.Set.Values)), e.expr(x.X))
	case *hir.MatchFunc:
		return matcher.MatchFunc(e.File, x.Regex)
	case *hir.Instructions:
		return matcher.Program(x.Program)
	case *hir.Matches:
		if x.Groups == nil {
			return matcher.MatchFunc(e.File, x.Regex).Call(e.expr(x.X))
		}
		return matcher.Captures(e.File, x.Regex, e.expr(x.X), e.operand(x.Groups).Index(jen.Op(":")))
	case *hir.Exact:
		return e.exact(x)
	case *hir.DecimalConst:
		return e.decimal(x)
	}
	panic(fmt.Sprintf("codegen: unknown expression %T", x))
}

func (e *emitter) exprs(list []hir.Expr) []jen.Code { return gen.Each(list, e.expr) }

// typed writes x for a context that infers its type from x, such as the right side of :=. A
// constant or nil gets a conversion where it needs one, as in int64(5).
func (e *emitter) typed(x hir.Expr) *jen.Statement {
	switch x := x.(type) {
	case *hir.Const:
		if x.Type != nil && !carriesType(x) {
			return e.conversion(x.Type, e.expr(x))
		}
	case *hir.Zero:
		if x.Type != nil && !isLiteralType(x.Type) {
			return e.conversion(x.Type, e.expr(x))
		}
	}
	return e.expr(x)
}

// carriesType reports whether Go would infer c.Type from c written without a conversion.
func carriesType(c *hir.Const) bool {
	if c.Object != nil {
		return types.Identical(types.Default(c.Object.Type()), c.Type)
	}
	_, unit := durationUnit(c)
	return c.Type == ir.Bool || c.Type == ir.String || c.Type == ir.Int || unit != ""
}

// operand writes x to stand before a dot or a bracket, or after a unary operator.
func (e *emitter) operand(x hir.Expr) *jen.Statement {
	var bare bool
	switch x := x.(type) {
	// in the condition of an `if`, Go would take the brace of T{} for the start of the block
	case *hir.Composite:
		_, bare = x.Type.(*types.Slice)
	case *hir.Zero:
		bare = !isLiteralType(x.Type)
	case *hir.Const:
		bare = x.Object != nil || !carriesType(x)
	default:
		bare = hir.Precedence(x) == token.HighestPrec
	}
	if bare {
		return e.typed(x)
	}
	return jen.Parens(e.typed(x))
}

// side writes x as an operand of a binary operator, in parentheses if the precedence of x is below
// least.
func (e *emitter) side(x hir.Expr, least int) *jen.Statement {
	if hir.Precedence(x) < least {
		return jen.Parens(e.expr(x))
	}
	return e.expr(x)
}

// logical writes a chain of && or ||. go vet reports `x == 1 && x == 2` and `x != 1 || x != 2` as
// suspect, and that would fail the user's `go test`. So the later term of such a pair is wrapped in
// bool(…), which vet does not look into.
func (e *emitter) logical(x *hir.Logical) *jen.Statement {
	suspect := token.EQL
	if x.Op == token.LOR {
		suspect = token.NEQ
	}
	var keys hir.Keys
	compared := map[string]bool{}
	chain := &jen.Statement{}
	for i, term := range x.Terms {
		code := e.side(term, token.LAND.Precedence()+1)
		if subject := comparedWithConstant(term, suspect); subject != nil {
			if key := keys.Of(subject); compared[key] {
				code = e.Universe("bool").Call(code)
			} else {
				compared[key] = true
			}
		}
		if i > 0 {
			chain.Op(x.Op.String())
			if i%termsPerLine == 0 {
				chain.Line()
			}
		}
		chain.Add(code)
	}
	return chain
}

const (
	termsPerLine  = 6
	valuesPerLine = 10
)

// comparedWithConstant returns x if term is `x op constant` or `constant op x`, and otherwise nil.
func comparedWithConstant(term hir.Expr, op token.Token) hir.Expr {
	if comparison, ok := term.(*hir.Binary); ok && comparison.Op == op {
		if _, ok := comparison.Y.(*hir.Const); ok {
			return comparison.X
		}
		if _, ok := comparison.X.(*hir.Const); ok {
			return comparison.Y
		}
	}
	return nil
}

func (e *emitter) name(n *hir.Name) *jen.Statement {
	var code *jen.Statement
	switch subpackage, inRuntime := strings.CutPrefix(n.Path, hir.Runtime+"/"); {
	case n.Path == hir.Universe:
		code = e.Universe(n.Name)
	case n.Path == hir.Runtime:
		code = e.Runtime(n.Name)
	case inRuntime:
		if n.Path == hir.ZonePackage {
			e.Out.Anon("time/tzdata") // embeds the time zones, for machines that have no zone database
		}
		code = e.RuntimeSub(subpackage, n.Name)
	case n.Object != nil:
		code = e.Object(n.Object)
	default:
		code = e.Qual(n.Path, n.Name)
	}
	if len(n.TypeArgs) > 0 {
		code.Types(e.typeNames(n.TypeArgs)...)
	}
	return code
}

func (e *emitter) constant(c *hir.Const) *jen.Statement {
	if c.Object != nil {
		return e.Object(c.Object)
	}
	if c.LineOf != nil {
		return e.line(*c.LineOf)
	}
	if count, unit := durationUnit(c); unit != "" {
		return jen.Id(strconv.FormatInt(count, 10)).Op("*").Add(e.Qual("time", unit))
	}
	switch {
	case c.Literal != "":
		return jen.Id(c.Literal)
	case c.Value.Kind() == constant.Bool:
		return e.Universe(c.Value.String())
	case c.Value.Kind() == constant.String:
		return jen.Id(strconv.Quote(constant.StringVal(c.Value)))
	case ir.KindOf(c.Type) == ir.KindFloat:
		size, _ := ir.Bits(c.Type)
		value, _ := constant.Float64Val(c.Value)
		return jen.Id(strconv.FormatFloat(value, 'g', -1, size))
	}
	return jen.Id(constant.ToInt(c.Value).ExactString())
}

// durationUnit expresses the duration c in the largest unit of package time that divides it: 90
// minutes gives 90 and "Minute". unit is "" if c is not a duration, is zero, or is not a whole
// number of milliseconds.
func durationUnit(c *hir.Const) (count int64, unit string) {
	n, ok := hir.IntValue(c)
	if !ok || n == 0 || ir.KindOf(c.Type) != ir.KindDuration {
		return 0, ""
	}
	for _, u := range []struct {
		size time.Duration
		name string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}} {
		if n%int64(u.size) == 0 {
			return n / int64(u.size), u.name
		}
	}
	return 0, ""
}

// elements writes the braces of a literal and what is in them.
func (e *emitter) elements(literal *hir.Composite) jen.Code {
	var elemType types.Type
	if list, ok := literal.Type.Underlying().(interface{ Elem() types.Type }); ok {
		elemType = list.Elem()
	}
	items, rows := make([]jen.Code, len(literal.Elems)), false
	for i, elem := range literal.Elems {
		item := &jen.Statement{}
		if elem.Field != "" {
			item.Id(elem.Field).Op(":")
		} else if elem.Key != nil {
			item.Add(e.expr(elem.Key)).Op(":")
		}
		inner, nested := elem.Value.(*hir.Composite)
		if nested && inner.Type == elemType {
			items[i] = item.Add(e.elements(inner))
		} else {
			items[i] = item.Add(e.expr(elem.Value))
		}
		rows = rows || nested || elem.Field != "" && len(literal.Elems) > 4
	}
	switch {
	case rows:
		return gen.Lines(items...)
	case len(items) > valuesPerLine:
		items = inLines(items)
		items[0] = jen.Line().Add(items[0])
		items = append(items, jen.Line())
	}
	return jen.Values(items...)
}

// inLines inserts a line break after every valuesPerLine items.
func inLines(items []jen.Code) []jen.Code {
	for i := valuesPerLine; i < len(items); i += valuesPerLine {
		items[i] = jen.Line().Add(items[i])
	}
	return items
}
