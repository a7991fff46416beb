package diag

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestCompared is the length of the longest name that Nearest considers, since edit distance takes quadratic time.
const longestCompared = 100

// Nearest returns the candidate that name is most likely a misspelling of, or "" if none is close.
// Letter case and underscores are ignored. Ties go to the first in alphabetical order.
func Nearest(name string, candidates []string) string {
	if len(name) > longestCompared {
		return ""
	}
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	folded := fold(name)
	best, bestDistance := "", utf8.RuneCountInString(folded)/3
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > longestCompared {
			continue
		}
		other := fold(candidate)
		distance := levenshtein.ComputeDistance(folded, other)
		if distance == 2 && sameLetters(folded, other) {
			distance = 1 // two swapped letters count as one typing error
		}
		if distance < bestDistance || distance == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	x, y := []rune(a), []rune(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}
