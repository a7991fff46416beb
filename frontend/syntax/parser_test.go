package syntax

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rulegen/rulegen/frontend/diag"
)

func sourceOf(text string) *diag.Source { return diag.NewSource("x.rules", []byte(text)) }

func readEveryForm(t testing.TB) string {
	content, err := os.ReadFile("testdata/every.rules")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, problems := Parse(sourceOf(text))
	if len(problems) > 0 {
		t.Fatalf("%s\nin:\n%.3000s", problems, text)
	}
	return file
}

// dump prints a tree without its positions, as nested lists.
func dump(tree any) string {
	value := reflect.ValueOf(tree)
	if !value.IsValid() || value.IsZero() && value.Kind() != reflect.Int64 {
		return ""
	}
	var parts []string
	add := func(child reflect.Value) {
		if text := dump(child.Interface()); text != "" {
			parts = append(parts, text)
		}
	}
	switch tree := tree.(type) {
	case diag.Range, *diag.Source:
		return ""
	case *Name:
		return tree.Value
	case *StringLit:
		return fmt.Sprintf("%q", tree.Value)
	case *IntLit:
		return tree.Value.String()
	case *DecimalLit:
		return tree.Value.String()
	case *DurationLit:
		return tree.Value.String()
	}
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			add(value.Index(i))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		if name := value.Type().Name(); name != "Binary" && name != "Unary" {
			parts = append(parts, name)
		}
		for _, field := range value.Fields() {
			add(field)
		}
		return "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(tree)
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a or b and c || d":           "(or (or a (and b c)) d)",
		"not x > 2 and y":             "(and (not (> x 2)) y)",
		"!a == b":                     "(not (== a b))",
		"a ? b : c ? d : e":           "(Conditional a b (Conditional c d e))",
		"a - b - c * d div e":         "(- (- a b) (div (* c d) e))",
		"a | b & c xor d << 2":        "(xor (| a (& b c)) (<< d 2))",
		"-a ** b ** -c":               "(- (** a (** b (- c))))",
		"a ?? b ?? -1 in 1 + 1..n":    "(in (?? a (?? b (- 1))) (.. (+ 1 1) n))",
		"x not in [1, 2,]":            "(in true x (List [1 2]))",
		"s matches R as m and m[1]":   "(and (matches s R m) (Index m 1))",
		"o.in.when(1).x":              "(Selector (Call (Selector (Selector o in) when) [1]) x)",
		"contains contains div":       "(contains contains div)",
		"any(x for x in xs if x > 1)": "(Call any [(Comprehension x [(Loop x xs (> x 1))])])",
		"{A: 1, if: {}, 'k': nil}":    `(Record [(Entry A 1) (Entry if (Record)) (Entry "k" (NilLit))])`,
		"a<-1":                        "(< a (- 1))",
		"a\n+ b\n.c":                  "(+ a (Selector b c))",

		"1_000": "1000", "0xFF": "255", "0": "0", "18446744073709551616": "18446744073709551616",
		"1.15": "23/20", "0.5": "1/2", "1h30m": "1h30m0s", "7d": "168h0m0s", "1.5s": "1.5s", "0s": "0s", "250ms": "250ms",
		`"a\tb\'\"\u00e9\xff"`: `"a\tb'\"é\xff"`, `'it\'s "x"'`: `"it's \"x\""`, "`a\\d\r\nb`": `"a\\d\nb"`,
		`"“quoted”，"`: `"“quoted”，"`, "cafe\u0301": "café",
	} {
		x, problems := ParseExpr(sourceOf(text))
		if got := dump(x); got != want || len(problems) > 0 {
			t.Errorf("%s\n got %s\nwant %s\n%s", text, got, want, problems)
		}
	}
}

func TestKeywordsCountOnlyInTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"say a\nmatches = 1":           "[(Say a) (Assign matches 1)]",
		"say = end  end":               "[(Assign say end) (End)]",
		"end(1) match.Run() say (1)":   "[(CallStmt (Call end [1])) (CallStmt (Call (Selector match Run))) (Say (Paren 1))]",
		"say state\nstate = rule":      "[(Say state) (Assign state rule)]",
		"match x { case contains {} }": "[(Match x [(Case [(CaseTest contains)] (Block))])]",
	} {
		flow := mustParse(t, "flow F() { state main {\n"+text+"\n} }").Decls[0].(*Flow)
		if got := dump(flow.States[0].Body.Stmts); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"expect fails f(1)":    "(Expect true (Call f [1]))",
		"expect fails (a) / b": "(Expect true (/ (Paren a) b))",
		"expect fails(a)":      "(Expect (Call fails [a]))",
		"expect fails > 1":     "(Expect (> fails 1))",
	} {
		if got := dump(mustParse(t, `test "t" { `+text+" }").Decls[0].(*Test).Body.Stmts[0]); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTypes(t *testing.T) {
	for text, want := range map[string]string{
		"**p.T":                     "(PointerType (PointerType (NamedType p T)))",
		"map[K][2][]V":              "(MapType (NamedType K) (ArrayType 2 (SliceType (NamedType V))))",
		"Pair[A, *B]":               "(NamedType Pair [(NamedType A) (PointerType (NamedType B))])",
		"func(A, B) C":              "(FuncType [(Field (NamedType A)) (Field (NamedType B))] [(Field (NamedType C))])",
		"func(a, b T, c ...U)":      "(FuncType [(Field [a b] (NamedType T)) (Field [c] (NamedType U) true)])",
		"func(xs []T) (G[T], E)":    "(FuncType [(Field [xs] (SliceType (NamedType T)))] [(Field (NamedType G [(NamedType T)])) (Field (NamedType E))])",
		"struct{ X, Y int; *Base }": "(StructType [(Field [X Y] (NamedType int)) (Field (PointerType (NamedType Base)))])",
	} {
		if got := dump(mustParse(t, "rule R() "+text+" = nil").Decls[0].(*Rule).Result); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDocIsTheCommentDirectlyAbove(t *testing.T) {
	file := mustParse(t, "// apart\n\n// One.\n//\n//\tcode\nconst A = 1 // trailing\nconst B = 2\n// apart\n\nconst C = 3")
	var docs []string
	for _, decl := range file.Decls {
		docs = append(docs, decl.(NamedDecl).Head().Doc)
	}
	if diff := cmp.Diff([]string{"One.\n\n\tcode", "", ""}, docs); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	clean := readEveryForm(t) + "const Raw = `two\nlines`\n"
	want := dump(mustParse(t, clean))
	for name, text := range map[string]string{
		"byte order mark":     "\uFEFF" + clean,
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":                strings.ReplaceAll(clean, "    ", "\t"),
		"non-breaking spaces": strings.NewReplacer(" = ", "\u00A0=\u202F", "// Ticket is", "//\u00A0Ticket\u00A0is").Replace(clean),
		"ideographic spaces":  strings.ReplaceAll(clean, " then ", "\u3000then\u200B "),
		"no last line end":    strings.TrimSpace(clean),
	} {
		if got := dump(mustParse(t, text)); got != want {
			t.Errorf("%s changes the tree:\n%s", name, cmp.Diff(want, got))
		}
	}
}

func TestRangeOfFindsWhereAByteWasWritten(t *testing.T) {
	x, _ := ParseExpr(sourceOf(`"\\d\u00e9é("`))
	for offset, want := range []string{`\\`, "d", `\u00e9`, `\u00e9`, "é", "é", "(", `"`} {
		if got := x.(*StringLit).RangeOf(offset).Text(); got != want {
			t.Errorf("RangeOf(%d) = %s, want %s", offset, got, want)
		}
	}
}

func TestLargeInputIsAdmitted(t *testing.T) {
	rules := strings.Repeat("\"label\": when e.Country in [\"A\", \"B\"] and e.Age > 17 then 1\n", 100_000)
	if body := mustParse(t, "ruleset R(e E) sum int {\n"+rules+"}").Decls[0].(*RuleSet).Body; len(body) != 100_000 {
		t.Errorf("got %d rules", len(body))
	}
	mustParse(t, "const A = a"+strings.Repeat(" or a", MaxChain))
	mustParse(t, "const A = "+strings.Repeat("(", MaxNesting-1)+"1"+strings.Repeat(")", MaxNesting-1))
}

func TestEveryRecursionHasALimit(t *testing.T) {
	const levels = MaxNesting + 1
	for text, want := range map[string]string{
		strings.Repeat("[x for x in ", levels) + "a" + strings.Repeat("]", levels):    "nested more than",
		strings.Repeat("sum(x for x in ", levels) + "a" + strings.Repeat(")", levels): "nested more than",
		"((((a" + strings.Repeat(strings.Repeat("+a", MaxChain)+")", 4):               "operators deep",
		"((((a" + strings.Repeat(strings.Repeat(".a", MaxChain)+")", 4):               "operators deep",
		"a" + strings.Repeat("==a", MaxHeight+1):                                      "operators deep",
	} {
		if _, problems := ParseExpr(sourceOf(text)); !slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool { return strings.Contains(d.Message, want) }) {
			t.Errorf("%.30s is not refused as %q", text, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readEveryForm(f))
	for _, test := range syntaxErrors {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, problems := Parse(sourceOf(text))
		if len(problems) == 0 {
			checkFormatting(t, text, file)
		} else if !strings.HasPrefix(problems.String(), "x.rules:") {
			t.Errorf("an error has no position:\n%s", problems)
		}
	})
}
