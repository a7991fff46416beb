package matching

import (
	"math"
	"math/bits"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// question is what the caller of a search wants to know. A narrower question lets the search stop
// sooner.
type question uint8

const (
	askAny   question = iota // whether any pattern matches
	askFirst                 // the lowest-numbered pattern that matches
	askWhich                 // all the patterns that match
	askWhere                 // all the patterns that match, and where
)

// setSearch is the working memory and the result of one search of a [Set]. It is pooled.
type setSearch struct {
	set      *Set
	text     string
	question question

	found        []uint64 // a bit for each pattern that matches
	decided      []uint64 // a bit for each pattern that needs no more verifying
	sawBeforeGap []uint64 // a bit for each pattern with an isBeforeGap factor seen
	least        int      // the lowest pattern found, or the number of patterns
	wanted       int      // patterns from this number on cannot change the answer

	notes      []note   // one for each pattern
	noted      []uint32 // the patterns whose note is not zero
	zones      []zone   // of all patterns; index 0 stands for no zone
	streams    []stream
	candidates [candidateBatch]uint64
}

// note is what a search remembers of one pattern.
type note struct {
	read int // the bytes that its long verifications have read
	zone int // the index of its latest zone, or 0
}

// A zone is a range of positions, from first to last, in which matches of one pattern may start.
// [Set.Matches] starts the pattern's Engine at each zone, and so skips the text between them. A
// pattern's zones form a list: during the scan link is the index of the previous zone, and
// afterwards of the next.
type zone struct{ first, last, link int }

// search finds out which patterns match in s, as far as is needed to answer q. The caller must call
// release on the result.
func (set *Set) search(s string, q question) *setSearch {
	search, _ := set.searches.Get().(*setSearch)
	if search == nil {
		set.ready()
		words := (len(set.Patterns) + 63) / 64
		search = &setSearch{
			set: set, found: make([]uint64, words), decided: make([]uint64, words), sawBeforeGap: make([]uint64, words),
			notes: make([]note, len(set.Patterns)), zones: make([]zone, 1),
		}
	}
	search.text, search.question, search.least, search.wanted = s, q, len(set.Patterns), len(set.Patterns)
	// A relaxed union has fewer states, but a long match that it reports must be checked by the
	// pattern's Engine. In a short text that is seldom needed, and quick.
	const shortText = 400
	unions := set.exact
	if len(s) <= shortText {
		unions = set.relaxed
	}
	for _, u := range unions {
		u.find(search)
	}
	if len(set.entryPoints) > 0 && search.wanted > 0 {
		search.scan()
	}
	for _, i := range set.Alone {
		search.searchAlone(int(i))
	}
	return search
}

// release clears the search, and returns it to the pool.
func (search *setSearch) release() {
	clear(search.found)
	clear(search.decided)
	clear(search.sawBeforeGap)
	for _, i := range search.noted {
		search.notes[i] = note{}
	}
	search.text, search.noted, search.zones = "", search.noted[:0], search.zones[:1]
	search.set.searches.Put(search)
}

// wants reports whether running pattern i could still change the answer.
func (search *setSearch) wants(i int) bool {
	return i < search.wanted && search.decided[uint(i)/64]>>(uint(i)%64)&1 == 0
}

// add records that pattern i matches somewhere in the text.
func (search *setSearch) add(i int) {
	search.found[uint(i)/64] |= 1 << (uint(i) % 64)
	search.decided[uint(i)/64] |= 1 << (uint(i) % 64)
	search.least = min(search.least, i)
	switch search.question {
	case askAny:
		search.wanted = 0
	case askFirst:
		search.wanted = search.least
	}
}

// searchAlone decides pattern i by running its own Engine over the whole text.
func (search *setSearch) searchAlone(i int) {
	if search.wants(i) && search.set.member(i).MatchString(search.text) {
		search.add(i)
	}
	search.decided[uint(i)/64] |= 1 << (uint(i) % 64)
}

// note returns the record that the search keeps for pattern i. If the record is still zero, it adds
// i to search.noted, so that release will clear it.
func (search *setSearch) note(i int) *note {
	n := &search.notes[i]
	if *n == (note{}) {
		search.noted = append(search.noted, uint32(i))
	}
	return n
}

// verify tests whether a pattern matches around position at of the text, where the scan found the
// literal with index factor in Set.Factors, and records the result in search. If such tests of the
// pattern have read too much, or run out of memory, its Engine searches the whole text instead.
func (search *setSearch) verify(factor, at int) {
	i, offset := search.set.Factors.owner(factor)
	s, where := search.text, search.question == askWhere
	v := verdict{state: isMatch, earliest: offset}
	switch p := &search.set.Patterns[i]; {
	case p.Unverified:
	case p.Literal == "":
		v = search.set.verify(factor, s, at, where)
	case offset > at || !strings.HasPrefix(s[at-offset:], p.Literal):
		return
	}
	// Keep the search linear. Short verifications cost at most a constant for each byte of text.
	// Once a pattern's long ones have read the text twice over, its Engine decides it in one pass.
	const short = 64
	if read := v.behind + v.ahead; read > short && (where || v.state != isMatch) {
		n := search.note(i)
		n.read += read
		if n.read > 2*len(s) {
			v.state = unknown
		}
	}
	switch {
	case v.state == unknown:
		search.searchAlone(i)
	case v.state == isMatch && where:
		search.addZone(i, at-v.earliest, at)
	case v.state == isMatch:
		search.add(i)
	}
}

// addZone records that matches of pattern i may start from position first to position last. last
// must lie past all earlier zones of the pattern. Zones that overlap are merged.
func (search *setSearch) addZone(i, first, last int) {
	// Limit the zones' memory to a fraction of the text's size. Past the limit the latest zone is
	// widened, which only makes the Engine read more.
	const bytesPerZone, spare = 64, 256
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

// A stream iterates over the matches of one pattern. Its Match is the earliest one that has not
// been yielded yet.
type stream struct {
	rulegen.Match
	rest successive
	zone int
}

// matches implements Matches. It merges the streams of all patterns that match, with a binary heap.
func (set *Set) matches(s string, yield func(rulegen.Match) bool) {
	search := set.search(s, askWhere)
	defer search.release()
	heap := search.streams[:0]
	for w, word := range search.found {
		for ; word != 0; word &= word - 1 {
			heap = append(heap, search.stream(64*w+bits.TrailingZeros64(word)))
		}
	}
	search.streams = heap
	for i := len(heap)/2 - 1; i >= 0; i-- {
		sink(heap, i)
	}
	for len(heap) > 0 && heap[0].Start != exhausted && yield(heap[0].Match) {
		search.advance(&heap[0])
		sink(heap, 0)
	}
}

// exhausted is the Start of a stream that has no more matches.
const exhausted = math.MaxInt

// stream returns the stream of pattern i, at its first match. It reverses the pattern's list of
// zones into text order. A pattern that was decided without zones gets one zone for the whole text.
func (search *setSearch) stream(i int) stream {
	st := stream{Match: rulegen.Match{Pattern: i}}
	if !search.wants(i) {
		search.zones, st.zone = append(search.zones, zone{last: len(search.text)}), len(search.zones)
	} else {
		for z := search.notes[i].zone; z != 0; {
			earlier := search.zones[z].link
			search.zones[z].link, st.zone, z = st.zone, z, earlier
		}
	}
	search.advance(&st)
	return st
}

// advance moves st to the next match of its pattern, skipping any text before the next zone.
func (search *setSearch) advance(st *stream) {
	for st.zone != 0 && search.zones[st.zone].last < st.rest.from {
		st.zone = search.zones[st.zone].link
	}
	st.Start = exhausted
	if st.zone != 0 {
		st.rest.from = max(st.rest.from, search.zones[st.zone].first)
		if start, end := st.rest.next(&search.set.member(st.Pattern).Compiled, search.text, nil); start >= 0 {
			st.Start, st.End = start, end
		}
	}
}

// sink moves heap[i] down until the heap is ordered by start, and then by pattern. Using
// container/heap would allocate.
func sink(heap []stream, i int) {
	before := func(a, b int) bool {
		return heap[a].Start < heap[b].Start || heap[a].Start == heap[b].Start && heap[a].Pattern < heap[b].Pattern
	}
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && before(child+1, child) {
			child++
		}
		if !before(child, i) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
