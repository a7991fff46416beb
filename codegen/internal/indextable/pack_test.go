package indextable

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/runtime/ruleindex"
)

func TestTextTablesAgainstASortedList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range r.IntN(5) {
			b.WriteString([]string{"\x00", "a", "b", "\xff", "a long piece"}[r.IntN(5)])
		}
		return b.String()
	}
	for round := range 200 {
		shared := []string{"", "a", "a long piece"}[round%3]
		var list []string
		for range 1 + round {
			list = append(list, shared+text())
		}
		slices.Sort(list)
		list = slices.Compact(list)
		words, bounds := PackWords(list), PackBounds(list)
		for range 100 {
			s := shared[:r.IntN(2)*len(shared)] + text()
			word, rank := 0, 0
			if at, found := slices.BinarySearch(list, s); found {
				word, rank = at+1, at+1
			} else {
				rank = at
			}
			if int(words.Class(s)) != word || int(bounds.Class(s)) != rank {
				t.Fatalf("%q in %q has classes %d and %d, want %d and %d", s, list, words.Class(s), bounds.Class(s), word, rank)
			}
		}
	}
}

func TestSimilarWordsSpreadOut(t *testing.T) {
	for _, format := range []string{"%d", "m%d", "%08d", "merchant-%d", "%d@example.com", "https://example.com/%d/index.html"} {
		var words []string
		for i := range 20_000 {
			words = append(words, fmt.Sprintf(format, i))
		}
		table, probes := PackWords(words), 0
		for slot, class := range table.Slots {
			if class != 0 {
				probes += 1 + (slot-int(ruleindex.Hash(words[class-1])))&(len(table.Slots)-1)
			}
		}
		if probes > 2*len(words) {
			t.Errorf("words like %s take %d probes for %d", format, probes, len(words))
		}
	}
}

func TestIntegersHasExactlyItsList(t *testing.T) {
	list := []int64{2, 0, 1, 1, -1, -1 << 63, 1<<63 - 1}
	for n := range int64(300) {
		list = append(list, 5+n*n, n<<32)
	}
	table := PackIntegers(list)
	for _, listed := range list {
		for _, n := range []int64{listed - 1, listed, listed + 1} {
			if got, want := table.Has(n), slices.Contains(list, n); got != want {
				t.Errorf("Has(%d) = %v, want %v", n, got, want)
			}
		}
	}
}
