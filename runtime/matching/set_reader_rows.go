package matching

import (
	"slices"
	"unicode/utf8"
)

// A rowCache turns the sweeps of one [lookTable] without groups into a lazy DFA, so that a
// [lookFollower] can follow an attempt over many megabytes.
//
// A row depends only on the row before it in the sweep, the character between them, and the results
// of the body's assertions and lookarounds. So the cache numbers the rows, and remembers the
// transitions between them. For (?=.*z) in a line with no z so far, every character leads from the
// row "unknown" back to that row.
//
// A row holds the ends of matches, which differ from place to place. So the cache stores an end that is
// near as a distance, and any other as a position, which then stays the same all along a long match.
type rowCache struct {
	tables     *lookTables
	table      *lookTable
	conditions []*lookStep // one step for each distinct assertion and lookaround of the body
	near       int         // the greatest distance that is stored as one
	// inputs holds what each row of a block depends on, beside the row before. From the lowest bits
	// on, that is the character, two bits for each condition, and lookTables.growing.
	inputs []uint64

	// rows holds the rows by number, one after another. An end at distance d is stored as ^d.
	rows    []outcome
	numbers map[string]int // by the text form of a row
	name    []byte         // scratch for that form
	// transitions is a hash table in which a new entry replaces an old one.
	transitions [1 << transitionBits]rowTransition
}

// A rowTransition leads to the row with the number next. The low inputBits of its key are an element
// of rowCache.inputs, and the others the number of the row before plus 1.
type rowTransition struct {
	key  uint64
	next int
}

const (
	transitionBits     = 11
	charBits           = 21
	mostConditions     = 12
	inputBits          = charBits + 2*mostConditions + 1
	mostCachedOutcomes = 1 << 15 // in all the rows of a cache, which starts afresh when it has more
)

// The inputs of the positions that have no transition. Setting the bits of conditions does not change them.
const (
	atEdge     = 1<<inputBits - 1 // the start or end of the text
	insideChar = 1<<inputBits - 2
)

// cacheRows gives a [rowCache] to each table of t whose body has few enough conditions.
func cacheRows(t *lookTables, near int) {
	for i := range t.tables {
		table := &t.tables[i]
		if conditions := t.conditions(table.entries[0]); len(conditions) <= mostConditions {
			c := &rowCache{tables: t, table: table, conditions: conditions, near: near, numbers: map[string]int{}}
			table.cachedFill = c.fill
		}
	}
}

// conditions returns a step for each distinct assertion and lookaround in the body that begins at
// instruction start.
func (p *lookProgram) conditions(start int32) (found []*lookStep) {
	for _, pc := range p.reachable(start) {
		switch step := &p.steps[pc]; step.Op {
		case OpAssert, opAhead, opNotAhead, opBehind, opNotBehind:
			if !slices.ContainsFunc(found, func(f *lookStep) bool { return f.Op == step.Op && f.Arg == step.Arg }) {
				found = append(found, step)
			}
		}
	}
	return found
}

// fill does the work of [lookTables.fill].
func (c *rowCache) fill(base int) {
	t, table := c.tables, c.table
	c.findInputs(base)
	row, rowAt := -1, 0 // the number and position of the latest row; -1 while that is only in table.row
	size, step := len(table.results), table.direction()
	for offset := max(0, -step*(size-1)); uint(offset) < uint(size); offset += step {
		input, at := c.inputs[offset], base+offset
		if input == insideChar {
			table.results[offset] = outcome{level: levelFail}
			continue
		}
		before, key := row, uint64(row+1)<<inputBits|input
		transition, isCacheable := c.slot(key), row >= 0 && input != atEdge
		if isCacheable && transition.key == key {
			row = transition.next
		} else {
			c.restore(row, rowAt)
			t.nextRow(table, at)
			if len(c.rows) > mostCachedOutcomes {
				c.rows, before, isCacheable = c.rows[:0], -1, false
				clear(c.numbers)
				clear(c.transitions[:])
			}
			if row = c.number(at); isCacheable && !c.turnsFar(rowAt, at) {
				*transition = rowTransition{key, row}
			}
		}
		first := &c.rows[row*len(table.row)]
		table.results[offset].level, table.results[offset].end = first.level, storedEnd(first.end, at)
		if row == before && first.end >= 0 {
			offset = c.repeat(row, offset)
		}
		rowAt = base + offset
	}
	c.restore(row, rowAt)
}

// repeat copies the result at an offset of the block to the next offsets, for as long as the row with
// the given number leads to itself. It returns the last offset that is not inside a character. This
// is the loop that reads most of a long attempt, and none of its iterations waits for the one before.
func (c *rowCache) repeat(row, offset int) (last int) {
	inputs, step, rowKey := c.inputs, c.table.direction(), uint64(row+1)<<inputBits
	results := c.table.results[:len(inputs)]
	level, end := results[offset].level, results[offset].end
	for last = offset; uint(offset+step) < uint(len(inputs)); {
		offset += step
		if key := rowKey | inputs[offset]; *c.slot(key) == (rowTransition{key, row}) {
			results[offset].level, results[offset].end, last = level, end, offset
		} else if inputs[offset] == insideChar {
			results[offset].level = levelFail
		} else {
			break
		}
	}
	return last
}

// slot returns the place of a key in c.transitions.
func (c *rowCache) slot(key uint64) *rowTransition {
	return &c.transitions[key*0x9E3779B97F4A7C15>>(64-transitionBits)]
}

// findInputs sets c.inputs for the block that begins at position base.
func (c *rowCache) findInputs(base int) {
	t, size := c.tables, len(c.table.results)
	c.inputs = slices.Grow(c.inputs[:0], size)[:size]
	s, inputs, growing, next := t.text, c.inputs, uint64(0), base-max(c.table.direction(), 0)
	if t.growing {
		growing = 1 << (inputBits - 1)
	}
	for offset := range inputs {
		switch i := next + offset; { // the body reads s[i] next
		case uint(i) < uint(len(s)) && s[i] < utf8.RuneSelf:
			inputs[offset] = growing | uint64(s[i])
		case uint(i) >= uint(len(s)):
			inputs[offset] = atEdge
		case InsideChar(s, base+offset):
			inputs[offset] = insideChar
		default:
			inputs[offset] = growing | wideKey(s, base+offset, c.table.backward)
		}
	}
	if base+size > len(s) { // an assertion may be unknown there, even for a body that reads backwards
		inputs[size-1] = atEdge
	}
	for k, condition := range c.conditions {
		c.addCondition(condition, base, 1<<((charBits+2*k)%64))
	}
}

// addCondition sets the bit holds in each of c.inputs at which an assertion holds or the body of a
// lookaround matches, and the next bit where that is unknown.
func (c *rowCache) addCondition(condition *lookStep, base int, holds uint64) {
	t, inputs := c.tables, c.inputs
	if condition.Op == OpAssert {
		for offset := range inputs {
			if condition.assertion().holdsAt(t.text, base+offset) {
				inputs[offset] |= holds
			}
		}
		return
	}
	inner := &t.tables[condition.body]
	t.result(inner, base) // which sweeps the block
	for offset := range inputs {
		switch inner.results[offset].level {
		case levelMatch:
			inputs[offset] |= holds
		case levelUnknown:
			inputs[offset] |= holds << 1
		}
	}
}

// wideKey returns the number in a key for the character after position at of s, or else before it.
// Each invalid byte has a number of its own.
func wideKey(s string, at int, backward bool) uint64 {
	if backward {
		at = PreviousChar(s, at)
	}
	char, width := utf8.DecodeRuneInString(s[at:])
	if width == 1 {
		return utf8.MaxRune + uint64(s[at])
	}
	return uint64(char)
}

// number returns the number of c.table.row, which is the row at position at. It adds the row if it is new.
func (c *rowCache) number(at int) int {
	size := len(c.rows)
	c.name = c.name[:0]
	for _, o := range c.table.row {
		switch {
		case o.level != levelMatch || c.table != c.tables.whole(): // nothing reads such an end
			o.end = 0
		case o.end-at <= c.near:
			o.end = ^(o.end - at)
		}
		c.rows = append(c.rows, o)
		c.name = append(c.name, byte(o.level), byte(o.level>>8), byte(o.level>>16), byte(o.level>>24),
			byte(o.end), byte(o.end>>8), byte(o.end>>16), byte(o.end>>24)) // a reader holds less than 2 GiB
	}
	if number, isKnown := c.numbers[string(c.name)]; isKnown {
		c.rows = c.rows[:size]
		return number
	}
	c.numbers[string(c.name)] = size / len(c.table.row)
	return size / len(c.table.row)
}

// turnsFar reports whether an end in c.table.row is near position before, but not near position at.
// The stored form of that end then depends on the position, so the transition holds nowhere else.
func (c *rowCache) turnsFar(before, at int) bool {
	return c.table == c.tables.whole() && slices.ContainsFunc(c.table.row, func(o outcome) bool {
		return o.level == levelMatch && o.end-before <= c.near && o.end-at > c.near
	})
}

// restore sets c.table.row to the row with the given number at position at, unless the number is -1.
func (c *rowCache) restore(number, at int) {
	for k := 0; number >= 0 && k < len(c.table.row); k++ {
		o := &c.rows[number*len(c.table.row)+k]
		c.table.row[k] = outcome{level: o.level, end: storedEnd(o.end, at)}
	}
}

// storedEnd returns the position that an end in rowCache.rows stands for, in the row at position at.
func storedEnd(end, at int) int {
	if end < 0 {
		return at + ^end
	}
	return end
}
