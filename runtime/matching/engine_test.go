package matching

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
)

var enginePatterns = flag.Int("patterns", 400, "how many random patterns to try the engine on")

// programOf writes regexp's own program for a pattern as Engine.Program.
func programOf(pattern string) string {
	tree, _ := syntax.Parse(pattern, syntax.Perl)
	prog, _ := syntax.Compile(tree.Simplify())
	assertions := []syntax.EmptyOp{
		syntax.EmptyBeginText, syntax.EmptyEndText, syntax.EmptyBeginLine, syntax.EmptyEndLine,
		syntax.EmptyWordBoundary, syntax.EmptyNoWordBoundary,
	}
	const nothing = "g9999" // a slot that no pattern here has
	var charSets []string
	words := []string{fmt.Sprint(nothing, ">", prog.Start)} // in place of regexp's first, which fails
	for _, in := range prog.Inst[1:] {
		word := nothing
		switch in.Op {
		case syntax.InstAlt:
			word = fmt.Sprint("s", in.Arg)
		case syntax.InstCapture:
			word = fmt.Sprint("g", in.Arg)
		case syntax.InstEmptyWidth:
			word = fmt.Sprint("a", slices.Index(assertions, syntax.EmptyOp(in.Arg)))
		case syntax.InstMatch:
			word = "m"
		case syntax.InstRune1:
			word = fmt.Sprint("c", in.Rune[0])
		case syntax.InstRune, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			charSet := strings.ReplaceAll(strings.TrimSuffix(fmt.Sprint(in.Rune), "]"), " ", ",")
			if !slices.Contains(charSets, charSet) {
				charSets = append(charSets, charSet)
			}
			word = fmt.Sprint("k", slices.Index(charSets, charSet))
		}
		words = append(words, fmt.Sprint(word, ">", in.Out))
	}
	return strings.Join(append(charSets, words...), " ")
}

// checkEngines compares each configuration of the engine with regexp, on all matches of each text.
func checkEngines(t *testing.T, pattern string, texts ...string) {
	t.Helper()
	want, program := regexp.MustCompile(pattern), programOf(pattern)
	atStart := regexp.MustCompile(`^(?:` + pattern + `)`)
	engines := []*Engine{{Program: program}, {Program: program, Shortcut: Backtrack}, {Program: program, MinimalCache: true}}
	for _, s := range texts {
		all, anchored := want.FindAllStringSubmatchIndex(s, -1), atStart.FindStringSubmatchIndex(s)
		for _, e := range engines {
			check := func(what string, got, want any) {
				t.Helper()
				if fmt.Sprint(got) != fmt.Sprint(want) {
					t.Fatalf("%q on %.200q, backtrack=%t minimalCache=%t: %s = %.200v, want %.200v", pattern, s, e.Shortcut != nil, e.MinimalCache, what, got, want)
				}
			}
			re := &Compiled{Names: want.SubexpNames(), Search: e.Search}
			check("groups", re.FindAllStringSubmatchIndex(s, -1), all)
			var spans [][]int
			groups := make([]int, 2*len(re.Names))
			for _, match := range all {
				spans = append(spans, match[:2])
				e.Resolve(s, match[0], match[1], groups)
				check("Resolve", groups, match)
			}
			check("spans", re.FindAllStringIndex(s, -1), spans)
			check("Matches", e.Matches(s, 0, false), all != nil)
			check("anchored Matches", e.Matches(s, 0, true), anchored != nil)
			if start, _ := e.Find(s, 0, true, groups); start < 0 {
				groups = nil
			}
			check("anchored Find", groups, anchored)
		}
	}
}

func randomText(r *rand.Rand, length int, pieces ...string) string {
	var text strings.Builder
	for range length {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomPattern(r *rand.Rand, depth int) (pattern string) {
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(2) == 0 {
			pattern += "(" + randomPattern(r, depth-1) + randomText(r, 1, "", "", "|", "|"+randomPattern(r, depth-1)) + ")"
		} else {
			pattern += randomText(r, 1, strings.Fields(`x x y é 语 [xy] [xé𝛑] . (?s:.) [^x] \w \s \x{FFFD} ^ $ \b \B (?m:^) (?m:$)`)...)
		}
		pattern += randomText(r, 1, "", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,3}?", "{1,9}", "{0,40}")
	}
	return pattern
}

func TestEngineOnRandomPatterns(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range *enginePatterns {
		pattern := randomPattern(r, r.IntN(3))
		if _, err := regexp.Compile(pattern); err != nil {
			continue
		}
		texts := []string{""}
		for _, length := range []int{1, 2, 3, 5, 8, 20, 60} {
			texts = append(texts, randomText(r, length, "x", "x", "x", "y", "y", "é", "语", "𝛑", " ", "\n", "\xe8", "\xaf", string(unicode.MaxRune)))
		}
		checkEngines(t, pattern, texts...)
	}
}

// TestEngineOnLongText uses texts that need several of the walker's blocks, that overflow the cache
// of states, or whose preferred match ends long after the earliest one.
func TestEngineOnLongText(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	noise := randomText(r, 8000, "x", "é")
	for _, pattern := range []string{`(x|xé|é)+$`, `(.*)x(.{20})y`, `(.{20})x(.*)y`, `x(.{0,70}?)é{9}`, `x(.*z)?`, `((x*)é*)*y`} {
		checkEngines(t, pattern, noise[:3000]+"\n"+"x"+strings.Repeat("é", 20)+"y", "y"+noise+"zx"+strings.Repeat("é", 20)+"y")
	}
}

func TestEngineKeepsItsMemoryBounded(t *testing.T) {
	e := &Engine{Program: programOf(`(.{30})x(.*)x.{30}y`)}
	s := randomText(rand.New(rand.NewPCG(9, 9)), 1<<17, "x", "z") + strings.Repeat("x", 31) + "y"
	m := e.borrow()
	if _, end := e.find(m, s, 0, false, make([]int, 6)); end != len(s) {
		t.Errorf("the match ends at %d, want %d", end, len(s))
	}
	if words := len(m.states.table) + len(m.walker.states.table) + len(m.walker.keys) + 2*len(m.walker.trace); words > 4*m.states.limit {
		t.Errorf("the search holds %d words", words)
	}
}

func TestEngineIsSharedByGoroutines(t *testing.T) {
	e := &Engine{Program: programOf(`(x|xy)+(z)`), Shortcut: Backtrack}
	var all sync.WaitGroup
	for n := range 8 {
		all.Add(1)
		go func() {
			defer all.Done()
			s, anchored := strings.Repeat("xy", n+1)+"z", n%2 == 0
			if _, end := e.Find(s, 0, anchored, make([]int, 6)); end != len(s) || !e.Matches(s, 0, anchored) {
				t.Errorf("the match in %q ends at %d", s, end)
			}
		}()
	}
	all.Wait()
}

func TestEngineDoesNotAllocateOnceWarm(t *testing.T) {
	for _, e := range []*Engine{{Program: programOf(`(x|xy)+(z)`), Shortcut: Backtrack}, {Program: programOf(`(x|xy)+(z)`)}} {
		m := e.borrow() // the race detector empties pools at random
		allocations := testing.AllocsPerRun(10, func() {
			var groups [6]int
			e.find(m, "a xyxz", 0, false, groups[:])
		})
		if allocations != 0 {
			t.Errorf("%v allocations, want none", allocations)
		}
	}
}
