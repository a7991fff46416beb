package ruleindex

import "github.com/rulegen/rulegen/runtime/matching"

// Phrases finds which of many literals a text contains. A rule set that does not use `matches` has
// it in place of a regex set, because it needs neither assembly nor package unsafe.
type Phrases struct {
	Words  Words
	Finder matching.Dictionary // an Aho-Corasick automaton of the same words, which prefers the longest
	// Reach limits the search to this many bytes at the end of the text. It is 0 for the whole
	// text.
	Reach int
}

// MarkPhrases sets bit i of the bitset marks for each word i of p.Words that is a substring of s.
// If p.Reach is not 0, it searches only that many bytes at the end of s.
func MarkPhrases(p *Phrases, s string, marks []uint64) {
	if p.Reach > 0 {
		s = s[max(len(s)-p.Reach, 0):]
	}
	for start, end := p.Finder.Find(s, 0); start >= 0; start, end = p.Finder.Find(s, start+1) {
		// Any other literal that starts here is a prefix of this one. If this one was marked
		// before, its prefixes were marked then too.
		for ; end >= 0; end = p.Finder.MatchAt(s[:end-1], start) {
			word := p.Words.Class(s[start:end]) - 1
			if marks[word/64]>>(word%64)&1 != 0 {
				break
			}
			marks[word/64] |= 1 << (word % 64)
		}
	}
}
