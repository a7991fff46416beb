package matching

import (
	"math"
	"unicode/utf8"
)

// A fusedOp is several instructions of a program fused into one, so that [Set.AppendGroups] spends its
// time on the text and not on choosing instructions. It records the position in up to two slots of
// the groups, reads a fixed number of characters, and then takes its action.
//
// For example, (\d{4})-(\w+) becomes these four ops:
//
//	slot 2, read \d\d\d\d
//	slot 3, read -
//	slot 4, read \w, and loop over \w
//	slot 5, and match
type fusedOp struct {
	slots  [2]uint8 // 0 stands for none
	action action
	// onlyChooses marks a choice with no slots, characters or loop, such as one link of a|b|c.
	onlyChooses bool
	// contexts has, for an assertion, bit behind*ContextCount+ahead set where it holds.
	contexts uint16
	chars    []charTest
	// at is the instruction at which the op begins, whose hints say what it refuses.
	at *hinted
	// next is the op that follows. other is the second branch of a choice, or a lookahead's body.
	next, other *fusedOp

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

// mostSlots is how many slots of groups a program may have and still be run as fused ops.
const mostSlots = 32

// fuse returns the first op of a program that has no loop with an empty body. It returns nil if
// the program has what no op stands for: too many groups, an atomic group, a group inside a
// lookaround, or a lookbehind that is more than a fixed row of characters.
func fuse(program []hinted) *fusedOp {
	f := fuser{program: program, ops: map[int32]*fusedOp{}, tables: map[[2]uint64]*[256]bool{}}
	if first := f.op(0, false); !f.failed {
		return first
	}
	return nil
}

// fuser turns a program into ops.
type fuser struct {
	program []hinted
	ops     map[int32]*fusedOp // by the instruction at which they begin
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
	for k := 0; k < len(op.slots) && f.program[pc].Op == OpSave; k++ {
		f.failed = f.failed || inLookahead || f.program[pc].Arg >= mostSlots
		op.slots[k], pc = uint8(f.program[pc].Arg), f.program[pc].Next
	}
	op.chars, pc = f.row(pc, mostChars)
	in := &f.program[pc]
	next := in.Next
	switch in.Op {
	case OpSave, OpChar, OpCharSet:
		next = pc
	case OpMatch:
		op.action = thenMatch
		return op
	case OpSplit:
		if f.addLoop(op, pc) {
			next = in.Other
			break
		}
		op.action, op.other = thenChoice, f.op(in.Other, inLookahead)
		if body, exit := &f.program[in.Other], &f.program[in.Next]; body.consumes() && body.Next == pc {
			op.loop.ascii = f.table(body.firstBytes[0]&^exit.firstBytes[0], body.firstBytes[1]&^exit.firstBytes[1])
		} else {
			op.onlyChooses = in == op.at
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
