package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/scratch/internal/rulegen"
)

// A cutReader gives its text in pieces of random size, up to most bytes.
type cutReader struct {
	text   *strings.Reader
	random *rand.Rand
	most   int
}

func (r cutReader) Read(p []byte) (int, error) {
	return r.text.Read(p[:min(len(p), 1+r.random.IntN(r.most))])
}

// differInStream describes how the matches of set in a stream of text differ from want, if they do.
func differInStream(set rulegen.RegexSet, text string, want []rulegen.Match) string {
	random := rand.New(rand.NewPCG(uint64(len(text)), uint64(len(want))))
	most := 1<<random.IntN(5) + len(text)/32
	var got []rulegen.Match
	for m, err := range set.MatchesReader(cutReader{strings.NewReader(text), random, most}) {
		if err != nil || m.Text != text[m.Start:m.End] {
			return fmt.Sprint("MatchesReader gives ", m, err)
		}
		got = append(got, rulegen.Match{Pattern: m.Pattern, Start: int(m.Start), End: int(m.End)})
	}
	if !slices.Equal(got, want) {
		return fmt.Sprint("MatchesReader in pieces of up to ", most, " = ", got, ", want ", want)
	}
	return ""
}

// refusesStreams reports whether set has a lookbehind that may need the whole past of a stream.
func refusesStreams(set rulegen.RegexSet) bool {
	for _, err := range set.MatchesReader(strings.NewReader("")) {
		return err != nil && strings.Contains(err.Error(), "lookbehind")
	}
	return false
}
