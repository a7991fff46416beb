package bot

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

func TestSearchingOnlyNewPiecesMissesNothing(t *testing.T) {
	var cases []*regexp.Regexp
	for _, pattern := range []string{
		`ab账ab`, `\bab{2,}(账+)`, `(b+) a 账$`, `(?m)^账账|\Baaa \b`, `账 [^账]{30,}账 账`, `(?:账a){3}|[^账]{45}\x{FFFD}a`, `账.{24} 账b`,
	} {
		cases = append(cases, regexp.MustCompile(pattern))
	}
	answer := func(heard string) []string {
		for i, c := range cases {
			if m := c.FindStringSubmatch(heard); m != nil {
				line := strconv.Itoa(i)
				if i == 1 || i == 2 {
					line += m[i-1]
				}
				return []string{line}
			}
		}
		return nil
	}
	alphabet := []string{"a", "a", "b", "b", "b", " ", " ", "账", "账", "x", "\n", "\xe8"}
	random, held := rand.New(rand.NewPCG(4, 4)), map[byte]bool{}
	for range 400 {
		var text string
		for range 300 {
			text += alphabet[random.IntN(len(alphabet))]
		}
		p := NewPieces()
		p.Start(epoch)
		for end := 0; end < len(text) && !p.Done(); {
			start := end
			end = min(len(text), end+1+random.IntN(9))
			said, err := p.Hear(epoch, text[start:end])
			if want := answer(text[:end]); err != nil || !slices.Equal(said, want) {
				t.Fatalf("%q and then %q: said %q, %v; want %q", text[:start], text[start:end], said, err, want)
			}
			for _, line := range said {
				held[line[0]] = true
			}
		}
	}
	if len(held) < len(cases)-1 {
		t.Errorf("only these cases ever held: %v", held)
	}
}
