package compare

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/scratch/internal/rulegen"
)

// RunSets prints the first difference of each set from a loop over regexp, and reports whether there was none.
func RunSets(name string, sets ...rulegen.RegexSet) bool {
	ok := true
	for n, set := range sets {
		r := rand.New(rand.NewPCG(uint64(n), 8))
		var want loop
		var pool []string
		for i := range set.Len() {
			source := set.Regex(i).String()
			want.anywhere = append(want.anywhere, regexp.MustCompile(source))
			want.atStart = append(want.atStart, regexp.MustCompile(`\A(?:`+source+`)`))
			want.afterOne = append(want.afterOne, regexp.MustCompile(`\A(?s:.)(?:`+source+`)`))
			pool = append(pool, texts(r, source)[:12]...)
		}
		if difference := want.differInCutMatches(set, r); difference != "" {
			fmt.Printf("%s: set %d on %.700s\n", name, n, difference)
			ok = false
		}
		tried := []string{""}
		for range min(70, 2*len(pool)) {
			text := pool[r.IntN(len(pool))] + pool[r.IntN(len(pool))]
			if r.IntN(20) == 0 {
				text = strings.Repeat(text, 1200/(1+len(text))) // past a window of the scan, a pattern's allowance, and what a relaxed union reads
			}
			tried = append(tried, text)
		}
		// The scan's windows end at these positions, by its stride.
		for _, end := range []int{509, 1018, 2036, 2048}[:min(4, len(pool))] {
			text := pool[r.IntN(len(pool))]
			tried = append(tried, strings.Repeat("\n", end-r.IntN(min(len(text), 100)+1))+text)
		}
		// Two goroutines work out the same states at once.
		var group sync.WaitGroup
		var differences [2]string
		for half := range differences {
			group.Add(1)
			go func() {
				defer group.Done()
				for i := half; i < len(tried) && differences[half] == ""; i += 2 {
					if difference := want.differ(set, tried[i]); difference != "" {
						differences[half] = fmt.Sprintf("%s: set %d on %.300q: %.400s\n", name, n, tried[i], difference)
					}
				}
			}()
		}
		group.Wait()
		fmt.Print(differences[0], differences[1])
		ok = ok && differences == [2]string{}
	}
	return ok
}

type loop struct{ anywhere, atStart, afterOne []*regexp.Regexp }

// differInCutMatches tries a match of each pattern, and then the same text without its last byte. A set
// remembers the first occurrence of a literal, and must not take a text that ends sooner for it.
func (l loop) differInCutMatches(set rulegen.RegexSet, r *rand.Rand) string {
	for _, re := range l.anywhere {
		_, prog := compile(re.String())
		match := wander(r, prog)
		for _, text := range []string{match, match[:max(len(match)-1, 0)]} {
			if got := set.MatchString(text); got != slices.ContainsFunc(l.anywhere, func(re *regexp.Regexp) bool { return re.MatchString(text) }) {
				return fmt.Sprintf("%q: MatchString = %v", text, got)
			}
		}
	}
	return ""
}

func (l loop) differ(set rulegen.RegexSet, text string) string {
	var which []int
	var all []rulegen.Match
	for i, re := range l.anywhere {
		spans := re.FindAllStringIndex(text, -1)
		if spans != nil {
			which = append(which, i)
		}
		for _, span := range spans {
			all = append(all, rulegen.Match{Pattern: i, Start: span[0], End: span[1]})
		}
	}
	slices.SortStableFunc(all, func(a, b rulegen.Match) int { return a.Start - b.Start })
	if got := slices.Collect(set.Which(text)); !slices.Equal(got, which) {
		return fmt.Sprint("Which = ", got, ", want ", which, " of ", l.anywhere)
	}
	if first, ok := set.First(text); ok != (which != nil) || ok && first != which[0] || set.MatchString(text) != ok {
		return fmt.Sprint("First or MatchString, want the first of ", which)
	}
	if got := slices.Collect(set.Matches(text)); !slices.Equal(got, all) {
		return fmt.Sprint("Matches = ", got, ", want ", all)
	}
	if difference := differInStream(set, text, all); difference != "" {
		return difference
	}
	if i := len(text) % max(set.Len(), 1); i < set.Len() {
		if got, want := set.Regex(i).FindStringSubmatchIndex(text), l.anywhere[i].FindStringSubmatchIndex(text); !reflect.DeepEqual(got, want) {
			return fmt.Sprint("the groups of ", l.anywhere[i], " = ", got, ", want ", want)
		} else if difference := differInSpareCapacity(set.Regex(i), text, want); difference != "" {
			return difference
		}
	}
	return differAtOffsets(set, text, l.groupsAt)
}

// groupsAt is an [anchoredAnswer]. The search includes the character before offset, so that ^ and \b see it.
func (l loop) groupsAt(pattern int, text string, offset int) ([]int, bool) {
	re := l.afterOne[pattern]
	if offset == 0 {
		re = l.atStart[pattern]
	}
	_, width := utf8.DecodeLastRuneInString(text[:offset])
	groups := re.FindStringSubmatchIndex(text[offset-width:])
	for i := range groups {
		if i == 0 {
			groups[i] = offset
		} else if groups[i] >= 0 {
			groups[i] += offset - width
		}
	}
	return groups, true
}
