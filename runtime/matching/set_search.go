package matching

import (
	"math"
	"strings"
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
	// isMarked is set once those three may have a bit that least does not tell of. Most searches of a
	// short text find nothing, and then need not clear them.
	isMarked bool
	least    int // the lowest pattern found, or at least the number of patterns
	wanted   int // patterns from this number on cannot change the answer

	notes    []note   // one for each pattern
	noted    []uint32 // the patterns whose note is not zero
	zones    []zone   // of all patterns; index 0 stands for no zone
	streams  []stream
	queue    []uint64 // the heap by which Matches merges the streams
	reports  reports
	reported []uint64 // scratch for addReported, with a bit for each pattern
	*scanSpace
}

// note is what a search remembers of one pattern.
type note struct {
	read   int // the bytes that its long verifications have read
	zone   int // the index of its latest zone, or 0
	stream int // the index of its stream plus 1, if Set.starts can find its starts
}

// search finds out which patterns match in s, as far as is needed to answer q. The caller must call
// release on the result.
func (set *Set) search(s string, q question) *setSearch {
	if 0 < len(s) && len(s) <= int(set.longestLine.Load()) {
		if search := set.searchLine(s, q); search != nil {
			return search
		}
	}
	return set.searchText(s, q)
}

// searchText is search with no shortcut for lines. Its result is never [nothingFound], so the caller may change it.
func (set *Set) searchText(s string, q question) *setSearch {
	search := set.newSearch(s, q)
	search.runUnions(set.unions)
	if len(set.entryPoints) > 0 && search.wanted > 0 {
		search.scan(0, len(s))
	}
	for _, i := range set.Alone {
		search.searchAlone(int(i))
	}
	return search
}

// nothingFound is the result of a search in which no pattern matches. All sets share it, so it is
// never changed.
var nothingFound = setSearch{least: math.MaxInt}

// newSearch takes from the pool a search of s that has found nothing yet.
func (set *Set) newSearch(s string, q question) *setSearch {
	search, _ := set.searches.Get().(*setSearch)
	if search == nil {
		set.ready()
		words := (len(set.Patterns) + 63) / 64
		search = &setSearch{
			set: set, found: make([]uint64, words), decided: make([]uint64, words), sawBeforeGap: make([]uint64, words),
			notes: make([]note, len(set.Patterns)), zones: make([]zone, 1), scanSpace: new(scanSpace), reported: make([]uint64, words),
		}
	}
	search.text, search.question, search.least, search.wanted = s, q, len(set.Patterns), len(set.Patterns)
	return search
}

// release clears the search, and returns it to the pool.
func (search *setSearch) release() {
	if search == &nothingFound {
		return
	}
	if search.isMarked || search.least < len(search.notes) {
		clear(search.found)
		clear(search.decided)
		clear(search.sawBeforeGap)
		search.isMarked = false
	}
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
	search.noteFound(i)
}

// noteFound updates search.least and search.wanted, given that pattern i matches.
func (search *setSearch) noteFound(i int) {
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
	search.isMarked = true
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
		search.isMarked = true
		search.addZone(i, at-v.earliest, at)
	case v.state == isMatch:
		search.add(i)
	}
}
