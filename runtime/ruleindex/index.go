// Package ruleindex finds the few rules of a large rule set that are worth trying. Only generated
// code calls it. Take these rules:
//
//	0: when country == "DE" and cents < 500
//	1: when country == "DE" and cents >= 9000
//	2: when country in ["AT", "CH"] or cents >= 9000
//
// An indexed fact is called a key. Its value is first reduced to a class: a small number that is
// the same for all values that no rule tells apart. Here country has the classes 0 (any other), 1
// (AT), 2 (CH) and 3 (DE), and cents has 0 (below 500), 1 and 2 (from 9000). A condition is one or
// more conjunctions, each a list of tests on classes:
//
//	a: rule 0  country 3, cents 0
//	b: rule 1  country 3, cents 2
//	c: rule 2  country 1..2
//	d: rule 2  cents 2
//
// Three steps narrow the conjunctions down. For country "DE" and 9500 cents:
//
//  1. Every conjunction is filed in the [Group] of one of its keys, and the key's class picks one
//     bucket of that group. If a, b and c are filed under country, class 3 picks the bucket {a, b}.
//     In the group of cents, class 2 picks {d}.
//  2. A bucket is stored in blocks of 64 conjunctions. For each value of a [View], which is a few
//     bits of one key's class, a block has a 64-bit mask of the conjunctions that allow the value.
//     The AND of the masks that the facts pick leaves the candidates: b and d.
//  3. The candidates are tested exactly, in the order of their rules, which selects rule 1 and then
//     rule 2. Tests that a view has already decided are left out.
//
// Searches such as `s contains "x"` are handled by a scan: one pass over the text that sets a bit,
// called a mark, for each literal that it finds.
//
// The tables are static data whose size is linear in the size of the rules.
package ruleindex

// Limits that let a [Cursor] live on the stack.
const (
	MaxKeys   = 64
	MaxViews  = 32
	MaxGroups = 16
)

// BlockSize is the number of conjunctions that are filtered at once.
const BlockSize = 64

// An Index holds the tables that select the rules of one rule set that are worth trying. The
// package comment has an example. Each condition is split into conjunctions, which are lists of
// tests that must all hold. A conjunction is identified by its offset in Conjunctions, and these
// offsets ascend in the order of the rules.
//
// In each group, the value of one fact picks a bucket of conjunctions. Filter then thins the bucket
// out. A view is a few bits of one fact's class, and has a row of Filter for each value of those
// bits. The facts pick one row of each view, and the AND of those rows' masks leaves the
// conjunctions to test.
type Index struct {
	Views  []View
	Groups []Group
	Rows   int // the rows of all views together: the words of Filter for each block

	Buckets []uint32 // bucket i consists of the blocks from Buckets[i] up to Buckets[i+1], at least one
	Filter  []uint64 // for each bucket, row and block, a mask of the entries that allow the row
	Entries []uint32 // the BlockSize conjunctions of each block, padded by repeating the last

	Conjunctions []uint64 // for each conjunction a Header, then its tests
	Sets         []uint32 // the lists that tests refer to

	// A conjunction may wait for a literal instead of being in a group. When a scan finds literal
	// i, the conjunction Waiting[j] becomes a candidate for each j in
	// Wakes[WakeStart[i]:WakeStart[i+1]].
	WakeStart []uint32
	Wakes     []uint32
	Waiting   []uint32
}

// A View is a few bits of one key's class, which pick the row Row + class>>Shift&Mask of the
// filter.
type View struct {
	Key, Shift uint8
	Mask, Row  uint16
}

// A Group holds the conjunctions that are filed under one key, in buckets by the key's class.
type Group struct {
	Key      uint8
	BucketOf []uint32 // the bucket of each class; classes past the end use the last bucket
}

// The kinds of test. A test is packed into one word, with its kind, its key and two operands a and
// b.
const (
	InRange    = iota // a <= class <= b
	InSet             // class is in one of the ranges lo, hi, lo, hi… of Sets[a:b]
	AnyLiteral        // one of the literals Sets[a:b] was found
)

const (
	operandBits = 28
	keyShift    = 2 * operandBits
	kindShift   = keyShift + 6
	changesBit  = 1 << 31
	ruleShift   = 32
)

// Header encodes the first word of a conjunction: its rule, how many tests follow, and whether
// trying the rule may change the facts (see [Cursor.Stale]).
func Header(rule, tests int, changes bool) uint64 {
	return uint64(rule)<<ruleShift | uint64(Bool(changes))*changesBit | uint64(tests)
}

// Test packs one test into a word of [Index.Conjunctions]. kind is InRange, InSet or AnyLiteral,
// key is the number of the fact that is tested, and a and b are the operands that kind describes.
func Test(kind, key int, a, b uint32) uint64 {
	return uint64(kind)<<kindShift | uint64(key)<<keyShift | uint64(a)<<operandBits | uint64(b)
}

// literalWords is the number of words of marks that hold a bit for each literal.
func (x *Index) literalWords() int { return len(x.WakeStart) / 64 }

// A Result is a row of the generated table of results, which has one for each rule.
type Result[T any] struct {
	Value T
	Code  bool // the rule has code that must be run, and Value is unused
}
