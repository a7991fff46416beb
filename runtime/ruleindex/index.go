// Package ruleindex finds the few rules of a large rule set that are worth
// trying. Only generated code calls it.
//
// Each indexed fact, a key, is first reduced to a class: a small number that
// is the same for all values that no rule tells apart. A rule is one or more
// clauses, and a clause is a list of tests on classes. Three steps narrow the
// clauses down:
//
//  1. Every clause is filed under one key. That key's class picks one cell of
//     clauses, so a lookup visits one cell for each [Group].
//  2. A cell is stored in blocks of 64 clauses. A block has one word for each
//     value of each [View], and the AND of the words that the facts pick
//     leaves the clauses that may hold.
//  3. Those are tested exactly, in the order of their rules. Tests that a view
//     has settled are left out.
//
// The tables are static data whose size is linear in the size of the rules.
package ruleindex

// Limits that let a [Cursor] live on the stack.
const (
	MaxKeys   = 64
	MaxViews  = 32
	MaxGroups = 16
)

// BlockSize is the number of clauses that are filtered at once.
const BlockSize = 64

// An Index holds the tables of one rule set. A clause is known by its offset
// in Clauses, so offsets are in the order of the rules.
type Index struct {
	Views  []View
	Groups []Group
	Rows   int // words of Filter for each block

	Cells   []uint32 // cell i is the blocks from Cells[i] to Cells[i+1]: at least one
	Filter  []uint64 // for each cell, row and block, the entries that allow the row
	Entries []uint32 // for each block, BlockSize clauses; the last is repeated as padding

	Clauses []uint64 // for each clause a Header, then its tests
	Sets    []uint32 // the lists that tests refer to

	// Clauses that are filed under literals of a text are in no group. Literal
	// i selects Waiting[j] for each j in Wakes[WakeStart[i]:WakeStart[i+1]].
	WakeStart []uint32
	Wakes     []uint32
	Waiting   []uint32
}

// A View is a few bits of one key's class. It picks row Row + class>>Shift&Mask.
type View struct {
	Key, Shift uint8
	Mask, Row  uint16
}

// A Group is the clauses filed under one key.
type Group struct {
	Key    uint8
	CellOf []uint32 // by class; a class past the end has the last cell
}

// A test is one word: its kind, a key, and two operands a and b.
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

// Header encodes the word that starts a clause. changes is as [Cursor.Stale].
func Header(rule, tests int, changes bool) uint64 {
	return uint64(rule)<<ruleShift | uint64(Bool(changes))*changesBit | uint64(tests)
}

// Test encodes one test of a clause.
func Test(kind, key int, a, b uint32) uint64 {
	return uint64(kind)<<kindShift | uint64(key)<<keyShift | uint64(a)<<operandBits | uint64(b)
}

// literalWords is the number of words of marks that hold a bit for each literal.
func (x *Index) literalWords() int { return len(x.WakeStart) / 64 }

// A Result is what a rule gives when the tables select it.
type Result[T any] struct {
	Value T
	Code  bool // it takes the rule's code to tell
}
