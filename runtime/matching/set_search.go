package matching

import (
	"math"
	"math/bits"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// question is what a search of a set is for.
type question uint8

const (
	askAny question = iota
	askFirst
	askWhich
	askWhere
)

// setSearch is the memory of one search of a [Set].
type setSearch struct {
	set      *Set
	text     string
	question question

	found        []uint64 // a bit for each pattern that matches
	decided      []uint64 // a bit for each pattern whose factors can tell nothing more
	sawBeforeGap []uint64 // a bit for each pattern of which a gate has been seen
	least        int      // the lowest pattern found, or the number of patterns
	wanted       int      // patterns from this one on cannot change the verifyCandidates

	notes      []note   // by pattern
	noted      []uint32 // the patterns whose note is not zero
	zones      []zone   // the first stands for none
	streams    []stream
	candidates [candidateBatch]uint64
}

// note is what a search remembers of one pattern.
type note struct {
	read int // bytes, in long verifications
	zone int // its last
}

// A zone is a stretch of the text in which matches of one pattern start. While factors are verified
// link is the pattern's zone before it, and afterwards the one after it.
type zone struct{ first, last, link int }

// search finds out which patterns match in s, as far as the question needs. The result must be released.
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
	// In a short text, few matches of a relaxed union are in doubt, and those are quickly decided.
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

// wants reports whether learning more of a pattern could change the answer.
func (search *setSearch) wants(i int) bool {
	return i < search.wanted && search.decided[uint(i)/64]>>(uint(i)%64)&1 == 0
}

// add records that a pattern matches somewhere.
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

// searchAlone searches the whole text for one pattern.
func (search *setSearch) searchAlone(i int) {
	if search.wants(i) && search.set.member(i).MatchString(search.text) {
		search.add(i)
	}
	search.decided[uint(i)/64] |= 1 << (uint(i) % 64)
}

func (search *setSearch) note(i int) *note {
	n := &search.notes[i]
	if *n == (note{}) {
		search.noted = append(search.noted, uint32(i))
	}
	return n
}

// verify runs a pattern outwards from its factor, which stands at position at.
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
	// Short runs cost a constant for each byte of the text. Long ones may add up to a pass or two.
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

// addZone records that matches of pattern i start from first to last, which is past all its earlier zones.
func (search *setSearch) addZone(i, first, last int) {
	// Zones only spare the engine some text, so they may take a fraction of the text's size.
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

// A stream is the matches of one pattern, at the earliest that has not been yielded.
type stream struct {
	rulegen.Match
	rest successive
	zone int
}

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

// sink moves heap[i] down to its offset. The methods of container/heap would allocate.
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
