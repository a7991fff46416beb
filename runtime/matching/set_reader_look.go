package matching

// A lookFollower runs the attempts of one pattern with lookaround or atomic groups for a
// [setReader]. Like a [LookEngine] it backtracks within a budget, and otherwise asks tables. It also
// asks them about an attempt that has come to the end of the text so far, as they can tell whether it
// is pending. Budget and tables last from read to read, so that a long lookaround is not read again.
type lookFollower struct {
	reader *setReader
	// decided searches the text of the reader's current search, and stops at a pending attempt.
	decided     Compiled
	behind      extent
	backtracker lookBacktracker
	tables      lookTables
	from        int  // the first start that the tables can tell about, or nowhere
	isCached    bool // the tables cover enough text to have been given a [rowCache] each
}

// follower returns the follower of pattern i, which it makes on first use.
func (r *setReader) follower(i int) *lookFollower {
	if f := r.followers[i]; f != nil {
		return f
	}
	p := r.program(i)
	f := &lookFollower{reader: r, behind: p.extent(true), backtracker: lookBacktracker{lookProgram: p}}
	if p.hasCycles {
		f.backtracker.registers = make([]int, len(p.steps))
	}
	f.decided.Search = func(_ string, from int, cursor Cursor, _ []int) (start, end int, _ Cursor) {
		start, end = r.nextAttempt(i, r.searched+from)
		if start < 0 {
			return -1, -1, cursor
		}
		return start - r.searched, end - r.searched, cursor
	}
	f.forget()
	if r.followers == nil {
		r.followers = map[int]*lookFollower{}
	}
	r.followers[i] = f
	return f
}

// forget drops what f knows about positions, when the reader has moved its text.
func (f *lookFollower) forget() {
	f.backtracker.lookBudget = lookBudget{first: f.reader.floor, last: f.reader.floor}
	f.from, f.backtracker.text, f.tables, f.isCached = nowhere, "", lookTables{}, false
}

// try returns the end of the match that starts at start, -1 for none, or undecided.
func (f *lookFollower) try(start int) (end int) {
	b, r := &f.backtracker, f.reader
	sawEnd := func() bool { return b.last == len(r.text) && !r.ended }
	if !b.overspent(start) && !sawEnd() {
		b.text, b.jobs = r.text, b.jobs[:0]
		Unset(b.registers)
		if _, end = b.run(0, start, false); end != undecided && !sawEnd() {
			return end
		}
	}
	return f.lookUp(start)
}

// lookUp is try by way of the tables alone.
func (f *lookFollower) lookUp(start int) (end int) {
	r, t := f.reader, &f.tables
	// Small blocks make a short read cheap, but each has a checkpoint with up to an outcome for each step.
	// So the blocks grow with the text.
	const leastBlock = 8
	mostBlocks := max(r.limits.outcomes/len(f.backtracker.steps), 1)
	switch {
	case start < f.from || start > t.last && f.behind.back(r.text, start, t.last) > t.last:
		f.from = start
		first := f.behind.back(r.text, start, 0)
		t.open(f.backtracker.lookProgram, r.text, first, len(r.text), leastBlock+(len(r.text)-first)/mostBlocks, 0)
		f.refresh(0)
	case t.last < len(r.text) || t.growing == r.ended:
		for (len(r.text)-t.first)/t.blockSize > mostBlocks {
			t.joinBlocks()
		}
		f.refresh((t.last - t.first) / t.blockSize)
	}
	switch o := t.result(t.whole(), start); o.level {
	case levelMatch:
		return o.end
	case levelUnknown:
		return undecided
	}
	return -1
}

// refresh extends the tables to the end of the reader's text, given that they are right before the
// block stale. An outcome changes only once, from unknown, so all calls together take linear time.
func (f *lookFollower) refresh(stale int) {
	t := &f.tables
	t.text, t.last, t.growing = f.reader.text, len(f.reader.text), !f.reader.ended
	if !f.isCached && t.last-t.first > f.reader.limits.tail {
		f.isCached = true
		cacheRows(t, f.reader.limits.tail/4)
	}
	for i := range t.tables {
		stale = t.refresh(&t.tables[i], stale, func(int) {})
	}
}

// joinBlocks doubles the size of the blocks. Of each pair of blocks, it keeps the checkpoint of the
// one that is swept first, so nothing has to be swept again.
func (t *lookTables) joinBlocks() {
	t.blockSize *= 2
	for i := range t.tables {
		table, joined := &t.tables[i], make([][]outcome, t.blocks())
		for block := max(-table.direction(), 0); block < len(table.checkpoints); block += 2 {
			joined[block/2] = table.checkpoints[block]
		}
		table.block, table.checkpoints = -1, joined
	}
}
