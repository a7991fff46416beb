package matching_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/ir/pattern"
	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/matching"
)

var readerSets = flag.Int("sets", 600, "how many random sets to try on streams")

// setOf returns a set whose patterns are labelled with their sources. They all share one automaton;
// the golden tests give streams to generated sets, which take every route.
func setOf(t *testing.T, sources ...string) *matching.LookSet {
	t.Helper()
	set := &matching.LookSet{Set: matching.Set{CacheBytes: 1 << 20}, Exact: make([]string, len(sources))}
	for i, source := range sources {
		p, err := regex.Parse(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		program := p.Program
		if program.Extended() {
			set.Exact[i], program = program.Encode(), pattern.Compile(pattern.Relaxed(pattern.WithoutGroups(p.Root)))
		}
		set.Patterns = append(set.Patterns, matching.Pattern{Name: source, Source: source, Program: program.Encode()})
		set.Seeking = append(set.Seeking, uint32(i))
	}
	return set
}

// readerFunc is a function as an io.Reader.
type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// randomPattern returns a pattern nested depth levels deep, whose groups begin with one of openers.
func randomPattern(r *rand.Rand, depth int, openers []string) string {
	oneOf := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		return oneOf("a", "b", "ab", "é", "語", ".", "(?s:.)", `\s`, "[^a]", "", `\b`, `\B`, "$", "^", "(?m:$)", "(?m:^)", "a*", "b??", ".*", `\w{0,3}`)
	}
	inner := randomPattern(r, depth-1, openers) + oneOf("", "", "|") + randomPattern(r, r.IntN(depth), openers)
	return oneOf(openers...) + inner + ")" + oneOf("", "", "", "", "*", "+?", "?", "{2}")
}

func TestReaderAgreesWithMatchesOnAnyCuts(t *testing.T) {
	openers := []string{"(?:", "(?:", "(?>", "(?=", "(?!", "(?<=", "(?<!"}
	for n := range *readerSets {
		r := rand.New(rand.NewPCG(uint64(n), 1))
		var sources []string
		for range 1 + r.IntN(4) + n%3/2*6 {
			kinds := openers[:[]int{1, 3, 7, 7}[n%4]]
			sources = append(sources, randomPattern(r, r.IntN(4), kinds)+randomPattern(r, r.IntN(2), kinds))
		}
		set := setOf(t, sources...)
		set.CacheBytes, set.LongGap = r.IntN(2)<<20, 2*r.IntN(2)
		for range 4 {
			text := ""
			for range r.IntN(80) {
				text += []string{"a", "a", "a", "b", "b", "é", "語", " ", "\n", "\xe8\xaa", "\xa9"}[r.IntN(11)]
			}
			var got, want []rulegen.StreamMatch
			for m := range set.Matches(text) {
				line := int64(1 + strings.Count(text[:m.Start], "\n"))
				want = append(want, rulegen.StreamMatch{Pattern: m.Pattern, Start: int64(m.Start), End: int64(m.End), Line: line, Text: text[m.Start:m.End]})
			}
			for i := range set.Len() {
				own := slices.DeleteFunc(slices.Clone(want), func(m rulegen.StreamMatch) bool { return m.Pattern != i })
				if spans := set.Regex(i).FindAllStringIndex(text, -1); !slices.EqualFunc(own, spans, func(m rulegen.StreamMatch, span []int) bool {
					return int(m.Start) == span[0] && int(m.End) == span[1]
				}) {
					t.Fatalf("set %d, %q in %q: Matches gives %v, and pattern %d by itself %v", n, sources, text, own, i, spans)
				}
			}
			rest, most := strings.NewReader(text), 1<<r.IntN(6)
			cut := readerFunc(func(p []byte) (int, error) { return rest.Read(p[:min(len(p), 1+r.IntN(most))]) })
			for m, err := range set.MatchesReaderWithin(cut, 1<<r.IntN(9), 1<<20, r.IntN(12)) {
				if err != nil && got == nil && strings.Contains(err.Error(), "lookbehind") {
					want = nil
				} else {
					got = append(got, m)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("set %d, %q in %q:\n got %v\nwant %v", n, sources, text, got, want)
			}
		}
	}
}

// In each text, a | stands before the reads. The result has a | for each read too, between the matches.
func TestReaderYieldsAsSoonAsItCan(t *testing.T) {
	for _, c := range []struct{ patterns, text, want string }{
		{`abc`, "|ab|c|ab", "||abc,||"},
		{`(?is)kiss.*?; x`, "|\u212Aiſs x|;|x", "||\u212Aiſs x;,x,|x,|"},
		{`é`, "|\xc3|\xa9|", "||é,|"},
		{`\d+ a.*z`, "|1 2|3 a4| 5|\n", "|1,|23,||4,5,|"},
		{`key\b`, "|key|s key| ", "|||key,|"},
		{`end$`, "|end| end", "|||end,"},
		{`(?m)end$`, "|end|\n", "||end,|"},
		{`a|ab`, "|a|b", "|a,||"},
		{`ab|a`, "|a|c", "||a,|"},
		{`a ab`, "|a|b", "|a,|ab,|"},
		{`ab a`, "|a|b", "||ab,a,|"},
		{`(?s)<.*?> x`, "|<x|\n>|x", "||<x\n>,x,|x,|"},
		{`"[^"]*" x`, `|"a"|x`, `|"a",|x,|`},
		{`a.{0,40}b`, "|ab" + strings.Repeat(" ", 39) + "| ", "||ab,|"},
		{`a(?=.*z)`, "|ab|z|b", "||a,||"},
		{`a(?!bc)`, "|ab|d", "||a,|"},
		{`(?=.*z)ab c`, "|ac|x", "|c,||"},
		{`(?<=k=\s*)\d`, "|k= | 1|2", "||1,||"},
		{`a++b`, "|aa|b|c", "||aab,||"},
		{`a\Z`, "|a\n|a\n", "|||a,"},
	} {
		got, pieces := "", strings.Split(strings.TrimSuffix(c.text, "|"), "|")[1:]
		source := readerFunc(func(p []byte) (n int, err error) {
			if got += "|"; len(pieces) == 0 {
				return 0, io.EOF
			}
			n, pieces = copy(p, pieces[0]), pieces[1:]
			return n, nil
		})
		for m := range setOf(t, strings.Fields(c.patterns)...).MatchesReader(source) {
			got += m.Text + ","
		}
		if got != c.want {
			t.Errorf("%s in %q gives %q; want %q", c.patterns, c.text, got, c.want)
		}
	}
}

// Each case would take a minute or more if its time grew with the square of the text.
func TestReaderIsLinear(t *testing.T) {
	const n = 50_000
	text := "b" + strings.Repeat("a", n) + "\nz"
	for source, want := range map[string]int{
		`a`: n, `a+`: 1, `(?s)b.*?z`: 1, `a.*\ny`: 0, `a(?=.*\nz)`: n, `b(?=(?:aa)*\ny)`: 0, `(?<=b.*)a`: n, `(?<!b.*)a`: 0, `a*+y`: 0,
	} {
		for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			got := 0
			for _, err := range setOf(t, source).MatchesReader(reader) {
				if got++; err != nil {
					t.Fatal(err)
				}
			}
			if got != want {
				t.Errorf("%s has %d matches; want %d", source, got, want)
			}
		}
	}
}

func TestReaderMemoryDoesNotGrow(t *testing.T) {
	set := setOf(t, `(?s)<.*?>`, `"[^"]*"`, `(?<=id=\s*)\d+(?!.*x)`, `\Aone`)
	block, blocks := `<a> "b" id= 7`+strings.Repeat(" filler\n", 4000), 0
	var heaps []int64
	source := readerFunc(func(p []byte) (int, error) {
		if blocks++; blocks == 20 || blocks == 300 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heaps = append(heaps, int64(stats.HeapAlloc))
		}
		if blocks > 300 {
			return 0, io.EOF
		}
		return copy(p, block), nil
	})
	count := 0
	for range set.MatchesReader(source) {
		count++
	}
	if growth := heaps[1] - heaps[0]; count != 3*300 || growth > 1<<20 {
		t.Errorf("found %d matches, and 9 MB of text took %d more bytes", count, growth)
	}
}

func TestReaderErrors(t *testing.T) {
	long := "a<" + strings.Repeat("x", 2<<20)
	for _, c := range []struct {
		patterns string
		source   io.Reader
		want     string
	}{
		{`a b$`, io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(errors.New("broken"))), "a,broken"},
		{`a b+`, iotest.DataErrReader(io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(io.ErrUnexpectedEOF))), "a,unexpected EOF"},
		{`a`, readerFunc(func([]byte) (int, error) { return 0, nil }), io.ErrNoProgress.Error()},
		{`a <.*>`, strings.NewReader(long), `a,rulegen: the pattern "<.*>" needs more than 1 MiB of the stream at once, from byte 1 on`},
		{`a <(?=.*>)`, strings.NewReader(long), `a,rulegen: the pattern "<(?=.*>)" needs more than 1 MiB of the stream at once, from byte 1 on`},
		{`a (?<=<.*)y`, strings.NewReader(long), `a,rulegen: the pattern "(?<=<.*)y" needs more than 1 MiB`},
		{`a (?s)(?<=<.*)y`, strings.NewReader("a"), `rulegen: the pattern "(?s)(?<=<.*)y" cannot search a stream`},
	} {
		got := ""
		for m, err := range setOf(t, strings.Fields(c.patterns)...).MatchesReaderWithin(c.source, 64<<10, 1<<20, 1<<10) {
			if err != nil {
				got += fmt.Sprint(err)
			} else {
				got += m.Text + ","
			}
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s gives %q; want %q", c.patterns, got, c.want)
		}
	}
}
