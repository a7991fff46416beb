package matching

import (
	"iter"
	"slices"
	"sync"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// LookSet implements [rulegen.RegexSet] for a set in which some patterns have lookaround or atomic
// groups. Its [Set] holds each of those in a relaxed form, without lookarounds and with plain groups,
// which matches wherever the pattern does. Only where the Set reports such a pattern does a
// [LookEngine] run the exact one.
//
//rulegen:keep rulegen.RegexSet
type LookSet struct {
	Set
	// Exact holds, by the number of each pattern that Set has in relaxed form, its exact program.
	// The other elements are empty. A program may refer to Set.CharSets.
	Exact []string

	prepareExact sync.Once
	exactMembers []*lookMember // nil where Exact is empty
	extended     []int         // the numbers of the patterns with an exact program, ascending
}

var _ rulegen.RegexSet = (*LookSet)(nil)

// lookMember runs one exact pattern of a [LookSet]. It is also the value that Regex returns.
type lookMember struct {
	Compiled
	engine LookEngine
}

// MatchString reports whether s holds a match.
func (m *lookMember) MatchString(s string) bool { return m.engine.Matches(s, 0, m.engine.Anchored) }

// AppendGroupsBytes is AppendGroups for bytes, which it does not copy.
func (m *lookMember) AppendGroupsBytes(dst []int, b []byte) []int {
	return m.AppendGroups(dst, View(b))
}

// AppendGroups returns dst with the result of FindStringSubmatchIndex appended.
func (m *lookMember) AppendGroups(dst []int, s string) []int {
	size := 2 * len(m.Names)
	if Full(dst, size) && !m.MatchString(s) {
		return dst
	}
	longer := slices.Grow(dst, size)[:len(dst)+size]
	if start, _ := m.engine.Find(s, 0, m.engine.Anchored, longer[len(dst):]); start < 0 {
		return dst
	}
	return longer
}

// readyExact prepares set on first use. It makes Set.Matches list the matches of the exact patterns,
// and takes the relaxed ones out of the automata for At and LongestAt, which must not see them.
func (set *LookSet) readyExact() {
	set.prepareExact.Do(func() {
		set.ready()
		set.exactMembers = make([]*lookMember, len(set.Patterns))
		for i, program := range set.Exact {
			if program == "" {
				continue
			}
			relaxed := set.member(i)
			m := &lookMember{engine: LookEngine{Program: withCharSets(program, set.CharSets), Anchored: set.Patterns[i].Anchored}}
			m.Compiled = Compiled{Source: relaxed.Source, Names: relaxed.Names, Search: m.engine.Search, Own: m}
			relaxed.Search, relaxed.extended = m.Search, true
			set.exactMembers[i], set.extended = m, append(set.extended, i)
		}
		set.lexer.members = slices.DeleteFunc(set.lexer.members, func(i uint32) bool { return set.exactMembers[i] != nil })
		set.longest.members = set.lexer.members
	})
}

// confirms reports whether pattern i matches in s, given that it does in the form that Set holds.
func (set *LookSet) confirms(i int, s string) bool {
	return set.exactMembers[i] == nil || set.exactMembers[i].MatchString(s)
}

// Regex returns pattern i by itself.
func (set *LookSet) Regex(i int) rulegen.Regex {
	set.readyExact()
	if m := set.exactMembers[i]; m != nil {
		return m
	}
	return set.member(i)
}

// MatchString reports whether any pattern matches in s.
func (set *LookSet) MatchString(s string) bool {
	_, ok := set.least(s, askAny)
	return ok
}

// First returns the lowest-numbered pattern that matches anywhere in s.
func (set *LookSet) First(s string) (pattern int, ok bool) { return set.least(s, askFirst) }

// least returns the pattern that answers q, which is askAny or askFirst. Only if the Set's answer is
// not confirmed does it search for all patterns.
func (set *LookSet) least(s string, q question) (pattern int, ok bool) {
	set.readyExact()
	search := set.search(s, q)
	guess := search.least
	search.release()
	switch {
	case guess >= len(set.Patterns):
		return 0, false
	case set.confirms(guess, s):
		return guess, true
	}
	set.which(s, func(i int) bool {
		if i != guess && set.confirms(i, s) {
			pattern, ok = i, true
		}
		return !ok
	})
	return pattern, ok
}

// Which yields every pattern that matches in s, ascending.
func (set *LookSet) Which(s string) iter.Seq[int] {
	return func(yield func(int) bool) {
		set.readyExact()
		set.which(s, func(i int) bool { return !set.confirms(i, s) || yield(i) })
	}
}

// Matches yields what FindAllStringIndex finds for each pattern, ordered by start and then by pattern.
func (set *LookSet) Matches(s string) iter.Seq[rulegen.Match] {
	return func(yield func(rulegen.Match) bool) {
		set.readyExact()
		set.matches(s, yield)
	}
}

// At returns the first pattern that has a match starting exactly at offset, and where that ends.
// ^, \b and lookbehinds see the text before offset. Nothing starts inside a character, or outside s.
func (set *LookSet) At(s string, offset int) (pattern, end int, ok bool) {
	if !canStart(s, offset) {
		return 0, 0, false
	}
	set.readyExact()
	pattern, end, ok = set.token(&set.lexer, s, offset)
	for _, i := range set.extended {
		if ok && i > pattern {
			break
		}
		if start, end := set.exactMembers[i].engine.Find(s, offset, true, nil); start >= 0 {
			return i, end, true
		}
	}
	return pattern, end, ok
}

// Match is MatchString for bytes, which it does not copy.
func (set *LookSet) Match(b []byte) bool { return set.MatchString(View(b)) }

// FirstBytes is First for bytes, which it does not copy.
func (set *LookSet) FirstBytes(b []byte) (pattern int, ok bool) { return set.First(View(b)) }

// WhichBytes is Which for bytes, which it does not copy.
func (set *LookSet) WhichBytes(b []byte) iter.Seq[int] { return set.Which(View(b)) }

// MatchesBytes is Matches for bytes, which it does not copy. They must not change during the loop.
func (set *LookSet) MatchesBytes(b []byte) iter.Seq[rulegen.Match] { return set.Matches(View(b)) }

// AtBytes is At for bytes, which it does not copy.
func (set *LookSet) AtBytes(b []byte, offset int) (pattern, end int, ok bool) {
	return set.At(View(b), offset)
}
