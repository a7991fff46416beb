package matching

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"sync"
	"testing"
)

// crowdedSet returns a set whose one union needs a new state for nearly every character of a random
// text of a and b, and so soon fills its small cache. It also returns the patterns, compiled by regexp.
func crowdedSet(backwards bool) (*Set, []*regexp.Regexp) {
	set := &Set{CacheBytes: 8 << 10}
	var all []uint32
	var judges []*regexp.Regexp
	for i := range uint32(12) {
		pattern := fmt.Sprintf(`a[ab]{%d}c|d[ab]{%[1]d}a`, 4+i)
		set.Patterns = append(set.Patterns, Pattern{Source: pattern, Program: programOf(pattern)})
		all, judges = append(all, i), append(judges, regexp.MustCompile(pattern))
	}
	if backwards {
		set.SeekingBack = all
	} else {
		set.Seeking = all
	}
	return set, judges
}

// crowdingText returns length random letters a and b, with a d before them and a c after them.
func crowdingText(r *rand.Rand, length int) string {
	text := []byte{'d'}
	for range length {
		text = append(text, "ab"[r.IntN(2)])
	}
	return string(text) + "c"
}

// compareSet checks Which, Matches and At on one text against the judges.
func compareSet(t *testing.T, set *Set, judges []*regexp.Regexp, text string) {
	var which []int
	var spans [][3]int
	for i, judge := range judges {
		found := judge.FindAllStringIndex(text, -1)
		if found != nil {
			which = append(which, i)
		}
		for _, span := range found {
			spans = append(spans, [3]int{span[0], i, span[1]})
		}
	}
	if got := slices.Collect(set.Which(text)); !slices.Equal(got, which) {
		t.Errorf("Which(%q) = %v, want %v", text, got, which)
	}
	slices.SortFunc(spans, func(a, b [3]int) int { return slices.Compare(a[:], b[:]) })
	var got [][3]int
	for m := range set.Matches(text) {
		got = append(got, [3]int{m.Start, m.Pattern, m.End})
	}
	if !slices.Equal(got, spans) {
		t.Errorf("Matches(%q) = %v, want %v", text, got, spans)
	}
	if len(spans) > 0 {
		if pattern, end, _ := set.At(text, spans[0][0]); pattern != spans[0][1] || end != spans[0][2] {
			t.Errorf("At(%q, %d) = %d, %d, want %v", text, spans[0][0], pattern, end, spans[0][1:])
		}
	}
}

func TestOnlyASecondFloodSplitsAUnion(t *testing.T) {
	set, judges := crowdedSet(false)
	r := rand.New(rand.NewPCG(1, 2))
	Mark(set, crowdingText(r, 3000), make([]uint64, 1))
	u := set.unions[0]
	if u.halves.Load() != nil || u.floods.Load() != 1 {
		t.Fatalf("after one long text, the union has the halves %v and counts %d floods", u.halves.Load(), u.floods.Load())
	}
	if states := u.dfa.Load().states; states > 0 {
		t.Errorf("the union keeps %d states of the long text", states)
	}
	compareSet(t, set, judges, crowdingText(r, 3000))
	if u.halves.Load() == nil {
		t.Error("two long texts have not split the union")
	}
}

// TestSharedSetOutgrowsItsCache has goroutines fill, renew and split the same automata. It is meant
// to run under the race detector too.
func TestSharedSetOutgrowsItsCache(t *testing.T) {
	for _, backwards := range []bool{false, true} {
		set, judges := crowdedSet(backwards)
		var group sync.WaitGroup
		for seed := range uint64(8) {
			group.Add(1)
			go func() {
				defer group.Done()
				r := rand.New(rand.NewPCG(seed, 3))
				for range 12 {
					compareSet(t, set, judges, crowdingText(r, r.IntN(1<<r.IntN(11))))
				}
			}()
		}
		group.Wait()
		if set.unions[0].halves.Load() == nil {
			t.Error("the texts have not split the union")
		}
	}
}
