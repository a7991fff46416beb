package matching

import "cmp"

// This file holds the search of a short text. In most such lines no pattern matches, and taking a
// search from the pool would be a large part of their time. So the scan and the automata start with
// memory on the stack, and a search is taken only once one of them has found something.

// lineWords is the most words of candidates that searchLine has room for.
const lineWords = 20

// longestLine returns the length of the longest text that searchLine can scan with w, or 0 for none.
func (w *Factors) longestLine() int {
	if w.Filter != nil {
		return 0
	}
	return (8*lineWords - gramLag) * cmp.Or(w.Grams.Stride, MaxStride) // a set may have nothing to scan for
}

// searchLine is [Set.search] for a set with no Alone patterns, and a text of 1 to longestLine bytes.
// It returns [nothingFound] if the line has no hit and no automaton reports a match. It returns nil
// for a line that needs the general scan.
func (set *Set) searchLine(s string, q question) *setSearch {
	var room [12]uint64
	w, window, hits := &set.Factors, s, room[:0]
	if w.Grams.Stride > 0 {
		if len(s) < FactorSize {
			var padded [FactorSize]byte
			copy(padded[:], s)
			window = View(padded[:])
		}
		var candidates [lineWords]uint64
		nonZero, isASCII := findCandidates(&w.Grams, window, len(s)+gramLag*w.Grams.Stride, candidates[:])
		if !isASCII && w.FoldsToASCII && hasWideFold(s) {
			return nil
		}
		if nonZero != 0 {
			if hits = w.appendHits(hits, len(room), window, len(s), candidates[:], nonZero); len(hits) == len(room) {
				return nil
			}
		}
	}
	search := &nothingFound
	for k, u := range set.unions {
		d := u.dfa.Load()
		if d == nil { // the union is new, or has been split
			search = set.newSearch(s, q)
			search.runUnions(set.unions[k:])
			break
		}
		if state, read := d.skipUneventful(s); state != dead {
			search = set.newSearch(s, q)
			search.runUnions(u.read(d, search, state, read))
			search.runUnions(set.unions[k+1:])
			break
		}
	}
	if len(hits) > 0 && search == &nothingFound {
		search = set.newSearch(s, q)
	}
	for _, hit := range hits {
		search.compare(window, 0, hit)
	}
	return search
}
