package record

import (
	"maps"
	"slices"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
)

// The least share of the search time that makes a pattern hot.
//
// A hot pattern gets generated code and then takes little time, so a mark is never removed. For the
// same reason the other patterns have larger shares in the next recording. Once a module has marks,
// a known pattern therefore needs hotAgainShare, and recording again changes few lines.
const (
	hotShare      = 0.01
	hotAgainShare = 0.10
)

// minHotTime is the least time that makes a pattern hot. The shares of a shorter run are noise.
const minHotTime = time.Millisecond

// Findings are what a profile adds to the known patterns of a module.
type Findings struct {
	// Changed holds the patterns that are new or newly hot, sorted by text.
	Changed []known.Pattern
	// UnknownShare is the part of the time, from 0 to 1, in patterns that the build did not know.
	UnknownShare float64

	profile   *Profile
	before    map[string]known.Pattern // the module's known patterns, by text
	overLimit bool                     // there are too many new patterns, so only hot ones are in Changed
}

// Learn compares a profile with the module's known patterns.
func Learn(profile *Profile, patterns []known.Pattern) *Findings {
	f := &Findings{profile: profile, before: map[string]known.Pattern{}}
	count, bytes, hasMarks := len(patterns), 0, false
	for _, pattern := range patterns {
		f.before[pattern.Text] = pattern
		bytes += len(pattern.Text)
		hasMarks = hasMarks || pattern.Hot
	}
	searching, unknown := profile.unlogged.steadyTime(), profile.unlogged.total()
	for text, usage := range profile.patterns {
		searching += usage.steadyTime()
		if !usage.known {
			unknown += usage.total()
		}
		if f.isNew(text) {
			count, bytes = count+1, bytes+len(text)
		}
	}
	f.UnknownShare = profile.share(unknown)
	f.overLimit = count > MaxPatterns || bytes > MaxBytes || profile.unlogged.total() > 0

	for _, text := range slices.Sorted(maps.Keys(profile.patterns)) {
		usage, least := profile.patterns[text], hotShare
		if usage.known && hasMarks {
			least = hotAgainShare
		}
		hot := usage.steadyTime() >= max(minHotTime, time.Duration(least*float64(searching)))
		// A program that is built with a newer Go than rulegen may accept more patterns.
		if (hot && !f.before[text].Hot || f.isNew(text) && !f.overLimit) && known.Refusal(text) == nil {
			f.Changed = append(f.Changed, known.Pattern{Text: text, Hot: hot})
		}
	}
	return f
}

func (f *Findings) isNew(pattern string) bool {
	_, isKnown := f.before[pattern]
	return !isKnown
}

// steadyTime returns the time of a pattern's searches, without the longest if there are many. On a
// busy machine, one search during which the process was not running can outweigh all the others.
func (t *tally) steadyTime() time.Duration {
	const many = 10
	if t.searches >= many {
		return t.searching - t.longest
	}
	return t.searching
}
