package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFormat(t *testing.T) {
	every := readEveryForm(t)
	for _, test := range []struct{ text, want string }{
		{every, every},
		{"", ""},
		{"traced  rule A()int=1\nservice S{A ,B}service T\n{A,\nB,}", "traced rule A() int = 1\nservice S { A, B }\nservice T {\n    A,\n    B,\n}\n"},
		{"const A = { x [ 0 ..< 1 ] for x in xs order by x desc , -y group by k }+[p for x in xs with p=0]", "const A = {x[0..<1] for x in xs order by x desc, -y group by k} + [p for x in xs with p = 0]\n"},
		{"type A {kind string ...}\ntype B {\nx, y int, ... }", "type A { kind string  ... }\ntype B {\n    x, y int,\n    ...\n}\n"},
		{`const A = f"{{ {  x+1 }  {f( 'a' )}{ {"a":1}["a"] } " in 0 ..< 1`, `const A = f"{{ {x + 1}  {f('a')}{ {"a": 1}["a"]} " in 0..<1` + "\n"},
		{"\n\nconst   A=[ 1,-2 ]   const B=a?b:c  \n\n\n\nconst C = - -1", "const A = [1, -2]\nconst B = a ? b : c\n\nconst C = --1\n"},
		{
			"ruleset R( o*O )first int\n{\n\n\t\"a\" : when o . A in 1 .. 2 then 1 \"long\":when f (o) [0] then 2\n\n otherwise 3 }\nconst A = 1",
			"ruleset R(o *O) first int {\n    \"a\":    when o.A in 1..2 then 1\n    \"long\": when f(o)[0] then 2\n\n    otherwise 3\n}\n\nconst A = 1\n",
		},
		{
			"flow F(){\nstate main{\nif a{say 1 end}\nelse{\nend}}}",
			"flow F() {\n    state main {\n        if a { say 1  end } else {\n            end\n        }\n    }\n}\n",
		},
		{"const A = f(g(\n1,\n{\nB: 2,\n}))", "const A = f(g(\n    1,\n    {\n        B: 2,\n    }))\n"},
	} {
		got, problems := Format(sourceOf(test.text))
		if diff := cmp.Diff(test.want, got); diff != "" || len(problems) > 0 {
			t.Errorf("(-want +got):\n%s%s", diff, problems)
		}
	}
}

func comments(text string) (found []string) {
	for _, p := range readPieces(sourceOf(text), nil) {
		if p.kind == comment {
			found = append(found, p.text)
		}
	}
	return found
}

// checkFormatting checks that formatting keeps the tree, docs included, and the comments, and is done after one run.
func checkFormatting(t *testing.T, text string, file *File) {
	t.Helper()
	once, _ := Format(sourceOf(text))
	if diff := cmp.Diff(dump(file), dump(mustParse(t, once))); diff != "" {
		t.Fatalf("formatting changes the tree of\n%s\n%s", text, diff)
	}
	if diff := cmp.Diff(comments(text), comments(once)); diff != "" {
		t.Fatalf("formatting changes the comments of\n%s\n%s", text, diff)
	}
	if twice, _ := Format(sourceOf(once)); twice != once {
		t.Fatalf("formatting again changes\n%s\n%s", text, cmp.Diff(once, twice))
	}
}

// TestFormatKeepsTreeAndComments puts random space and comments between the tokens of every form of the language.
func TestFormatKeepsTreeAndComments(t *testing.T) {
	pieces := readPieces(sourceOf(readEveryForm(t)), nil)
	gaps := []string{"", " ", "\t  ", "\n", "\r\n\n\n", " // c%d\n", "\n// c%d\n", "\n\n// c%d\n\n", " /* c%d */ ", "\n/* c%d */", " /* c%d\n */ "}
	random := rand.New(rand.NewPCG(1, 2))
	parsed := 0
	const rounds = 400
	for range rounds {
		var text strings.Builder
		rarity := 1 + random.IntN(60)
		for i, p := range pieces {
			gap := " "
			if p.breaks > 0 {
				gap = "\n"
			}
			if keepsMeaning := p.text != "(" && p.text != "[" && (i == 0 || pieces[i-1].kind != comment); keepsMeaning && random.IntN(rarity) == 0 {
				gap = strings.Replace(gaps[random.IntN(len(gaps))], "%d", fmt.Sprint(i), 1)
			}
			if gap == "" && i > 0 && p.kind != symbol && pieces[i-1].kind != symbol {
				gap = " "
			}
			text.WriteString(gap + p.text)
		}
		if file, problems := Parse(sourceOf(text.String())); len(problems) == 0 {
			parsed++
			checkFormatting(t, text.String(), file)
		}
	}
	if parsed < rounds/2 {
		t.Errorf("only %d of %d layouts parse", parsed, rounds)
	}
}
