package matching

import (
	"math/bits"
	"slices"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// This file lists the matches of patterns that have no literal factors, and so no zones. Each such
// pattern would have to be tried at every position. If a text has matches of several, one automaton
// tells at each position which of them may match there, and only those are tried.

// fewestSharingStarts is the number of patterns from which that automaton costs less than their own passes.
const fewestSharingStarts = 5

// sharesStarts reports whether set.starts can find the starts of st's matches.
func (search *setSearch) sharesStarts(st *stream) bool {
	if search.set.Patterns[st.pattern].Anchored {
		return false
	}
	_, isMember := slices.BinarySearch(search.set.starts.members, uint32(st.pattern))
	return isMember && st.budget >= 0
}

// mergeByStarts yields the matches of the count streams that share their starts, and in their order
// those of the heap. It stops early if its automaton is full, or has read more than the streams would
// by themselves. It returns the position from which the streams must go on, or -1 if yield returned false.
func (search *setSearch) mergeByStarts(count int, yield func(rulegen.Match) bool) (at int) {
	const spare = 64
	s, d := search.text, search.set.starts.automaton()
	defer clear(search.reported)
	for budget := int64(spare); at <= len(s) && budget+int64(at)*int64(count) >= 0; at++ {
		if at = d.skipFailing(s, at, len(s)); InsideChar(s, at) {
			continue
		}
		read, anyReported := search.reportStarting(d, at)
		if read < 0 {
			return at
		}
		if budget -= int64(read); !anyReported {
			continue
		}
		for w, word := range search.reported {
			for search.reported[w] = 0; word != 0; word &= word - 1 {
				index := search.notes[64*w+bits.TrailingZeros64(word)].stream - 1
				if index < 0 || search.streams[index].rest.from > at {
					continue
				}
				st := &search.streams[index]
				st.rest.from = at
				start, end := search.nextInZone(st, at)
				if start >= 0 && st.rest.pass(s, start, end) {
					entry := uint64(start)<<streamBits | uint64(index)
					if search.queue[0] < entry && !search.drain(entry, yield) || !yield(rulegen.Match{Pattern: st.pattern, Start: start, End: end}) {
						return -1
					}
				}
				if st.budget < 0 {
					return at
				}
			}
		}
	}
	return at
}

// reportStarting runs d from position at, and sets the bits of search.reported for the patterns that
// match there. It returns how many bytes it has read, or -1 if d is full, and whether it set any bit.
func (search *setSearch) reportStarting(d *lazyDFA, at int) (read int, anyReported bool) {
	s, i, noted := search.text, at, &search.reports
	for state := d.start(contextAt(s, at-1)); state&goesOn != 0; {
		before, count := i, 0
		if state, i, count = d.noteForward(state, s, i, i+len(noted), noted); i == before {
			state, i, count, _ = d.noteSlowly(state, s, i, i+len(noted), noted)
		}
		if i == before {
			return -1, false
		}
		if count > 0 {
			search.gatherReported(d, noted[:count])
			anyReported = true
		}
	}
	return i - at, anyReported
}
