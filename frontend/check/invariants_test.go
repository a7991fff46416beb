package check_test

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// checkSource checks source as the only .rules file of pkg.
func checkSource(t testing.TB, pkg *load.Package, source string) (*ir.Program, diag.List) {
	t.Helper()
	file, problems := syntax.Parse(diag.NewSource("made.rules", []byte(source)))
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	with := *pkg
	with.Files = []*syntax.File{file}
	return check.Package(&with)
}

var operands = strings.Fields(`
	f.I8 f.I f.U8 f.U64 f.F32 f.F64 f.Cents f.Points f.Text f.Tier f.Flag f.Named f.Wait f.When
	f.Age f.Next f.Ints f.Tiers f.Array f.Counts f.Any f.Func f.Inner (f.I/3) f.Times
	0 7 -1 300 5000000000 18446744073709551615 18446744073709551616 0.5 (10**300) "a" Gold Fee true 2s
	time("2026-01-31T00:00:00Z") nil [] [1,300] ["a"] [f.I,0.5] {}`)

var forms = []string{
	"# + #", "# - #", "# * #", "# / #", "# div #", "# << #", "# ** #", "# == #", "# < #", "# in #", "# in [#]", "# in 1..#",
	"# contains #", "# ?? #", "(f.Flag ? # : #)", "min(#, #)", "(#)[#]", "[#, #]", "first(#, #)",
	"-#", "not #", "abs(#)", "round(#)", "int(#)", "float(#)", "string(#)", "len(#)", "time(#)", "Cents(#)",
	"sum(#)", "max(#)", "any(#)", "sum(# for x in f.Ints)", "min(# for x in 1..3)", "total(#)", "boxed(#)", "aged(#)", "(#).I",
}

// Every operator meets every kind of operand. Each pair is either refused or gives a tree that
// keeps the promises of package ir.
func TestEveryCombinationIsRefusedOrWellFormed(t *testing.T) {
	var exprs []string
	for _, form := range forms {
		for _, x := range operands {
			once := strings.Replace(form, "#", x, 1)
			if !strings.Contains(once, "#") {
				exprs = append(exprs, once)
				continue
			}
			for _, y := range operands {
				exprs = append(exprs, strings.Replace(once, "#", y, 1))
			}
		}
	}
	source := func(skip map[int]bool) string {
		var text strings.Builder
		for i, e := range exprs {
			if !skip[i+1] {
				fmt.Fprintf(&text, "rule R%d(f *Facts) any = %s", i, e)
			}
			text.WriteByte('\n')
		}
		return text.String()
	}
	pkg := loadFolder(t, "meaning")
	_, problems := checkSource(t, pkg, source(nil))
	refused := map[int]bool{}
	for _, d := range problems {
		refused[d.Range.Line()] = refused[d.Range.Line()] || d.Severity == diag.Error
		if strings.Contains(d.Message+d.Hint, "%!") {
			t.Errorf("badly formatted: %s", d)
		}
	}
	program, problems := checkSource(t, pkg, source(refused))
	if program == nil {
		t.Fatal(problems)
	}
	if accepted := len(program.Files[0].Decls); accepted < len(exprs)/10 {
		t.Errorf("only %d of %d expressions were accepted", accepted, len(exprs))
	}
	verify(t, program)
}

func verify(t *testing.T, program *ir.Program) {
	t.Helper()
	seen := map[ir.Expr]bool{}
	var visit func(root, e ir.Expr, optional bool)
	visit = func(root, e ir.Expr, optional bool) {
		if seen[e] || e.Base().Pos.Line == 0 || !wellFormed(e, optional) {
			t.Errorf("%s: in %s, %T %s is shared or ill-formed", e.Base().Pos, root.Base().Text, e, ir.Format(e))
		}
		seen[e] = true
		coalesce, _ := e.(*ir.Coalesce)
		ir.Children(e, func(child *ir.Expr) { visit(root, *child, optional || coalesce != nil && child == &coalesce.X) })
	}
	for _, file := range program.Files {
		for _, decl := range file.Decls {
			ir.Roots(decl, func(root *ir.Expr) { visit(*root, *root, false) })
		}
	}
}

func have(t types.Type, exprs ...ir.Expr) bool {
	for _, e := range exprs {
		if !types.Identical(e.Type(), t) {
			return false
		}
	}
	return true
}

func among(t types.Type, choices ...types.Type) bool {
	for _, choice := range choices {
		if types.Identical(t, choice) {
			return true
		}
	}
	return false
}

func elem(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

func notNil(e ir.Expr) bool {
	switch e.(type) {
	case *ir.NonNil, *ir.Address:
		return true
	}
	return ir.KindOf(e.Type()) != ir.KindPointer
}

// wellFormed restates what package ir says of each node. optional is whether it is left of a `??`.
func wellFormed(e ir.Expr, optional bool) bool {
	switch e := e.(type) {
	case *ir.Const:
		if kind := ir.KindOf(e.Typ); kind.IsInteger() {
			least, _ := ir.Bits(e.Typ)
			_, err := types.Eval(token.NewFileSet(), nil, token.NoPos, fmt.Sprintf("%sint%d(%s)", map[bool]string{true: "u"}[kind == ir.KindUnsigned], least, e.Value.ExactString()))
			return err == nil
		}
	case *ir.NonNil:
		return have(e.Typ, e.X) && (optional || !e.Optional)
	case *ir.Deref:
		return notNil(e.X)
	case *ir.Field:
		return notNil(e.X)
	case *ir.Index:
		return ir.KindOf(e.Index.Type()).IsInteger() && (optional || !e.Optional)
	case *ir.Lookup:
		return have(e.Map.Type().Underlying().(*types.Map).Key(), e.Key) && (optional || !e.Optional)
	case *ir.Coalesce:
		return have(e.Typ, e.X, e.Fallback)
	case *ir.Cond:
		return have(ir.Bool, e.If) && have(e.Typ, e.Then, e.Else)
	case *ir.List:
		return have(elem(e.Typ), e.Elems...)
	case *ir.Convert:
		from, to := ir.KindOf(e.X.Type()), ir.KindOf(e.Typ)
		switch {
		case to.IsInteger() || to == ir.KindDuration || to == ir.KindFraction:
			return (from.IsInteger() || from == ir.KindDuration) && (optional || !e.Optional)
		case from == ir.KindFraction:
			return to == ir.KindFloat
		}
		return types.ConvertibleTo(e.X.Type(), e.Typ)
	case *ir.Arith:
		return have(e.Typ, e.X, e.Y) && (among(e.Typ, ir.Int64) && e.Op != ir.Quo && e.Op != ir.Pow ||
			among(e.Typ, ir.Fraction) && e.Op <= ir.Quo || among(e.Typ, ir.Float64) && e.Op <= ir.Pow)
	case *ir.Neg:
		return have(e.Typ, e.X) && among(e.Typ, ir.Int64, ir.Fraction, ir.Float64, types.Typ[types.Float32])
	case *ir.Concat:
		return have(ir.String, e.Parts...)
	case *ir.And:
		return len(e.Terms) > 1 && have(ir.Bool, e.Terms...)
	case *ir.Or:
		return len(e.Terms) > 1 && have(ir.Bool, e.Terms...)
	case *ir.Compare:
		return have(e.X.Type(), e.Y) || among(e.X.Type(), ir.Int64, ir.Uint64, ir.Float64) && among(e.Y.Type(), ir.Int64, ir.Uint64, ir.Float64)
	case *ir.ListsEqual:
		return have(e.X.Type(), e.Y) && (ir.KindOf(e.X.Type()) == ir.KindSlice || ir.KindOf(e.X.Type()) == ir.KindArray)
	case *ir.InSet:
		for _, v := range e.Set.Values {
			if !have(e.X.Type(), v) || !wellFormed(v, false) {
				return false
			}
		}
	case *ir.InRange:
		return have(e.X.Type(), e.Lo, e.Hi)
	case *ir.InSlice:
		return have(elem(e.Slice.Type()), e.X)
	case *ir.Fold:
		if e.Op <= ir.FoldCount {
			return have(ir.Bool, e.Value)
		}
		return have(e.Typ, e.Value) && (e.Op != ir.FoldSum || among(e.Typ, ir.Int64, ir.Fraction, ir.Float64))
	case *ir.Builtin:
		switch e.Func {
		case ir.FuncAbs, ir.FuncMin, ir.FuncMax:
			return have(e.Typ, e.Args...)
		case ir.FuncRound, ir.FuncFloor, ir.FuncCeil, ir.FuncTrunc:
			return among(e.Args[0].Type(), ir.Fraction, ir.Float64)
		case ir.FuncLen, ir.FuncFormat:
		default:
			return have(ir.String, e.Args...)
		}
	}
	return true
}
