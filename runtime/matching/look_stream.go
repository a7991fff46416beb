package matching

import (
	"slices"
	"unicode/utf8"
)

// A LookStream is the [Stream] for a pattern with lookaround or atomic groups.
//
// It keeps the tables of the lookarounds for all the text so far. New text can change what a
// lookahead finds at earlier positions, so each call sweeps back from the end, but only until a
// checkpoint comes out as it was before. For a lookahead of bounded length, that is a bounded
// distance. Any other costs a long sweep only when a piece changes its result far back, as the
// first z does for a(?=.*z). The pattern's NFA is then simulated forwards from the earliest change.
//
// That simulation treats atomic groups as plain ones. If it finds a match of a pattern that has
// them, the table of the whole pattern is brought up to date and decides.
type LookStream struct {
	tables lookTables
	// threads holds, for each block of the tables, the instructions that are active at its first
	// character. It ends with the first block in which a match ends, if found is set.
	threads [][]int32
	found   bool

	// wholeStale is the first block whose results in the table of the whole pattern may be out of
	// date. starts says, for each block, whether that table has a match that starts there, and
	// startCount counts those blocks.
	wholeStale int
	starts     []bool
	startCount int
}

// NewLookStream returns a stream for a program in the form of [LookEngine.Program].
func NewLookStream(text string) *LookStream {
	const blockSize = 16
	m := &LookStream{threads: [][]int32{nil}}
	m.tables.open(newLookProgram(text), "", 0, 0, blockSize, 0)
	return m
}

// Matches is as [Stream.Matches].
func (m *LookStream) Matches(s string) bool {
	t := &m.tables
	// Results may change from the block stale on. New text may complete a character.
	stale := max(0, t.last-utf8.UTFMax) / t.blockSize
	t.text, t.last = s, len(s)
	for i := range len(t.tables) - 1 {
		stale = t.refresh(&t.tables[i], stale, func(int) {})
	}
	if stale < len(m.threads) {
		m.threads, m.found = m.threads[:stale+1], false
		for !m.found && len(m.threads) <= t.blocks() {
			m.simulateBlock()
		}
	}
	m.wholeStale = min(m.wholeStale, stale)
	if !m.found || t.depths == 1 {
		return m.found
	}
	m.starts = append(m.starts, make([]bool, t.blocks()-len(m.starts))...)
	t.refresh(t.whole(), m.wholeStale, m.recordStarts)
	m.wholeStale = t.blocks()
	return m.startCount > 0
}

// recordStarts notes whether a match starts in the block that the whole pattern has just swept.
func (m *LookStream) recordStarts(block int) {
	if m.starts[block] {
		m.startCount--
	}
	m.starts[block] = slices.ContainsFunc(m.tables.whole().results, func(o outcome) bool { return o.level == levelMatch })
	if m.starts[block] {
		m.startCount++
	}
}

// simulateBlock moves the last element of m.threads through its block. It sets m.found if a match
// ends there, and otherwise appends the threads for the next block.
func (m *LookStream) simulateBlock() {
	t, block := &m.tables, len(m.threads)-1
	threads := slices.Clone(m.threads[block])
	var pending []int32
	for i := block * t.blockSize; i < (block+1)*t.blockSize && i <= t.last; i++ {
		if InsideChar(t.text, i) {
			continue
		}
		began := t.clock
		t.clock++
		pending, threads = append(append(pending, 0), threads...), threads[:0]
		for len(pending) > 0 {
			pc := pending[len(pending)-1]
			step := &t.steps[pc]
			pending = pending[:len(pending)-1]
			if t.visits[pc] > began {
				continue
			}
			t.visits[pc] = t.clock
			switch {
			case step.Op == OpMatch:
				m.found = true
				return
			case step.Op == OpSplit:
				pending = append(pending, step.Next, step.Other)
			case step.consumes():
				if _, ok := step.consume(t.text, i); ok {
					threads = append(threads, step.Next)
				}
			case m.passes(step, i):
				pending = append(pending, step.Next)
			}
		}
	}
	m.threads = append(m.threads, threads)
}

// passes reports whether a thread goes on past a step that consumes nothing, at position i.
func (m *LookStream) passes(step *lookStep, i int) bool {
	t := &m.tables
	switch step.Op {
	case OpAssert:
		return step.assertion().holdsAt(t.text, i)
	case opAhead, opNotAhead, opBehind, opNotBehind:
		return (t.result(&t.tables[step.body], i).level == levelMatch) != step.negated()
	}
	return step.Op != OpFail
}
