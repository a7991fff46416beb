package ruleindex

import (
	"math"
	"math/bits"
)

// A Cursor iterates over the rules that an index selects, in order. Set Classes and the marks of
// the literals, call Seek, and then call Next until it returns -1.
//
// The marks hold a bit for each literal, which the caller sets, followed by a bit for each waiting
// conjunction, which the cursor sets. They are passed to each call, rather than stored, so that
// they do not escape to the heap.
type Cursor struct {
	Classes [MaxKeys]uint32
	// Stale says that trying the rule that Next returned may change the facts.
	Stale bool

	index       *Index
	rows        [MaxViews]uint16
	streams     [MaxGroups]stream
	word        uint32 // the first word of marks that may have a waiting conjunction's bit set
	endWord     uint32 // the word after the last such word
	conjunction uint32 // conjunctions at lower offsets have been dealt with
	rule        int    // rules with lower numbers have been dealt with
	taken       uint32 // 1 plus the number of the stream that gave the last candidate, or 0
}

// A stream yields the candidates of one bucket in ascending order. Next merges the streams of all
// groups.
type stream struct {
	hits               uint64 // a mask of the current block's candidates that have not been taken yet
	first, block, stop uint32 // the bucket's first block, the current one, and the one after its last
	head               uint32 // the next candidate, or exhausted
}

const exhausted = math.MaxUint32

// Seek selects the rules for the current Classes and marks. When the facts
// change it may be called again, with fresh marks; the cursor then goes on
// after the last rule that it returned.
func (c *Cursor) Seek(x *Index, marks []uint64) {
	c.index = x
	for i, v := range x.Views {
		c.rows[i%MaxViews] = v.Row + uint16(c.Classes[v.Key%MaxKeys]>>(v.Shift%32))&v.Mask
	}
	// No branch in this loop depends on a load, so the processor can overlap the cache misses of
	// all groups.
	streams := c.streams[:len(x.Groups)]
	for i := range streams {
		g, s := &x.Groups[i], &streams[i]
		bucket := g.BucketOf[min(int(c.Classes[g.Key%MaxKeys]), len(g.BucketOf)-1)]
		s.first, s.block, s.stop = x.Buckets[bucket], x.Buckets[bucket], x.Buckets[bucket+1]
		if c.conjunction > 0 {
			s.block = x.firstBlock(s.first, s.stop-1, c.conjunction)
		}
		s.hits = c.filter(s)
	}
	for i := range streams {
		c.advance(&streams[i])
	}
	c.taken = 0
	if len(x.Waiting) > 0 {
		c.wake(marks)
	}
}

// firstBlock returns the number of the first block of x.Entries, from lo up to but not including
// hi, whose last entry is at least conjunction, an offset in x.Conjunctions. It returns hi if there
// is none.
func (x *Index) firstBlock(lo, hi, conjunction uint32) uint32 {
	for lo < hi {
		if mid := (lo + hi) / 2; x.Entries[mid*BlockSize+BlockSize-1] < conjunction {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// wake makes candidates of the conjunctions (lists of tests) that are tried only if a certain
// literal is in the text. For each literal whose bit is set in marks, it sets the bits of those
// conjunctions, which follow the literals' bits. It records in c.word and c.endWord which words it
// changed.
func (c *Cursor) wake(marks []uint64) {
	x := c.index
	found := marks[:x.literalWords()]
	c.word, c.endWord = math.MaxUint32, 0
	for i, word := range found {
		for ; word != 0; word &= word - 1 {
			literal := i*64 + bits.TrailingZeros64(word)
			for _, j := range x.Wakes[x.WakeStart[literal]:x.WakeStart[literal+1]] {
				at := uint32(len(found)) + j/64
				marks[at] |= 1 << (j % 64)
				c.word, c.endWord = min(c.word, at), max(c.endWord, at+1)
			}
		}
	}
}

// filter returns a bit for each of the 64 conjunctions in the current block of s. The bit is set if
// the conjunction may hold, judging by the bits of c.Classes that the index's views look at.
func (c *Cursor) filter(s *stream) uint64 {
	x := c.index
	words, stride := x.Filter[int(s.first)*x.Rows+int(s.block-s.first):], int(s.stop-s.first)
	hits := uint64(math.MaxUint64)
	for _, row := range c.rows[:len(x.Views)] {
		hits &= words[int(row)*stride]
	}
	return hits
}

// advance sets s.head to the stream's next candidate, moving on to later blocks as needed.
func (c *Cursor) advance(s *stream) {
	for ; s.hits == 0; s.hits = c.filter(s) {
		s.block++
		if s.block == s.stop {
			s.head = exhausted
			return
		}
	}
	s.head = c.index.Entries[int(s.block)*BlockSize+bits.TrailingZeros64(s.hits)]
}

// Next returns the number of the next rule whose indexed tests pass for c.Classes and marks, in
// written order, or -1 if none is left. marks must be the bitset that was passed to Seek.
func (c *Cursor) Next(marks []uint64) int {
	x := c.index
	streams := c.streams[:len(x.Groups)]
	for {
		// The previous candidate is removed from its stream only now, because the caller often
		// needs just one rule.
		if from := int(c.taken) - 1; from == MaxGroups {
			marks[c.word] &= marks[c.word] - 1
		} else if from >= 0 {
			streams[from].hits &= streams[from].hits - 1
			c.advance(&streams[from])
		}

		// Pack each candidate with its stream's number, so that min finds both without a branch.
		earliest := uint64(c.firstWaiting(marks))<<32 | MaxGroups
		for i := range streams {
			earliest = min(earliest, uint64(streams[i].head)<<32|uint64(i))
		}
		conjunction := uint32(earliest >> 32)
		if conjunction == exhausted {
			c.taken = 0
			return -1
		}
		c.taken = uint32(earliest) + 1
		header := x.Conjunctions[conjunction]
		if rule := int(header >> ruleShift); rule >= c.rule && c.holds(x.Conjunctions[conjunction+1:][:header%changesBit], marks) {
			c.conjunction, c.rule, c.Stale = conjunction+1, rule+1, header&changesBit != 0
			return rule
		}
	}
}

// firstWaiting looks at the conjunctions whose bits [Cursor.wake] has set in marks, because a
// literal that they need was found. It returns the offset of the first whose bit is still set, or
// exhausted. Next treats these conjunctions as one more stream, numbered MaxGroups.
func (c *Cursor) firstWaiting(marks []uint64) uint32 {
	for at := c.word; at < c.endWord; at++ {
		if word := marks[at]; word != 0 {
			c.word = at
			return c.index.Waiting[(int(at)-c.index.literalWords())*64+bits.TrailingZeros64(word)]
		}
	}
	c.endWord = 0
	return exhausted
}

func (c *Cursor) holds(tests, marks []uint64) bool {
	const operand = 1<<operandBits - 1
	for _, test := range tests {
		class := c.Classes[test>>keyShift%MaxKeys]
		a, b := uint32(test>>operandBits)&operand, uint32(test)&operand
		switch test >> kindShift {
		case InRange:
			if class-a > b-a {
				return false
			}
		case InSet:
			if !inRanges(c.index.Sets[a:b], class) {
				return false
			}
		default:
			if !anyMarked(c.index.Sets[a:b], marks) {
				return false
			}
		}
	}
	return true
}

// inRanges reports whether class is in one of the ranges that pairs lists as lo, hi, lo, hi… in
// ascending order. Both ends are included, and there must be at least one range.
func inRanges(pairs []uint32, class uint32) bool {
	at := 0
	for n := len(pairs) / 2; n > 1; n -= n / 2 {
		at += n / 2 & -int(Bool(pairs[2*(at+n/2)] <= class))
	}
	lo, hi := pairs[2*at], pairs[2*at+1]
	return class-lo <= hi-lo
}

func anyMarked(literals []uint32, marks []uint64) bool {
	for _, i := range literals {
		if marks[i/64]>>(i%64)&1 != 0 {
			return true
		}
	}
	return false
}
