package record

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
)

// The least share of the search time that makes a pattern hot.
const (
	hotShare = 0.01
	// warmShare is enough while the module has few hot patterns. It serves a program such as a router,
	// whose time is spread evenly over some dozens.
	warmShare = 0.002
	// hotAgainShare is for a pattern that was already known, in a module that has hot ones. Those run
	// on generated code and take little time, so all other shares have grown. With the usual share,
	// each recording would mark more patterns.
	hotAgainShare = 0.10
)

// A module has few hot patterns while there are at most fewPatterns, with at most fewBytes of text.
// So many fit in the drop-in package's budget for generated code, and do not displace a hotter one.
const (
	fewPatterns = 64
	fewBytes    = 4 << 10
)

// The least time that makes a pattern hot. The shares of a shorter run are noise.
const (
	minTime      = 100 * time.Microsecond
	minAgainTime = 2 * time.Millisecond // beside hotAgainShare
)

// newlyHot returns the patterns of a profile that should get the mark "hot" and do not have it among
// the module's known patterns. No mark is ever taken away: a hot pattern that took little time may
// owe that to its mark.
func newlyHot(profile *Profile, patterns []known.Pattern) map[string]bool {
	marked, bytes := map[string]bool{}, 0
	for _, pattern := range patterns {
		if pattern.Hot {
			marked[pattern.Text] = true
			bytes += len(pattern.Text)
		}
	}
	times, total := map[string]time.Duration{}, profile.unlogged.steadyTime()
	for text, usage := range profile.patterns {
		times[text] = usage.steadyTime()
		total += times[text]
	}
	slowestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a, b)) }

	hot := map[string]bool{}
	for _, text := range slices.SortedFunc(maps.Keys(times), slowestFirst) {
		share, least := hotShare, minTime
		if profile.patterns[text].known && len(marked) > 0 {
			share, least = hotAgainShare, minAgainTime
		} else if len(marked)+len(hot) < fewPatterns && bytes+len(text) <= fewBytes {
			share = warmShare
		}
		if !marked[text] && times[text] >= max(least, time.Duration(share*float64(total))) {
			hot[text] = true
			bytes += len(text)
		}
	}
	return hot
}
