package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/irtest"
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
	f.Age f.Next f.Ints f.Tiers f.Array f.Counts f.Any f.Func f.Inner (f.I/3) f.Times f.Null f.Addr
	0 7 -1 300 5000000000 18446744073709551615 18446744073709551616 0.5 (10**300) "a" Gold Fee true 2s
	time("2026-01-31T00:00:00Z") nil [] [1,300] ["a"] [f.I,0.5] {} date("2026-01-31") fail("x")`)

var forms = []string{
	"# + #", "# - #", "# * #", "# / #", "# div #", "# << #", "# ** #", "# == #", "# < #", "# in #", "# in [#]", "# in 1..#",
	"# contains #", "# ?? #", "(f.Flag ? # : #)", "min(#, #)", "(#)[#]", "[#, #]", "first(#, #)",
	"-#", "not #", "abs(#)", "round(#)", "int(#)", "float(#)", "string(#)", "len(#)", "time(#)", "Cents(#)",
	"sum(#)", "max(#)", "any(#)", "sum(# for x in f.Ints)", "min(# for x in 1..3)", "total(#)", "boxed(#)", "aged(#)", "(#).I",
	"[# for x in f.Ints]", "# in [x for x in f.Ints]", "[x for x in #]", "values(#)", "date(#)", "addDays(#, f.I)",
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
	if err := irtest.Verify(program); err != nil {
		t.Error(err)
	}
}
