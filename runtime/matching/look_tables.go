package matching

import (
	"math"
	"slices"
)

// lookTables finds, for every position in a window of the text, the preferred match that begins
// there: of each lookaround's body, and of the pattern itself. It takes time linear in the window,
// whatever the pattern and the text.
//
// What comes of an instruction at a position depends only on the text that is still to be read. So
// a body is swept against its direction of reading, and the outcomes at one position follow from
// those at the position after it. For the lookahead of a(?=.*z) in "azb", the sweep finds that .*z
// fails at positions 3 and 2, matches at 1 by reading the z, and so matches at 0 by way of the dot.
// The sweep of the pattern then looks up those results.
//
// To save memory, the window is cut into blocks. A table keeps the results of one block, and a
// checkpoint for each block from which it can be swept again.
type lookTables struct {
	*lookProgram
	text        string
	first, last int  // the positions of the window, both included
	growing     bool // more text may follow, so what depends on the end of the text is unknown
	blockSize   int
	slots       int         // how many offsets of groups to record
	unset       []int       // holds -1 for each slot
	tables      []lookTable // one for each body

	// visits holds the time at which each instruction was last visited, counted by clock. known
	// holds the outcome of that visit, unless the instruction is cyclic.
	visits []uint64
	known  []outcome
	clock  uint64
}

// lookTable is the part of a [lookTables] that belongs to one body.
type lookTable struct {
	lookBody
	// checkpoints holds, for each block, the row at the position that is swept just before the
	// block, or nil if no sweep has got there yet. A row is the outcome of each of the body's
	// entries at one position.
	checkpoints [][]outcome
	block       int       // the block that results belongs to, or -1
	results     []outcome // of the body's start, for each position of that block
	// cachedFill, unless nil, does the work of [lookTables.fill]. A stream sets it: see [rowCache].
	cachedFill func(base int)

	at            int       // the position being swept
	row, previous []outcome // the rows at that position, and one character further in the reading
	began         uint64    // the time at which the sweep came to that position
	// entered holds, for each depth of atomic groups, the time at which the current path entered
	// that depth. A cyclic instruction that was visited since then is not followed again.
	entered []uint64

	// These hold the groups of the outcomes in results, row and previous.
	resultGroups, rowGroups, previousGroups arena
}

// An arena is memory for many small slices, which are all given up at once by cutting it to length 0.
type arena []int

// clone returns a copy of groups in the arena, or nil if groups is nil.
func (a *arena) clone(groups []int) []int {
	if groups == nil {
		return nil
	}
	*a = append(*a, groups...)
	return (*a)[len(*a)-len(groups):]
}

// outcome is what comes of the preferred path from an instruction at a position.
type outcome struct {
	// level is levelMatch, levelUnknown or levelFail, or else the path failed after it had left an
	// atomic group, and level is the least depth that it came to. Either way, a choice at a depth
	// above level is final, and its other branch is not tried.
	level  int32
	end    int   // of a match
	groups []int // of a match, with -1 in the slots that it has not set; nil if it has set none
}

const (
	levelUnknown = -2 // the outcome depends on text outside the window
	levelMatch   = -1
	levelFail    = math.MaxInt32
)

// open makes the tables cover the positions of s from first to last, with nothing swept yet.
func (t *lookTables) open(p *lookProgram, s string, first, last, blockSize, slots int) {
	t.text, t.first, t.last, t.blockSize, t.slots = s, first, last, blockSize, slots
	t.unset = slices.Grow(t.unset[:0], slots)[:slots]
	Unset(t.unset)
	if t.lookProgram == nil {
		t.lookProgram, t.visits, t.known = p, make([]uint64, len(p.steps)), make([]outcome, len(p.steps))
		for _, body := range p.bodies {
			rows, size := make([]outcome, 2*len(body.entries)), len(body.entries)
			t.tables = append(t.tables, lookTable{lookBody: body, row: rows[:size], previous: rows[size:], entered: make([]uint64, p.depths)})
		}
	}
	for i := range t.tables {
		table := &t.tables[i]
		table.block, table.checkpoints = -1, append(table.checkpoints[:0], make([][]outcome, t.blocks())...)
	}
}

func (t *lookTables) blocks() int { return (t.last-t.first)/t.blockSize + 1 }

// whole returns the table of the pattern itself.
func (t *lookTables) whole() *lookTable { return &t.tables[len(t.tables)-1] }

// result returns the outcome of a body at position i, which is in the window and not inside a
// character.
func (t *lookTables) result(table *lookTable, i int) outcome {
	if offset := i - t.first - table.block*t.blockSize; table.block >= 0 && uint(offset) < uint(t.blockSize) {
		return table.results[offset]
	}
	wanted, step := (i-t.first)/t.blockSize, table.direction()
	block := wanted
	for table.checkpoints[block] == nil && uint(block-step) < uint(len(table.checkpoints)) {
		block -= step
	}
	for ; block != wanted+step; block += step {
		t.sweep(table, block)
	}
	return table.results[(i-t.first)%t.blockSize]
}

// direction returns 1 if the body is swept from left to right, and otherwise -1.
func (table *lookTable) direction() int {
	if table.backward {
		return 1
	}
	return -1
}

// sweep computes the results of a block from its checkpoint, which only the first block to be swept
// may lack, and stores the checkpoint of the next. It reports whether a level in that one changed.
func (t *lookTables) sweep(table *lookTable, block int) (changed bool) {
	for k := copy(table.row, table.checkpoints[block]); k < len(table.row); k++ {
		table.row[k] = outcome{level: levelUnknown}
	}
	base, step := t.first+block*t.blockSize, table.direction()
	size := min(t.blockSize, t.last+1-base)
	table.block, table.results = block, slices.Grow(table.results[:0], size)[:size]
	table.resultGroups = table.resultGroups[:0]
	if table.cachedFill != nil {
		table.cachedFill(base)
	} else {
		t.fill(table, base)
	}
	if uint(block+step) < uint(len(table.checkpoints)) {
		next := &table.checkpoints[block+step]
		changed = !slices.EqualFunc(*next, table.row, func(a, b outcome) bool { return a.level == b.level })
		*next = append((*next)[:0], table.row...)
		for k, o := range table.row {
			(*next)[k].groups = slices.Clone(o.groups)
		}
	}
	return changed
}

// fill computes table.results for the block that begins at position base. It takes table.row from the
// checkpoint of that block to the checkpoint of the next.
func (t *lookTables) fill(table *lookTable, base int) {
	size, step := len(table.results), table.direction()
	for offset := max(0, -step*(size-1)); uint(offset) < uint(size); offset += step {
		if InsideChar(t.text, base+offset) {
			table.results[offset] = outcome{level: levelFail}
			continue
		}
		t.nextRow(table, base+offset)
		table.results[offset] = table.row[0]
		table.results[offset].groups = table.resultGroups.clone(table.row[0].groups)
	}
}

// nextRow replaces table.row by the row at position at, which is the next in the sweep.
func (t *lookTables) nextRow(table *lookTable, at int) {
	table.at, table.began, table.row, table.previous = at, t.clock, table.previous, table.row
	table.rowGroups, table.previousGroups = table.previousGroups[:0], table.rowGroups
	for k, pc := range table.entries {
		for depth := range table.entered {
			table.entered[depth] = t.clock
		}
		table.row[k] = t.follow(table, pc)
	}
}

// refresh brings a table up to date, given that the text and the tables of its inner lookarounds
// have changed only from the block stale on. It returns the first block whose results may have
// changed. For a body that reads forwards, it calls swept after each block that it sweeps.
func (t *lookTables) refresh(table *lookTable, stale int, swept func(block int)) int {
	blocks := t.blocks()
	table.checkpoints = append(table.checkpoints, make([][]outcome, blocks-len(table.checkpoints))...)
	if table.backward {
		for block := stale; block < blocks; block++ {
			t.sweep(table, block)
		}
		return stale
	}
	for block := blocks - 1; block >= stale; block-- {
		if t.sweep(table, block) {
			stale = min(stale, block-1)
		}
		swept(block)
	}
	return stale
}

// follow returns the outcome of instruction pc at the position that table is sweeping.
func (t *lookTables) follow(table *lookTable, pc int32) outcome {
	step := &t.steps[pc]
	switch {
	case step.consumes():
		return t.afterChar(table, step)
	case step.cyclic && t.visits[pc] > table.entered[step.depth]:
		return outcome{level: levelFail}
	case !step.cyclic && t.visits[pc] > table.began:
		return t.known[pc]
	}
	t.clock++
	t.visits[pc] = t.clock
	o := t.execute(table, step)
	t.known[pc] = o
	return o
}

// afterChar returns the outcome of a step that consumes, at the position that table is sweeping.
func (t *lookTables) afterChar(table *lookTable, step *lookStep) outcome {
	o, ok := &table.previous[t.steps[step.Next].entry], false
	switch {
	case t.growing && !table.backward && table.at == len(t.text):
		return outcome{level: levelUnknown}
	case o.level == levelFail:
	case table.backward:
		_, ok = step.consumeBefore(t.text, table.at)
	default:
		_, ok = step.consume(t.text, table.at)
	}
	if !ok {
		return outcome{level: levelFail}
	}
	return outcome{o.level, o.end, table.rowGroups.clone(o.groups)}
}

// execute returns the outcome of a step that consumes nothing, at the position that table is
// sweeping.
func (t *lookTables) execute(table *lookTable, step *lookStep) outcome {
	switch step.Op {
	case OpMatch:
		return outcome{level: levelMatch, end: table.at}
	case OpSplit:
		o := t.follow(table, step.Next)
		if o.level >= step.depth {
			return t.follow(table, step.Other)
		}
		// Without groups it does not matter by which path a lookaround matches: .*z has matched at the first z.
		if t.growing && o.level == levelUnknown && step.depth == 0 && table != t.whole() {
			if other := t.follow(table, step.Other); other.level == levelMatch {
				return other
			}
		}
		return o
	case OpSave:
		return t.saved(table, t.follow(table, step.Next), int(step.Arg), table.at)
	case OpAssert:
		if t.growing && table.at == len(t.text) && step.assertion().looksAhead() {
			return t.afterUnknown(table, step)
		}
		if step.assertion().holdsAt(t.text, table.at) {
			return t.follow(table, step.Next)
		}
	case opEnter:
		table.entered[step.depth+1] = t.clock
		return t.follow(table, step.Next)
	case opLeave:
		o := t.follow(table, step.Next)
		o.level = min(o.level, step.depth-1)
		return o
	case opAhead, opNotAhead, opBehind, opNotBehind:
		look := t.result(&t.tables[step.body], table.at)
		if look.level == levelUnknown {
			return t.afterUnknown(table, step)
		}
		if (look.level == levelMatch) != step.negated() {
			o := t.follow(table, step.Next)
			for slot, at := range look.groups {
				o = t.saved(table, o, slot, at)
			}
			return o
		}
	}
	return outcome{level: levelFail}
}

// afterUnknown returns the outcome of an assertion or lookaround that may or may not hold. In a
// growing text, it is worth finding out whether the path fails either way.
func (t *lookTables) afterUnknown(table *lookTable, step *lookStep) outcome {
	if t.growing && t.follow(table, step.Next).level == levelFail {
		return outcome{level: levelFail}
	}
	return outcome{level: levelUnknown}
}

// saved returns o with position at in a slot of its groups, unless the rest of the path has set that
// slot, since the last value counts. Outcomes share their groups, so saved changes only a copy.
func (t *lookTables) saved(table *lookTable, o outcome, slot, at int) outcome {
	switch {
	case o.level != levelMatch || slot >= t.slots || at < 0 || o.groups != nil && o.groups[slot] >= 0:
		return o
	case o.groups == nil:
		o.groups = table.rowGroups.clone(t.unset)
	default:
		o.groups = table.rowGroups.clone(o.groups)
	}
	o.groups[slot] = at
	return o
}
