package check_test

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// It has an unknown name, a wrong type and a syntax error. «1» and so on mark places.
const halfWritten = `// Limit is low.
const Limit = 5
ruleset Judge(f *Facts) first string {
    let early = f.«1»Text + "é"
    «2»
    when nonsense > 1 then 7
    when any(«3»n > «4»Limit for n in f.Ints) then «5»lower(«6»early)
    let late = «7»Judge2(f)
    when f. then
    otherwise ""
}
rule Judge2(f *Facts) bool = «8»f.Flag
flow Chat() {
    var tries = 0
    state main { «9»tries = 1  goto «0»next }
    state next { end }
}
`

func edit(t *testing.T, pkg *load.Package, text string) (*check.Info, *diag.Source, diag.List) {
	t.Helper()
	source := diag.NewSource(pkg.Files[0].Source.Name, []byte(text))
	file, _ := syntax.Parse(source)
	edited, _ := pkg.Edited(file)
	info, problems := check.Describe(edited)
	return info, source, problems
}

func TestInfoAfterErrors(t *testing.T) {
	pkg := loadFolder(t, "meaning")
	t.Setenv("PATH", "") // so that loading would fail
	text, marks := "", map[byte]int{}
	for i, part := range strings.Split(halfWritten, "«") {
		if i > 0 {
			marks[part[0]], part = len(text), part[len("1»"):]
		}
		text += part
	}
	info, source, problems := edit(t, pkg, text)
	if info.Program != nil || len(problems) != 2 {
		t.Fatalf("want two errors and no program:\n%s", problems)
	}

	typeName := func(t types.Type) string { return types.TypeString(t, func(*types.Package) string { return "" }) }
	for mark, want := range map[byte]string{
		'1': "Text, , line 0, string", '3': "n, an element, line 7, int", '4': "Limit, a constant, line 2, int64",
		'5': "lower, a built-in function, line 0, <nil>", '6': "early, a let, line 4, string",
		'7': "Judge2, a rule, line 12, func(*Facts) (bool, error)", '8': "f, a parameter, line 12, *Facts",
		'9': "tries, a var, line 14, int64", '0': "next, a state, line 16, <nil>",
	} {
		_, o := check.Innermost(info.Names, source, marks[mark])
		if o == nil {
			t.Errorf("no object at %c, want %s", mark, want)
		} else if got := fmt.Sprintf("%s, %s, line %d, %s", o.Name, o.Kind, o.At.Line(), typeName(o.Type)); got != want {
			t.Errorf("at %c: got %s, want %s", mark, got, want)
		} else if o.At.Source != nil && info.Names[o.At] != o {
			t.Errorf("%s is another object where it is declared", o.Name)
		}
	}
	for expr, want := range map[string]string{`f.Text + "é"`: "string", "n > Limit": "bool", "f.Ints": "[]int", "Judge2(f)": "bool", "nonsense": "<nil>"} {
		start := strings.Index(text, expr)
		if got := typeName(info.Types[source.Range(start, start+len(expr))]); got != want {
			t.Errorf("%s has the type %s, want %s", expr, got, want)
		}
	}
	for mark, want := range map[byte]string{'1': "f", '2': "early f", '3': "early f n", '7': "early f", '8': "f", '9': "tries"} {
		var locals, all []string
		for _, o := range info.Scope(source, marks[mark]) {
			all = append(all, o.Name)
			if slices.Contains([]string{"a let", "a parameter", "an element", "a var"}, string(o.Kind)) {
				locals = append(locals, o.Name)
			}
		}
		if got := strings.Join(locals, " "); got != want || !slices.Contains(all, "Limit") || !slices.Contains(all, "Facts") || !slices.Contains(all, "round") {
			t.Errorf("in scope at %c: %s; want the locals %s, and all else", mark, all, want)
		}
	}
}

func TestEditSaysWhenItNeedsAnImport(t *testing.T) {
	pkg := loadFolder(t, "meaning")
	for text, want := range map[string]bool{"rule A() int = 1": true, `import "time"`: true, `import "net/netip"`: false} {
		file, _ := syntax.Parse(diag.NewSource("new.rules", []byte(text)))
		if edited, complete := pkg.Edited(file); complete != want || len(edited.Files) != len(pkg.Files)+1 {
			t.Errorf("%s: complete is %v, with %d files", text, complete, len(edited.Files))
		}
	}
}

func TestTextIsCheckedAsItIsTyped(t *testing.T) {
	pkg := loadFolder(t, "meaning")
	whole := strings.NewReplacer("«", "/*", "»", "*/").Replace(halfWritten) + `test "t" { start Chat()  expect done }`
	for end := range whole {
		info, source, _ := edit(t, pkg, whole[:end])
		if len(info.Scope(source, end)) == 0 {
			t.Fatalf("nothing is in scope after %q", whole[:end])
		}
	}
}
