package matching

import (
	"slices"
	"unicode/utf8"
)

// A LookStream is the [Stream] for a pattern with lookaround or atomic groups.
//
// It keeps tables for all the text so far. New text can change what a lookahead finds at earlier
// positions, so each call sweeps back from the end, but only until a checkpoint comes out as it was
// before. With lookaheads of bounded length, that is a bounded distance. Others cost a long sweep
// only when a piece changes their result far back, as the first z does for a(?=.*z).
type LookStream struct {
	tables lookTables
	// matched says, for each block of the tables, whether a match starts in it. matches counts
	// those blocks.
	matched []bool
	matches int
}

// NewLookStream returns a stream for a program in the form of [LookEngine.Program].
func NewLookStream(text string) *LookStream {
	const blockSize = 16
	m := new(LookStream)
	m.tables.open(newLookProgram(text), "", 0, 0, blockSize, 0)
	return m
}

// Matches is as [Stream.Matches].
func (m *LookStream) Matches(s string) bool {
	t := &m.tables
	// The results may change from the block stale on. New text may complete a character.
	stale := max(0, t.last-utf8.UTFMax) / t.blockSize
	t.text, t.last = s, len(s)
	blocks := t.blocks()
	m.matched = append(m.matched, make([]bool, blocks-len(m.matched))...)
	for i := range t.tables {
		table := &t.tables[i]
		table.checkpoints = append(table.checkpoints, make([][]outcome, blocks-len(table.checkpoints))...)
		if table.backward {
			for block := max(0, stale-1); block < blocks; block++ {
				t.sweep(table, block)
			}
			continue
		}
		for block := blocks - 1; block >= stale; block-- {
			if t.sweep(table, block) {
				stale = min(stale, block-1)
			}
			if table == t.whole() {
				m.record(block)
			}
		}
	}
	return m.matches > 0
}

// record notes whether a match starts in the block that has just been swept.
func (m *LookStream) record(block int) {
	if m.matched[block] {
		m.matches--
	}
	m.matched[block] = slices.ContainsFunc(m.tables.whole().results, func(o outcome) bool { return o.level == levelMatch })
	if m.matched[block] {
		m.matches++
	}
}
