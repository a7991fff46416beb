package matching

import (
	"math"
	"slices"
	"unicode/utf8"
)

// A fusedOp is several instructions of a program fused into one, so that a [backtracker] spends its
// time on the text and not on choosing instructions. It reads a literal and then a fixed number of
// characters, records the boundaries of groups around that literal, and then takes its action.
//
// For example, (\d{4})-(\w+) becomes these three ops:
//
//	read \d\d\d\d; slot 2 is at offset 0
//	read "-" and \w; slot 3 is at offset 0, and slot 4 at offset 1; loop over \w
//	slot 5 is at offset 0; match
type fusedOp struct {
	// literal holds length bytes of ASCII, none of them zero, and mask has all their bits set.
	literal, mask Packed
	length        int
	chars         []charTest
	saves         []save

	action action
	// contexts has, for an assertion, bit behind*ContextCount+ahead set where it holds.
	contexts uint16
	// at is the instruction at which the op begins, whose hints say what it refuses.
	at *hinted
	// next is the op that follows. other is the second branch of a choice, or a lookahead's body.
	next, other *fusedOp

	// arms is set for a choice among three or more branches, such as a|b|c.
	arms *arms

	// loop is what a loop repeats, up to most times. For a choice that is a lazy loop, loop.ascii has
	// the bytes at which the only way on is to repeat.
	loop charTest
	most int
	// stop is, for thenUntil, the one character that the loop does not repeat.
	stop byte
	// possessive is as in [hinted], and negated marks a negative lookaround.
	possessive, negated bool
	behind              []charTest // the body of a lookbehind, from right to left
}

// A save records in a slot of the groups the position that lies offset bytes after the start of an op.
type save struct{ slot, offset int }

// arms takes the branches of nested choices that one ASCII byte decides in a single step: the
// search goes on at ops[index[b]] if the next byte is b.
type arms struct {
	index [utf8.RuneSelf]uint8
	ops   []*fusedOp
}

// action is the last part of a [fusedOp].
type action uint8

const (
	thenNothing action = iota
	thenLoop           // a greedy loop over one character
	thenUntil          // a greedy loop such as [^"]*, which a search for one byte can run
	thenChoice
	thenAssert
	thenAhead
	thenBehind
	thenMatch
)

// A charTest is an instruction that consumes a character, with a table of its ASCII members.
type charTest struct {
	ascii *[256]bool
	in    *hinted
}

// fuse returns the first op of a program that has no loop with an empty body. It returns nil if
// the program has what no op stands for: an atomic group, a group inside a lookaround, or a
// lookbehind that is more than a fixed row of characters.
func fuse(program []hinted) *fusedOp {
	f := fuser{program: program, ops: make([]*fusedOp, len(program)), tables: map[[2]uint64]*[256]bool{}}
	first := f.op(0, false)
	if f.failed {
		return nil
	}
	nested := map[*fusedOp]bool{}
	for _, op := range f.ops {
		if op != nil && op.action == thenChoice {
			nested[op.next], nested[op.other] = op.next.onlyChooses(), op.other.onlyChooses()
		}
	}
	for _, op := range f.ops {
		if op != nil && op.action == thenChoice && !nested[op] && (nested[op.next] || nested[op.other]) {
			op.arms = newArms(op)
		}
	}
	return first
}

// onlyChooses reports whether op is a choice that reads and records nothing, as each link of a|b|c is.
func (op *fusedOp) onlyChooses() bool {
	return op.action == thenChoice && op.at.Op == OpSplit && op.loop.ascii == nil
}

// newArms returns the arms of choice. A byte that both of its branches accept leads to choice itself.
func newArms(choice *fusedOp) *arms {
	a := new(arms)
	for b := range a.index {
		text, op := string(rune(b)), choice
		for decided := true; decided; decided = decided && op.onlyChooses() {
			switch {
			case op.next.at.refuses(text, 0):
				op = op.other
			case op.other.at.refuses(text, 0):
				op = op.next
			default:
				decided = false
			}
		}
		if !slices.Contains(a.ops, op) {
			a.ops = append(a.ops, op)
		}
		a.index[b] = uint8(slices.Index(a.ops, op))
	}
	return a
}

// fuser turns a program into ops.
type fuser struct {
	program []hinted
	ops     []*fusedOp // by the instruction at which they begin
	tables  map[[2]uint64]*[256]bool
	failed  bool
}

// op returns the op that begins at instruction pc, and makes all that can follow it.
func (f *fuser) op(pc int32, inLookahead bool) *fusedOp {
	// Several ops can share instructions. The limit keeps their size in proportion to the program.
	const mostChars = 64
	if op := f.ops[pc]; op != nil {
		return op
	}
	op := &fusedOp{at: &f.program[pc]}
	f.ops[pc] = op
	pc = f.addLiteral(op, pc)
	f.failed = f.failed || inLookahead && len(op.saves) > 0
	op.chars, pc = f.row(pc, mostChars)
	in := &f.program[pc]
	next := in.Next
	switch in.Op {
	case OpSave, OpChar, OpCharSet:
		next = pc
	case OpMatch:
		op.action = thenMatch
		return op
	case OpFail:
		op.action = thenAssert // that holds in no context
		return op
	case OpSplit:
		if f.addLoop(op, pc) {
			next = in.Other
			break
		}
		op.action, op.other = thenChoice, f.op(in.Other, inLookahead)
		if body, exit := &f.program[in.Other], &f.program[in.Next]; body.consumes() && body.Next == pc {
			op.loop.ascii = f.table(body.firstBytes[0]&^exit.firstBytes[0], body.firstBytes[1]&^exit.firstBytes[1])
		}
	case OpAssert:
		op.action = thenAssert
		for pair := range ContextCount * ContextCount {
			if in.assertion().Holds(pair/ContextCount, pair%ContextCount) {
				op.contexts |= 1 << pair
			}
		}
	case opAhead, opNotAhead:
		op.action, op.negated, op.other = thenAhead, in.Op == opNotAhead, f.op(in.Arg, true)
	case opBehind, opNotBehind:
		op.action, op.negated = thenBehind, in.Op == opNotBehind
		op.behind, pc = f.row(in.Arg, mostChars)
		f.failed = f.failed || f.program[pc].Op != OpMatch
	default:
		f.failed = true
		return op
	}
	op.next = f.op(next, inLookahead)
	return op
}

// addLiteral gives op the literal and the saves that begin at instruction pc, and returns the
// instruction after them.
func (f *fuser) addLiteral(op *fusedOp, pc int32) int32 {
	const mostBytes, mostSaves = 8, 8
	for ; ; pc = f.program[pc].Next {
		switch in := &f.program[pc]; {
		case in.Op == OpSave && len(op.saves) < mostSaves:
			op.saves = append(op.saves, save{int(in.Arg), op.length})
		case in.Op == OpChar && 0 < in.Arg && in.Arg < utf8.RuneSelf && op.length < mostBytes:
			op.literal, op.mask = op.literal|Packed(in.Arg)<<(8*op.length), op.mask<<8|0xFF
			op.length++
		default:
			return pc
		}
	}
}

// row returns the consuming instructions that follow each other from pc, up to most of them, and
// the instruction after them.
func (f *fuser) row(pc int32, most int) (chars []charTest, after int32) {
	for ; len(chars) < most && f.program[pc].consumes(); pc = f.program[pc].Next {
		chars = append(chars, f.test(pc))
	}
	return chars, pc
}

// addLoop reports whether the split at pc begins a greedy x* or x{0,n}, where x is one character.
// If so, it makes that loop the action of op.
func (f *fuser) addLoop(op *fusedOp, pc int32) bool {
	const mostRepeats = 1000 // that a pattern may ask for
	split := &f.program[pc]
	body, most := &f.program[split.Next], 0
	if !body.consumes() {
		return false
	}
	for ; !split.loops && pc != split.Other; most++ {
		in := &f.program[pc]
		if in.Op != OpSplit || in.Other != split.Other || most == mostRepeats {
			return false
		}
		same := &f.program[in.Next]
		if same.Op != body.Op || same.Arg != body.Arg {
			return false
		}
		pc = same.Next
	}
	op.action, op.loop, op.most, op.possessive = thenLoop, f.test(split.Next), most, split.possessive
	if split.loops {
		op.most = math.MaxInt
		if r := body.ranges(); len(r) == 4 && r[0] == 0 && r[1]+2 == r[2] && r[2] <= utf8.RuneSelf && r[3] == utf8.MaxRune {
			op.action, op.stop = thenUntil, byte(r[1]+1)
		}
	}
	return true
}

func (f *fuser) test(pc int32) charTest {
	in := &f.program[pc]
	return charTest{f.table(in.firstBytes[0], in.firstBytes[1]), in}
}

// table returns a table of the ASCII bytes whose bits are set. Equal tables are shared.
func (f *fuser) table(low, high uint64) *[256]bool {
	members := [2]uint64{low, high}
	if f.tables[members] == nil {
		table := new([256]bool)
		for b := range utf8.RuneSelf {
			table[b] = members[b/64]>>(b%64)&1 != 0
		}
		f.tables[members] = table
	}
	return f.tables[members]
}
