package ruleindex

import "github.com/rulegen/rulegen/runtime/matching"

// Phrases finds which of many literals a text contains. It stands in for a regex
// set in a package that has no regex, and needs neither assembly nor unsafe.
type Phrases struct {
	Words  Words
	Finder matching.Dictionary // of the same words, the longest first
	// Reach is how many bytes at the end of a text are of interest, or 0 if all are.
	Reach int
}

// MarkPhrases sets the mark of each literal that is in s.
func MarkPhrases(p *Phrases, s string, marks []uint64) {
	if p.Reach > 0 {
		s = s[max(len(s)-p.Reach, 0):]
	}
	for start, end := p.Finder.Find(s, 0); start >= 0; start, end = p.Finder.Find(s, start+1) {
		// The others that start here are prefixes of this one. If it has its mark, so do they.
		for ; end >= 0; end = p.Finder.MatchAt(s[:end-1], start) {
			word := p.Words.Class(s[start:end]) - 1
			if marks[word/64]>>(word%64)&1 != 0 {
				break
			}
			marks[word/64] |= 1 << (word % 64)
		}
	}
}
