package matching

import (
	"math"
	"math/bits"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// A zone is a range of positions, from first to last, in which matches of one pattern may start.
// [Set.Matches] looks for a match only from these positions, and so skips the text between zones. A
// pattern's zones form a list: during the scan link is the index of the previous zone, and
// afterwards of the next.
type zone struct{ first, last, link int }

// addZone records that matches of pattern i may start from position first to position last. last
// must lie past all earlier zones of the pattern. Zones that overlap are merged.
func (search *setSearch) addZone(i, first, last int) {
	// Limit the zones' memory to a fraction of the text's size. Past the limit the latest zone is
	// widened, which only makes Matches read more.
	const bytesPerZone, spare = 64, 4096
	n := search.note(i)
	crowded := len(search.zones) > len(search.text)/bytesPerZone+spare
	if n.zone == 0 || search.zones[n.zone].last < first && !crowded {
		search.zones, n.zone = append(search.zones, zone{first, last, n.zone}), len(search.zones)
	}
	z := &search.zones[n.zone]
	z.first, z.last = min(z.first, first), last
	for z.link != 0 && search.zones[z.link].last >= z.first {
		z.first, z.link = min(z.first, search.zones[z.link].first), search.zones[z.link].link
	}
	search.found[uint(i)/64] |= 1 << (uint(i) % 64)
}

// A stream iterates over the matches of one pattern in one text.
//
// It runs the pattern's DFA for the preferred match from each position of each zone. That is the
// fastest way through ordinary text, but can read the same text many times. So once its budget is
// spent, the stream leaves the rest of the text to the pattern's Engine.
type stream struct {
	pattern int
	end     int // the end of the match that is next to be yielded; its start is in the heap
	zone    int // the index of the current zone, or 0 after the last
	rest    successive

	verifier *verifier
	budget   int       // how many more bytes the DFA may read; negative once the Engine has taken over
	alone    *Compiled // runs the pattern from then on
}

// An entry of the heap of streams is the start of a stream's next match, shifted left by streamBits,
// plus the index of the stream. Streams are in the order of their patterns, so entries compare as
// their matches are to be ordered.
const (
	streamBits = 17 // enough for the most patterns that a set may hold
	exhausted  = math.MaxUint64
)

// matches implements Matches.
func (set *Set) matches(s string, yield func(rulegen.Match) bool) {
	search := set.search(s, askWhere)
	if search == &nothingFound {
		return
	}
	defer search.release()
	search.merge(nil, yield)
}

// merge yields the matches of a search that asked where they are, by merging the streams of its
// patterns with a binary heap. resume, unless nil, may change each stream before its first advance.
func (search *setSearch) merge(resume func(*stream), yield func(rulegen.Match) bool) {
	search.streams, search.queue = search.streams[:0], append(search.queue[:0], exhausted)
	sharing := 0
	for w, word := range search.found {
		for ; word != 0; word &= word - 1 {
			search.streams = append(search.streams, stream{pattern: 64*w + bits.TrailingZeros64(word)})
			st := &search.streams[len(search.streams)-1]
			search.open(st)
			if resume != nil {
				resume(st)
			}
			if search.sharesStarts(st) {
				search.note(st.pattern).stream, sharing = len(search.streams), sharing+1
			} else {
				search.enqueue(len(search.streams) - 1)
			}
		}
	}
	at := 0
	if sharing >= fewestSharingStarts {
		if at = search.mergeByStarts(sharing, yield); at < 0 {
			return
		}
	}
	for index := range search.streams {
		if st := &search.streams[index]; search.notes[st.pattern].stream != 0 {
			st.rest.from = max(st.rest.from, at)
			search.enqueue(index)
		}
	}
	search.drain(exhausted, yield)
}

// enqueue adds the stream with the given index to the heap, if it has another match.
func (search *setSearch) enqueue(index int) {
	start := search.advance(&search.streams[index])
	if start < 0 {
		return
	}
	// The extra entry at the end gives a second child to every entry that has a first one.
	heap, entry := append(search.queue, exhausted), uint64(start)<<streamBits|uint64(index)
	i := len(heap) - 2
	for ; i > 0 && heap[(i-1)/2] > entry; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], search.queue = entry, heap
}

// drain yields the matches of the streams in the heap, until its least entry is not below limit. It
// returns false if yield did.
func (search *setSearch) drain(limit uint64, yield func(rulegen.Match) bool) bool {
	for heap := search.queue; heap[0] < limit; {
		index := heap[0] % (1 << streamBits)
		st := &search.streams[index]
		if !yield(rulegen.Match{Pattern: st.pattern, Start: int(heap[0] >> streamBits), End: st.end}) {
			return false
		}
		start := search.advance(st)
		entry := uint64(start)<<streamBits | index
		if last := len(heap) - 2; start < 0 {
			entry, heap[last], heap = heap[last], exhausted, heap[:last+1]
			if search.queue = heap; last == 0 {
				break
			}
		}
		sink(heap, 0, entry)
	}
	return true
}

// sink stores entry at heap[i], or as far below as is needed to keep the least entry on top. The
// last element of heap must be exhausted.
func sink(heap []uint64, i int, entry uint64) {
	for child := 2*i + 1; child+1 < len(heap); i, child = child, 2*child+1 {
		left, right := heap[child], heap[child+1]
		if min(left, right) >= entry {
			break
		}
		_, rightIsLess := bits.Sub64(right, left, 0) // a branch here would often be mispredicted
		heap[i], child = min(left, right), child+int(rightIsLess)
	}
	heap[i] = entry
}

// open prepares the stream of a pattern that the search has found. It reverses the pattern's list of
// zones into text order. A pattern that was decided without zones gets one zone for the whole text.
func (search *setSearch) open(st *stream) {
	const passes, spare = 8, 64
	i, p := st.pattern, &search.set.Patterns[st.pattern]
	st.budget = min(len(search.text), math.MaxInt/(2*passes))*passes + spare
	if m := search.set.members[i].Load(); m != nil && m.extended {
		st.budget = -1
	}
	if !search.wants(i) {
		whole := zone{last: len(search.text)}
		if p.Anchored {
			whole.last = 0
		}
		search.zones, st.zone = append(search.zones, whole), len(search.zones)
		return
	}
	for z := search.notes[i].zone; z != 0; {
		earlier := search.zones[z].link
		search.zones[z].link, st.zone, z = st.zone, z, earlier
	}
}

// advance moves st to the next match of its pattern. It returns the start of that match and stores
// the end in st.end, or returns -1 if there is none.
func (search *setSearch) advance(st *stream) (start int) {
	for st.zone != 0 {
		z := &search.zones[st.zone]
		st.rest.from = max(st.rest.from, z.first)
		switch {
		case st.rest.from > z.last:
			st.zone = z.link
		case st.budget < 0:
			if st.alone == nil {
				st.alone = &search.set.member(st.pattern).Compiled
			}
			start, st.end = st.rest.next(st.alone, search.text, nil)
			return start
		default:
			start, st.end = search.nextInZone(st, z.last)
			if start >= 0 && st.rest.pass(search.text, start, st.end) {
				return start
			}
		}
	}
	return -1
}

// nextInZone returns the first match of st's pattern that starts from st.rest.from to last. If it
// finds none, it returns -1 and -1, and has either moved st.rest.from past last or spent st.budget.
func (search *setSearch) nextInZone(st *stream, last int) (start, end int) {
	s, set, from := search.text, search.set, st.rest.from
	if from == 0 && set.Patterns[st.pattern].SpansText {
		return 0, len(s) // only a pattern that matches has a stream
	}
	if literal := set.Patterns[st.pattern].Literal; literal != "" {
		if at := strings.Index(Clip(s, last+len(literal))[from:], literal); at >= 0 {
			return from + at, from + at + len(literal)
		}
		from = last + 1
	} else if st.verifier == nil {
		st.verifier = set.verifier(st.pattern, 0)
	}
	for from <= last && st.budget >= 0 {
		v := st.verifier
		d := v.automaton(preferred)
		if d == nil {
			st.verifier = set.verifier(st.pattern, set.stricter(v))
			continue
		}
		if from < last {
			from = d.skipFailing(s, from, last)
		}
		if InsideChar(s, from) {
			from++
			continue
		}
		limit := len(s) + 1
		if v.exactWithin > 0 {
			limit = min(limit, from+reach*v.exactWithin)
		}
		a := attempt{state: d.start(contextAt(s, from-1)), at: from, end: -1}
		d.run(&a, s, limit)
		st.budget -= a.at - from
		switch unfinished := a.state&goesOn != 0; {
		case unfinished && a.at < limit: // the DFA is full
			st.budget = -1
		case unfinished || v.exactWithin > 0 && a.end-from > v.exactWithin:
			st.verifier = set.verifier(st.pattern, set.stricter(v))
		case a.end >= 0:
			return from, a.end
		default:
			from++
		}
	}
	st.rest.from = from
	return -1, -1
}
