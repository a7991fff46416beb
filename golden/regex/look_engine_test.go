package regex

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/runtime/matching"
)

// lookEnginesOf returns the program of source, and the pattern as two regexes on the runtime's
// LookEngine: as users get it, and with nothing but tiny tables.
func lookEnginesOf(t *testing.T, source string) (program string, regexes [2]*matching.Compiled) {
	t.Helper()
	p, err := regex.Parse(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	program = p.Program.Encode()
	for i := range regexes {
		engine := &matching.LookEngine{Program: program, TablesOnly: i == 1, MinimalCache: i == 1}
		regexes[i] = &matching.Compiled{Names: p.Names, Search: engine.Search}
	}
	return program, regexes
}

func TestLookEngineExamples(t *testing.T) {
	for _, c := range []struct{ source, text, want string }{
		{`(?<=(\d+)(\d+))x`, "1234x", "[[4 5 0 1 1 4]]"}, // the group on the right is read first
		{`(?:(?=(a)|(b)).)+`, "aba", "[[0 3 2 3 1 2]]"},
		{`(?!(a)b)a`, "abac", "[[2 3 -1 -1]]"},
		{`(?=(a))ax|a`, "a", "[[0 1 -1 -1]]"},
		{`(?>a|ab)c`, "abc ac", "[[4 6]]"},
		{`(?>(?>a*)b|a)+c`, "aac", "[[0 3]]"},
		{`(?<=a(?>a*))b|(?<=(?>a*)a)c`, "aab aac", "[[6 7]]"},
		{`(?<=é(?!.*x)).`, "é1x\né\xff", "[[7 8]]"},
		{`(?u)\b`, "é ٢", "[[0 0] [2 2] [3 3] [5 5]]"},
		{`\Z`, "a\n\n", "[[2 2] [3 3]]"},
	} {
		_, regexes := lookEnginesOf(t, c.source)
		for i, re := range regexes {
			if got := fmt.Sprint(re.FindAllStringSubmatchIndex(c.text, -1)); got != c.want {
				t.Errorf("engine %d finds %s in %q at %s; want %s", i, c.source, c.text, got, c.want)
			}
		}
	}
}

// randomLookPattern returns a pattern over a, b and é, nested depth levels deep, whose groups begin
// with one of openers.
func randomLookPattern(r *rand.Rand, depth int, openers []string) string {
	oneOf := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		return oneOf("a", "b", "é", ".", "", `\b`, "$", "a*", "b??")
	}
	inner := randomLookPattern(r, depth-1, openers) + oneOf("", "", "|") + randomLookPattern(r, r.IntN(depth), openers)
	return oneOf(openers...) + inner + ")" + oneOf("", "", "", "*", "+?", "?", "{2}")
}

// The backtracker, the tables and the stream use three different methods, so each checks the others.
// On the patterns that have no lookaround or atomic group, regexp checks them too.
func TestLookEngineMethodsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	openers := []string{"(", "(?:", "(?>", "(?=", "(?!", "(?<=", "(?<!"}
	for n := range 1500 {
		source := randomLookPattern(r, 1+n%4, openers[:[]int{2, 3, 7, 7, 7}[n%5]])
		program, regexes := lookEnginesOf(t, source)
		text := ""
		for range r.IntN(60) {
			text += []string{"a", "a", "b", "é", " ", "\n", "\xc3"}[r.IntN(7)]
		}
		got := fmt.Sprint(regexes[0].FindAllStringSubmatchIndex(text, -1))
		if tables := fmt.Sprint(regexes[1].FindAllStringSubmatchIndex(text, -1)); tables != got {
			t.Fatalf("%s in %q: backtracking finds %s, and tables find %s", source, text, got, tables)
		}
		if plain, err := regexp.Compile(source); err == nil && fmt.Sprint(plain.FindAllStringSubmatchIndex(text, -1)) != got {
			t.Fatalf("%s in %q: regexp does not find %s", source, text, got)
		}
		stream := matching.NewLookStream(program)
		for end := 0; end <= len(text); end += r.IntN(8) {
			if want := regexes[0].FindStringIndex(text[:end]) != nil; stream.Matches(text[:end]) != want {
				t.Fatalf("%s in %q: the stream does not say %t", source, text[:end], want)
			}
		}
	}
}

// A lookbehind is read from right to left, so a loop in it repeats what is written before it.
func TestLookbehindThatRereadsHasABudget(t *testing.T) {
	for source, want := range map[string]bool{
		`^\w*+(?<=(?=.*z)\w+)`:  true,
		`^\w*+(?<=(?<=z.*)\w+)`: true,
		`^\w*+(?<=(?>z\w*)\w+)`: true,
		`^\w*+(?<=\w+(?=.*z))`:  false,
	} {
		if got := lowered(t, source).Find.Budgeted; got != want {
			t.Errorf("whether %s has a budget is %t; want %t", source, got, want)
		}
	}
}

// Each case would take minutes if its time grew with the square of the text.
func TestLookEngineIsLinear(t *testing.T) {
	const n = 120_000
	text := "b" + strings.Repeat("a", n) + "z"
	for source, want := range map[string]int{
		`a(?=.*z)`:                  n,
		`(?<=(b.*))a(?=(a*))`:       n,
		`(?=(a|aa)*b)a`:             0,
		`(?:(?>a*)b|a)*c`:           0,
		`(?<!b(?:a*)*)a`:            0,
		`(?=(?<=(?=.*z)^.*).*z)aaa`: n / 3,
	} {
		_, regexes := lookEnginesOf(t, source)
		if got := len(regexes[0].FindAllStringSubmatchIndex(text, -1)); got != want {
			t.Errorf("%s has %d matches; want %d", source, got, want)
		}
	}
	text = "no" + strings.Repeat("a!", n/6)
	for _, source := range []string{`(?<!n)o.*!$`, `(?<!n)o++.*!$`, `a(?=.*z)`, `(?<=z.*)a`, `(?>.*)a`} {
		program, _ := lookEnginesOf(t, source)
		stream := matching.NewLookStream(program)
		for end := 0; end < len(text); end += 3 {
			if stream.Matches(text[:end]) {
				t.Fatalf("the stream finds %s in the first %d bytes", source, end)
			}
		}
	}
}
