package record

import (
	"maps"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
)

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
	count, bytes := len(patterns), 0
	for _, pattern := range patterns {
		f.before[pattern.Text] = pattern
		bytes += len(pattern.Text)
	}
	unknown := profile.unlogged.total()
	for text, usage := range profile.patterns {
		if profile.isUnknown(text) {
			unknown += usage.total()
		}
		if f.isNew(text) {
			count, bytes = count+1, bytes+len(text)
		}
	}
	f.UnknownShare = profile.share(unknown)
	f.overLimit = count > MaxPatterns || bytes > MaxBytes || profile.unlogged.total() > 0

	hot := newlyHot(profile, patterns)
	for _, text := range slices.Sorted(maps.Keys(profile.patterns)) {
		if f.overLimit && f.isNew(text) && profile.patterns[text].searches < manySearches {
			continue // Among endless patterns that are each used once, a few always seem hot by chance.
		}
		// A program that is built with a newer Go than rulegen may accept more patterns.
		if (hot[text] || f.isNew(text) && !f.overLimit) && known.Refusal(text) == nil {
			f.Changed = append(f.Changed, known.Pattern{Text: text, Hot: hot[text]})
		}
	}
	return f
}

func (f *Findings) isNew(pattern string) bool {
	_, isKnown := f.before[pattern]
	return !isKnown
}
