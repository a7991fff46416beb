package ir

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
	"time"
)

// TypeString spells t with the names of packages, not their paths.
func TypeString(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

var (
	arithNames  = [...]string{Add: "+", Sub: "-", Mul: "*", Quo: "/", Pow: "**", Div: "div", Rem: "%", BitAnd: "&", BitOr: "|", BitXor: "xor", Shl: "<<", Shr: ">>"}
	foldNames   = [...]string{FoldAny: "any", FoldAll: "all", FoldCount: "count", FoldSum: "sum", FoldMin: "min", FoldMax: "max", FoldList: "list", FoldMap: "map", FoldGroup: "group"}
	modeNames   = [...]string{ModeFirst: "first", ModeAll: "all", ModeSum: "sum", ModeUnique: "unique", ModeAny: "any"}
	aspectNames = [...]string{AspectSaid: "said", AspectState: "state", AspectDone: "done", AspectVariable: "vars"}
)

func (op ArithOp) String() string { return arithNames[op] }
func (op FoldOp) String() string  { return foldNames[op] }
func (m Mode) String() string     { return modeNames[m] }
func (a Aspect) String() string   { return aspectNames[a] }

// Format prints e for debugging. The result looks like the source, but shows every step that the
// checker added: `o!` is a check for nil, `?` marks an Optional step, and `int64(x)` is a
// conversion.
func Format(e Expr) string {
	var p printer
	p.expr(e)
	return p.String()
}

type printer struct {
	strings.Builder
	depth int
}

// print writes each part: an expression, a type, or anything that fmt can show.
func (p *printer) print(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case Expr:
			p.expr(part)
		case types.Type:
			p.WriteString(TypeString(part))
		default:
			fmt.Fprint(p, part)
		}
	}
}

func printEach[T any](p *printer, open string, items []T, separator, close string, print func(T)) {
	p.print(open)
	for i, item := range items {
		if i > 0 {
			p.print(separator)
		}
		print(item)
	}
	p.print(close)
}

func (p *printer) list(open string, exprs []Expr, separator, close string) {
	printEach(p, open, exprs, separator, close, p.expr)
}

func mark(set bool, sign, otherwise string) string {
	if set {
		return sign
	}
	return otherwise
}

func (p *printer) expr(e Expr) {
	switch e := e.(type) {
	case *Const:
		p.constant(e)
	case *Time:
		if KindOf(e.Typ) == KindDate {
			p.print(`date("`, e.Value.Format(time.DateOnly), `")`)
		} else {
			p.print(`time("`, e.Value.Format(time.RFC3339Nano), `")`)
		}
	case *Nil:
		p.print("nil")
	case *Ref:
		p.print(e.Var.Name)
	case *LetRef:
		p.print(e.Let.Name)
	case *Observe:
		p.print(e.Aspect)
		if e.Variable != nil {
			p.print(".", e.Variable.Var.Name)
		}
	case *Global:
		p.print(e.Object.Pkg().Name(), ".", e.Object.Name())
		if e.TypeArgs != nil {
			printEach(p, "[", e.TypeArgs, ", ", "]", func(t types.Type) { p.print(t) })
		}
	case *Bind:
		p.print("(let ", e.Var.Name, " = ", e.Value, "; ", e.Body, ")")
	case *NonNil:
		p.print(e.X, mark(e.Optional, "?", "!"))
	case *Deref:
		p.print("(*", e.X, ")")
	case *Address:
		p.print("(&", e.X, ")")
	case *Field:
		p.print(e.X, ".", e.Field.Name())
	case *Index:
		p.print(e.X, "[", e.Index, "]", mark(e.Optional, "?", ""))
	case *Lookup:
		p.print(e.Map, "[", e.Key, "]", mark(e.Optional, "?", ""))
	case *Coalesce:
		p.print("(", e.X, " ?? ", e.Fallback, ")")
	case *Cond:
		p.print("(", e.If, " ? ", e.Then, " : ", e.Else, ")")
	case *Call:
		p.print(e.Func)
		p.list("(", e.Args, ", ", mark(e.Spread, "...)", ")")+mark(e.Fallible, "!", ""))
	case *Method:
		p.print(e.Recv, ".", e.Func.Name())
	case *CallRule:
		p.list(e.Callee.Head().Name+"(", e.Args, ", ", ")")
	case *List:
		p.list(TypeString(e.Typ)+"{", e.Elems, ", ", "}")
	case *Data:
		p.print(e.Table.Name)
	case *Record:
		if e.Rest != nil {
			p.print(e.Rest, " with ")
		}
		printEach(p, TypeString(e.Typ)+"{", e.Fields, ", ", "}", func(f FieldValue) { p.print(f.Field.Name(), ": ", f.Value) })
	case *Map:
		printEach(p, TypeString(e.Typ)+"{", e.Entries, ", ", "}", func(entry Entry) { p.print(entry.Key, ": ", entry.Value) })
	case *Matches:
		p.print("(", e.X, " matches ", e.Against())
		if e.Capture != nil {
			p.print(" as ", e.Capture.Name, e.Capture.Groups)
		}
		p.print(")")
	case *Group:
		p.print(e.Capture.Name, "[", e.Index, "]")
	case *Fold:
		p.fold(e)
	case *Range:
		p.print(e.Lo, "..", e.Hi)
	case *Convert:
		p.print(e.Typ, "(", e.X, ")", mark(e.Optional, "?", ""))
	case *Arith:
		p.print("(", e.X, " ", e.Op, " ", e.Y, ")")
	case *Neg:
		p.print("(-", e.X, ")")
	case *TimeAdd:
		p.print("(", e.X, mark(e.Subtract, " - ", " + "), e.Y, ")")
	case *TimeSub:
		p.print("(", e.X, " - ", e.Y, ")")
	case *Concat:
		p.list("(", e.Parts, " + ", ")")
	case *Logical:
		p.list("(", e.Terms, mark(e.Op == token.LAND, " and ", " or "), ")")
	case *Not:
		p.print("(not ", e.X, ")")
	case *Compare:
		p.print("(", e.X, " ", e.Op, " ", e.Y, ")")
	case *Equal:
		p.print("equal(", e.X, ", ", e.Y, ")")
	case *IsNil:
		p.print("(", e.X, " == nil)")
	case *InSet:
		p.print("(", e.X, " in ", e.Set.Name)
		printEach(p, "{", e.Set.Values, ", ", "})", p.constant)
	case *InRange:
		p.print("(", e.X, " in ", e.Lo, "..", e.Hi, ")")
	case *InSlice:
		p.print("(", e.X, " in ", e.Slice, ")")
	case *InMap:
		p.print("(", e.Key, " in keys(", e.Map, "))")
	case *Builtin:
		p.list(string(e.Func)+"(", e.Args, ", ", ")")
	default:
		panic(fmt.Sprintf("ir: unknown expression %T", e))
	}
}

func (p *printer) fold(e *Fold) {
	p.print(e.Op, "(")
	if e.Key != nil {
		p.print(e.Key, ": ")
	}
	p.print(e.Value)
	for _, loop := range e.Loops() {
		p.print(" for ", loop.Var.Name, " in ", loop.Over)
		if loop.Filter != nil {
			p.print(" if ", loop.Filter)
		}
	}
	if e.Order != nil {
		printEach(p, " order by ", e.Order, ", ", "", func(key SortKey) { p.print(key.Value, mark(key.Descending, " desc", "")) })
	}
	if e.Start != nil {
		p.print(" with ", e.Previous.Name, " = ", e.Start)
	}
	p.print(")")
}

func (p *printer) constant(c *Const) {
	switch kind := KindOf(c.Typ); {
	case c.Object != nil:
		p.print(c.Object.Name())
	case kind == KindDuration:
		nanoseconds, _ := constant.Int64Val(c.Value)
		p.print(time.Duration(nanoseconds))
	case kind == KindFloat:
		f, _ := constant.Float64Val(c.Value)
		p.print(c.Typ, "(", f, ")")
	case kind == KindDecimal || kind == KindReal:
		p.print(c.Rat())
	default:
		p.print(c.Value.ExactString())
	}
}
