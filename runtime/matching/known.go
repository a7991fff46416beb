package matching

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
)

// Known holds the patterns that a module's stand-in for package regexp knows in advance. Generated
// code sets its exported fields. They are static data, so a program does no work on a pattern
// before it searches with it.
type Known struct {
	Patterns []KnownPattern
	// Slots is a hash table of the patterns by [SourceHash], with linear probing. Each entry is 1 plus
	// an index in Patterns, or 0 if empty. The length is a power of two, and some entry is empty.
	Slots    []uint32
	CharSets []string // as in a [Set]
	// Scan is a [SharedScan], or nil if the patterns are too few for one. It is an interface so that
	// only the modules that have such a scan get a copy of its code.
	Scan interface {
		rulesOut(known *Known, pattern int, s string) bool
	}
}

// KnownPattern is one pattern of a [Known]. It runs either on generated code or on tables.
type KnownPattern struct {
	Source string
	// Unicode is the version of Unicode that the pattern was compiled for, or "" if its meaning does
	// not depend on that.
	Unicode string
	// Scanned says that Known.Scan looks for literals of which every match of this pattern has one.
	Scanned bool
	// Code is the pattern's generated code. If it is nil, the fields below describe the pattern.
	Code *Compiled

	// Groups, Program and Anchored are as in a [Pattern].
	Groups, Program string
	Anchored        bool
	Prefilter       Prefilter

	fromTables atomic.Pointer[tableRegex] // made when first needed
}

// Lookup returns the index in k.Patterns of the pattern source, and whether it is there. A pattern
// does not count if it was compiled for another version of Unicode than the program's.
func (k *Known) Lookup(source string) (pattern int, ok bool) {
	if len(k.Slots) == 0 {
		return 0, false
	}
	for slot := SourceHash(source); ; slot++ {
		entry := k.Slots[slot&uint(len(k.Slots)-1)]
		if entry == 0 {
			return 0, false
		}
		if p := &k.Patterns[entry-1]; p.Source == source {
			return int(entry - 1), p.Unicode == "" || p.Unicode == unicode.Version
		}
	}
}

// SourceHash hashes the text of a pattern for Known.Slots. The result is the same on every platform.
func SourceHash(source string) uint {
	hash := uint(len(source))
	for ; len(source) > 8; source = source[8:] {
		hash = SlotHash(load8(source, 0), hash)
	}
	return SlotHash(uint64(PackedAt(source, 0)), hash)
}

// Regex returns the regex for an index in k.Patterns.
func (k *Known) Regex(pattern int) *Compiled {
	p := &k.Patterns[pattern]
	if p.Code != nil {
		return p.Code
	}
	if p.fromTables.Load() == nil {
		p.fromTables.CompareAndSwap(nil, newTableRegex(p, k.CharSets))
	}
	return &p.fromTables.Load().Compiled
}

// For returns a regex that gives the same results on the text s as [Known.Regex] does. If the shared
// scan has shown that the pattern cannot match in s, it is one that answers at once.
func (k *Known) For(pattern int, s string) *Compiled {
	if k.Scan != nil && k.Scan.rulesOut(k, pattern, s) {
		return &matchesNothing
	}
	return k.Regex(pattern)
}

var matchesNothing = Compiled{Source: `[^\x00-\x{10FFFF}]`, Names: []string{""}, Search: findNothing, Own: noMatch{}}

func findNothing(string, int, Cursor, []int) (int, int, Cursor) { return -1, -1, Cursor{} }

// noMatch is the Compiled.Own of a regex that never matches.
type noMatch struct{}

func (noMatch) MatchString(string) bool                { return false }
func (noMatch) AppendGroups(dst []int, _ string) []int { return dst }

// A tableRegex runs a pattern without generated code. Its prefilter passes over the text in which
// no match can start, and its engine searches the rest.
type tableRegex struct {
	Compiled
	prefilter *Prefilter
	engine    Engine
	// backtracked counts the bytes of the texts that were searched by backtracking, up to about
	// [coldBytes].
	backtracked atomic.Int32
	// sprawls is set once a DFA of the pattern has grown beyond [smallDFA].
	sprawls atomic.Bool
}

// coldBytes is how much text a pattern searches by backtracking before it builds a DFA. The DFA is
// several times as fast, but most patterns of a long list never read enough to repay its time and
// memory.
const coldBytes = 16 << 10

// A DFA whose table has more than smallDFA entries tends to keep meeting new states, each of which
// costs as much as backtracking over a line. Its pattern goes back to backtracking on texts of up to
// lineBytes.
const (
	smallDFA  = 4 << 10
	lineBytes = 512
)

// shouldBacktrack reports whether to try backtracking before the DFA on a text of the given length.
func (t *tableRegex) shouldBacktrack(length int, m *scratch) bool {
	if length < coldBytes-int(t.backtracked.Load()) {
		t.backtracked.Add(int32(length + 1))
		return true
	}
	if len(m.states.table) > smallDFA && !t.sprawls.Load() {
		t.sprawls.Store(true)
	}
	return length <= lineBytes && t.sprawls.Load()
}

func newTableRegex(p *KnownPattern, charSets []string) *tableRegex {
	t := &tableRegex{prefilter: &p.Prefilter, engine: Engine{Program: withCharSets(p.Program, charSets), Anchored: p.Anchored, Shortcut: Backtrack}}
	t.Compiled = Compiled{Source: p.Source, Names: strings.Split(p.Groups, ","), Search: t.search, Own: t}
	return t
}

// MatchString reports whether s holds a match.
func (t *tableRegex) MatchString(s string) bool {
	start, _ := t.locate(s, 0, &Cursor{})
	return start >= 0
}

// AppendGroups returns dst with the result of FindStringSubmatchIndex appended.
func (t *tableRegex) AppendGroups(dst []int, s string) []int {
	start, end := t.locate(s, 0, &Cursor{})
	if start < 0 {
		return dst
	}
	size := 2 * len(t.Names)
	longer := slices.Grow(dst, size)[:len(dst)+size]
	t.resolve(s, start, end, longer[len(dst):])
	return longer
}

// search implements Compiled.Search.
func (t *tableRegex) search(s string, from int, cursor Cursor, groups []int) (start, end int, _ Cursor) {
	start, end = t.locate(s, from, &cursor)
	if start >= 0 {
		start, end = t.resolve(s, start, end, groups)
	}
	return start, end, cursor
}

// locate finds out whether s has a match at or after from, and returns -1 and -1 if not. Otherwise
// it returns the start and end of the first match or, if end is undecided, a position before which
// no match starts.
func (t *tableRegex) locate(s string, from int, cursor *Cursor) (start, end int) {
	e := &t.engine
	start, candidate := t.prefilter.next(s, t.prefilter.nearEnd(s, from), cursor)
	if start < 0 || e.Anchored && start > 0 {
		return -1, -1
	}
	m := e.borrow()
	defer e.prepared.scratches.Put(m)
	if t.shouldBacktrack(len(s)-start, m) {
		start, end = e.backtrack(m, s, start, e.Anchored, nil)
		if end != undecided {
			return start, end
		}
	}
	dfa := e.forward(m)
	if e.Anchored {
		if _, _, found := dfa.seek(s, 0, true); found {
			return 0, undecided
		}
		return -1, -1
	}
	// The DFA reads past the candidate, and on until no attempt is in progress. Then the prefilter
	// takes over again. Neither ever goes back, so the time is linear.
	for start >= 0 {
		r := dfa.startScan(s, start, false)
		last, emptied := dfa.read(&r, s, max(candidate, start)+1, stepMatched, stepEmptied)
		if last&(stepMatched|stepEmptied) == 0 {
			last, _ = dfa.read(&r, s, len(s)+1, stepMatched|stepEmptied, 0)
		}
		switch {
		case last&stepMatched != 0 && emptied >= 0:
			return NextChar(s, emptied), undecided
		case last&stepMatched != 0:
			return start, undecided
		case r.at > len(s):
			return -1, -1
		}
		start, candidate = t.prefilter.next(s, r.at, cursor)
	}
	return -1, -1
}

// resolve returns the start and end of the match for which locate has returned from and to, and
// fills groups unless that is nil.
func (t *tableRegex) resolve(s string, from, to int, groups []int) (start, end int) {
	start, end = from, to
	if e := &t.engine; to == undecided || len(groups) > 2 {
		m := e.borrow()
		start, end = e.backtrack(m, s, from, e.Anchored, groups)
		if end == undecided {
			start, end = e.find(m, s, start, e.Anchored, groups)
		}
		e.prepared.scratches.Put(m)
	}
	if groups != nil {
		groups[0], groups[1] = start, end
	}
	return start, end
}
