package matching

import (
	rand "math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
)

// SharedScan speeds up a program that tries one pattern of a [Known] after another on the same
// short text. Once several patterns have asked about a text, it scans the text for the literal
// factors of all patterns, as a [Set] does. A pattern that asks later, and none of whose factors
// occurred, then has its answer without a search.
//
// To notice that a text is the same, the scan keeps a copy: the address would not do, since programs
// reuse buffers, also behind strings. Copying and comparing take time, so a pattern whose texts are
// never scanned rests, which means that it goes straight to its own search. Now and then a new
// period begins and all patterns try again, in case the program has moved on to other work.
type SharedScan struct {
	Factors Factors

	prepare  sync.Once
	set      Set // all patterns, each of which counts as found wherever one of its factors occurs
	memories sync.Pool
	period   atomic.Uint32
	// restsUntil holds, for each pattern, the period in which it uses the scan again, or [notScanned].
	// It is no field of [KnownPattern], so that a loop over a thousand patterns, nearly all of which
	// are ruled out, reads a few kilobytes and stays within the processor's cache.
	restsUntil []atomic.Uint32
}

const (
	// longestShared is the length in bytes of the longest text that is remembered. Comparing a longer
	// one costs about as much as a pattern's own prefilter.
	longestShared = 4 << 10
	// asksBeforeScan is how many patterns must ask about a text before it is scanned. The scan costs
	// about as much as that many searches.
	asksBeforeScan = 8
	// idleBeforeRest is how many texts in a row a pattern asks about, without any being scanned,
	// before it rests.
	idleBeforeRest = 64
	// callsPerPeriod is the average number of searches by resting patterns before a new period begins.
	callsPerPeriod = 1 << 16
	// notScanned, in place of a period, marks a pattern whose factors the scan does not look for.
	notScanned = 1<<32 - 1
)

// scanMemory is what a SharedScan remembers for one processor. It is pooled.
type scanMemory struct {
	// latest is the text that was last asked about, and earlier the one before it. With two, a loop
	// over many patterns can run another pattern on a piece of a match without losing its scan.
	latest, earlier *seenText
	idle            []uint8 // for each pattern, its count towards [idleBeforeRest]
}

// seenText is a text that patterns have asked about.
type seenText struct {
	text    []byte
	askers  []int // the patterns that asked before the scan
	scanned bool
	found   []uint64 // after the scan, a bit for each pattern that may match
}

// rulesOut reports whether a scan of s has shown that a pattern, given by its index in
// known.Patterns, cannot match there.
func (sh *SharedScan) rulesOut(known *Known, pattern int, s string) bool {
	if len(s) > longestShared {
		return false
	}
	sh.prepare.Do(func() { sh.setUp(known) })
	switch until := sh.restsUntil[pattern].Load(); {
	case until == notScanned:
		return false
	case until > sh.period.Load():
		// Counting the calls would make all processors write to the same memory.
		if rand.Uint32()%callsPerPeriod == 0 {
			sh.period.Add(1)
		}
		return false
	}
	m, _ := sh.memories.Get().(*scanMemory)
	if m == nil {
		m = &scanMemory{new(seenText), new(seenText), make([]uint8, len(known.Patterns))}
	}
	if !m.latest.scanned || View(m.latest.text) != s {
		sh.ask(known, m, pattern, s)
	}
	ruledOut := m.latest.scanned && m.latest.found[uint(pattern)/64]>>(uint(pattern)%64)&1 == 0
	sh.memories.Put(m)
	return ruledOut
}

// setUp fills the fields that sh derives from the patterns.
func (sh *SharedScan) setUp(known *Known) {
	sh.set.Patterns, sh.set.Factors = slices.Repeat([]Pattern{{Unverified: true}}, len(known.Patterns)), sh.Factors
	sh.restsUntil = make([]atomic.Uint32, len(known.Patterns))
	for i := range known.Patterns {
		if !known.Patterns[i].Scanned {
			sh.restsUntil[i].Store(notScanned)
		}
	}
}

// ask makes s the latest text of m, notes that pattern has asked about it, and scans it if enough
// patterns have.
func (sh *SharedScan) ask(known *Known, m *scanMemory, pattern int, s string) {
	if View(m.latest.text) != s {
		m.latest, m.earlier = m.earlier, m.latest
	}
	seen := m.latest
	// A pattern that asks twice is not part of one loop over a list, so the count starts again.
	if View(seen.text) != s || slices.Contains(seen.askers, pattern) {
		for _, asker := range seen.askers {
			m.idle[asker] = (m.idle[asker] + 1) % idleBeforeRest
			if m.idle[asker] == 0 {
				sh.restsUntil[asker].Store(sh.period.Load() + 1)
			}
		}
		seen.text, seen.askers, seen.scanned = append(seen.text[:0], s...), seen.askers[:0], false
	}
	if seen.scanned {
		return
	}
	seen.askers = append(seen.askers, pattern)
	if len(seen.askers) < asksBeforeScan {
		return
	}
	for _, asker := range seen.askers {
		m.idle[asker] = 0
	}
	seen.askers, seen.scanned = seen.askers[:0], true
	seen.found = append(seen.found[:0], make([]uint64, (len(known.Patterns)+63)/64)...)
	Mark(&sh.set, s, seen.found)
}
