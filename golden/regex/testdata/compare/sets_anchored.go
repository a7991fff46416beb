package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/scratch/internal/rulegen"
)

// An anchoredAnswer returns the groups of a pattern's match that starts exactly at offset, or nil.
// It reports false if finding out takes too long.
type anchoredAnswer func(pattern int, text string, offset int) (groups []int, answered bool)

// RunLookSets is RunSets for sets with lookaround. It compares At, LongestAt and AppendGroups with the judge.
func RunLookSets(name string, sets ...rulegen.RegexSet) bool {
	ok := true
	for n, set := range sets {
		r := rand.New(rand.NewPCG(uint64(n), 9))
		var judges []*judge
		var tried []string
		for i := range set.Len() {
			judges = append(judges, newJudge(set.Regex(i).String()))
			tried = append(tried, texts(r, judges[i].root.plain())[:16]...)
		}
		answer := func(pattern int, text string, offset int) ([]int, bool) {
			j := judges[pattern]
			j.stepsLeft = 20_000
			end, found := j.preferred(j.root, place{text: text, at: offset, groups: slices.Repeat([]int{-1}, 2*j.groups)})
			if !found {
				return nil, j.stepsLeft >= 0
			}
			return append([]int{offset, end.at}, end.groups[2:]...), j.stepsLeft >= 0
		}
		for _, text := range tried {
			difference := differAtOffsets(set, text, answer)
			if difference == "" && !refusesStreams(set) {
				difference = differInStream(set, text, slices.Collect(set.Matches(text)))
			}
			if difference != "" {
				fmt.Printf("%s: set %d on %.300q: %.400s\n", name, n, text, difference)
				ok = false
				break
			}
		}
	}
	return ok
}

// token is the result of At or LongestAt.
type token struct {
	pattern, end int
	ok           bool
}

func tokenOf(pattern, end int, ok bool) token { return token{pattern, end, ok} }

// differAtOffsets describes the first wrong result of the methods of set that take an offset, or
// returns "". It tries the first bytes of text, its middle, its end, and offsets outside it.
func differAtOffsets(set rulegen.RegexSet, text string, answer anchoredAnswer) string {
	canStart, content := map[int]bool{len(text): true}, []byte(text)
	for offset := range text {
		canStart[offset] = true
	}
offsets:
	for _, offset := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, len(text) / 2, len(text), len(text) + 1, -1, math.MinInt, math.MaxInt} {
		var first, longest token
		for pattern := range set.Len() {
			var want []int
			if answered := false; canStart[offset] {
				if want, answered = answer(pattern, text, offset); !answered {
					continue offsets
				}
			}
			buffer := slices.Repeat([]int{-7}, len(want)+40)
			got, ofBytes := set.AppendGroups(buffer[:1], text, pattern, offset), set.AppendGroupsBytes(nil, content, pattern, offset)
			if !slices.Equal(got[1:], want) || !slices.Equal(ofBytes, want) {
				return fmt.Sprint("AppendGroups of ", set.Regex(pattern), " at ", offset, " = ", got[1:], ofBytes, ", want ", want)
			}
			if got[0] != -7 || slices.ContainsFunc(buffer[len(got):], func(n int) bool { return n != -7 }) {
				return fmt.Sprint("AppendGroups of ", set.Regex(pattern), " at ", offset, " leaves ", buffer)
			}
			if want != nil && !first.ok {
				first = token{pattern, want[1], true}
			}
			if want != nil && (!longest.ok || want[1] > longest.end) {
				longest = token{pattern, want[1], true}
			}
		}
		if got := tokenOf(set.At(text, offset)); got != first || tokenOf(set.AtBytes(content, offset)) != first {
			return fmt.Sprint("At or AtBytes ", offset, " = ", got, ", want ", first)
		}
		if got := tokenOf(set.LongestAt(text, offset)); got != longest || tokenOf(set.LongestAtBytes(content, offset)) != longest {
			return fmt.Sprint("LongestAt or LongestAtBytes ", offset, " = ", got, ", want ", longest)
		}
	}
	for _, pattern := range []int{-1, set.Len()} {
		if !panics(func() { set.AppendGroups(nil, text, pattern, 0) }) {
			return fmt.Sprint("AppendGroups accepts the pattern ", pattern)
		}
	}
	return ""
}

func panics(call func()) (did bool) {
	defer func() { did = recover() != nil }()
	call()
	return false
}
