package bot

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestReadingOnlyNewPiecesMissesNothing(t *testing.T) {
	var cases []*regexp.Regexp
	for _, pattern := range []string{
		`ab账ab`, `\bab{2,}(账+)`, `(b+) a 账$`, `(?m)^账账$|\Aaa`, `账 [^账]{12,}账 `, `(?:账a){2}|b\x{FFFD}$`, `账.*bbb\b`,
		`[^\p{Han}]\B$`, `^[^\n]*(?:a|b*)*$`, `账账b`, `\bab\b`, `\bbab\b`, `\bb\s+a\b`, `a{3}.*账$|^x|\bbbb\b`,
	} {
		cases = append(cases, regexp.MustCompile(pattern))
	}
	negated := map[int]bool{8: true, 9: true, 11: true}
	answer := func(heard string) map[int]string {
		holding := map[int]string{}
		for i, c := range cases {
			if m := c.FindStringSubmatch(heard); (m != nil) != negated[i] {
				holding[i] = ""
				if i == 1 || i == 2 {
					holding[i] = m[i-1]
				}
			}
		}
		return holding
	}
	alphabet := []string{"a", "a", "b", "b", "b", " ", " ", "账", "账", "x", "\n", "\xe8", "ab账", "b a "}
	random, held := rand.New(rand.NewPCG(4, 4)), map[int]string{}
	for round := range 60 {
		text := strings.Repeat("-", 340*(round%2)) // a long text is read in another way
		for range 150 {
			text += alphabet[random.IntN(len(alphabet))]
		}
		got := map[int]string{}
		p := NewPieces(func(i int, group string) bool { got[i] = group; return false })
		p.Start(epoch)
		for end := 0; end < len(text); {
			start := end
			end = min(len(text), end+1+random.IntN(9))
			clear(got)
			_, err := p.Hear(epoch, text[start:end])
			if want := answer(text[:end]); err != nil || !maps.Equal(got, want) {
				t.Fatalf("%q and then %q: got %v, %v; want %v", text[:start], text[start:end], got, err, want)
			}
			maps.Copy(held, got)
		}
	}
	if len(held) < len(cases) {
		t.Errorf("only these cases ever held: %v", held)
	}
}

// If each piece had the whole text read again, this would take minutes.
func TestManyPieces(t *testing.T) {
	p := NewPatient(func() bool { return false })
	p.Start(epoch)
	for i := range 100_000 {
		piece := map[int]string{30_000: " late ", 60_000: " euros"}[i]
		if i < 60_000 {
			piece += "2 eyes euros "
		}
		if _, err := p.Hear(epoch, piece+" "); err != nil || p.Done() {
			t.Fatal(err, p.Done())
		}
	}
}
