package matching

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// backtracker runs fused ops depth first, as generated code would. Backtracking is the fastest way
// through ordinary text. The backtracker gives up on a text that makes it redo too much work.
//
// Its methods never grow or replace its slices, so a caller can keep those on the goroutine's stack.
type backtracker struct {
	stack []retry
	// groups holds each offset of the groups plus 1, so that zero stands for none. It may have fewer
	// slots than the program, and the others are then not recorded.
	groups []int
	// credit is the backtracking budget: the work that may still be redone. It grows by perByte for
	// each byte by which the search gets past reached, the furthest position so far.
	credit, perByte, reached int
}

// The credit that a [backtracker] begins with, and what it earns for each byte, for a small program.
const firstCredit, creditPerByte = 128, 3

// A retry is an entry on the stack of a [backtracker]. If resume is set, it is a choice: try that
// op at each position from at down to least. Otherwise it puts the value at back into slot least.
type retry struct {
	resume    *fusedOp
	at, least int
}

// stackFull is returned in place of the end of a match by a [backtracker] that needs a larger stack.
const stackFull = undecided - 1

// Backtrack searches s for p by backtracking, and is the value for Engine.Shortcut. It returns the
// start and end of the first match at or after start (exactly at start, if anchored is set), or -1
// and -1. slots is how many group offsets to record in b.groups, two for each group. If it gives
// up, it returns the first start that it has not ruled out, and undecided.
func Backtrack(b *backtracker, p *program, s string, start int, anchored bool, slots int) (int, int) {
	first := p.fused()
	if first == nil {
		return start, undecided
	}
	b.groups = slices.Grow(b.groups[:0], slots)[:slots]
	// A larger program earns more, because the automata that would take over are slower for it too.
	size := len(p.instructions)
	b.credit, b.perByte, b.reached = firstCredit+size, creditPerByte+min(size/128, 1<<10), start
	for {
		for !anchored && start < len(s) && first.at.refuses(s, start) {
			start++
		}
		clear(b.groups)
		credit, reached := b.credit, b.reached
		switch end := b.run(first, s, start, 0); {
		case end == stackFull && len(b.stack) < max(len(s)/16, 1<<12):
			b.stack, b.credit, b.reached = make([]retry, max(2*len(b.stack), 64)), credit, reached
			continue
		case end != -1:
			return start, max(end, undecided)
		case anchored || start == len(s):
			return -1, -1
		}
		start = NextChar(s, start)
	}
}

// copyGroups fills groups with the offsets that a match has left in b.groups.
func (b *backtracker) copyGroups(groups []int) {
	for slot, offset := range b.groups[:len(groups)] {
		groups[slot] = offset - 1
	}
}

// fused returns the first fused op of p, or nil if some loop of p can repeat without consuming a
// character.
func (p *program) fused() *fusedOp {
	p.fusing.Do(func() {
		if hints := newHints(p.instructions); hints != nil {
			p.first = fuse(hints)
		}
	})
	return p.first
}

// run returns the end of the preferred match of the ops from op at position i, or -1 if there is none.
// It returns undecided or stackFull if it gave up. It leaves the first base entries of the stack alone.
func (b *backtracker) run(op *fusedOp, s string, i, base int) int {
	// Up to the first choice there is only one way through the ops. A loop that gives characters
	// back takes that way again, and overwrites the same slots, so their old values need not be kept.
	start, depth, hasChosen := i, base, false
	for {
		began := i + 1 // as b.groups holds it
		if op.length > 0 {
			var ahead Packed
			if len(s)-i >= 8 {
				ahead = Packed(load8(s, i))
			} else {
				ahead = PackedAt(s, i)
			}
			if ahead&op.mask != op.literal {
				goto failed
			}
			i += op.length
		}
		for chars := op.chars; len(chars) > 0; chars = chars[1:] {
			if uint(i) >= uint(len(s)) {
				goto failed
			}
			if !chars[0].ascii[s[i]] {
				var ok bool
				if s[i] < utf8.RuneSelf {
					goto failed
				} else if i, ok = readRow(chars, s, i); !ok {
					goto failed
				}
				break
			}
			i++
		}
		for _, save := range op.saves {
			if uint(save.slot) >= uint(len(b.groups)) {
				continue
			}
			if hasChosen && depth > base {
				if depth == len(b.stack) {
					return stackFull
				}
				b.stack[depth] = retry{at: b.groups[save.slot], least: save.slot}
				depth++
			}
			b.groups[save.slot] = began + save.offset
		}
		switch op.action {
		case thenLoop, thenUntil:
			least := i
			if op.action == thenLoop {
				ahead := s
				if op.most < len(s)-i {
					ahead = s[:i+op.most]
				}
				if i = skipASCII(op.loop.ascii, ahead, i); i < len(ahead) && ahead[i] >= utf8.RuneSelf {
					i = op.loop.repeat(s, i, op.most-(i-least))
				}
			} else if length := strings.IndexByte(s[i:], op.stop); length >= 0 {
				i += length
			} else {
				i = len(s)
			}
			if op.possessive {
				break
			}
			end := i
			if i = op.next.latestStart(s, i, least); i < end && !b.afford(end, i) {
				return undecided
			}
			if i > least {
				if depth == len(b.stack) {
					return stackFull
				}
				b.stack[depth] = retry{op.next, i - 1, least}
				depth++
			}
		case thenChoice:
			hasChosen = true
			if op.loop.ascii != nil {
				i = skipASCII(op.loop.ascii, s, i)
			}
			if a := op.arms; a != nil && uint(i) < uint(len(s)) && s[i] < utf8.RuneSelf {
				if arm := a.ops[a.index[s[i]]]; arm != op {
					op = arm
					continue
				}
			}
			if op.next.at.refuses(s, i) {
				op = op.other
				continue
			}
			if !op.other.at.refuses(s, i) {
				if depth == len(b.stack) {
					return stackFull
				}
				b.stack[depth] = retry{op.other, i, i}
				depth++
			}
		case thenAssert:
			if op.contexts>>(contextAt(s, i-1)*ContextCount+contextAt(s, i))&1 == 0 {
				goto failed
			}
		case thenAhead:
			end := -1
			if !op.other.at.refuses(s, i) {
				if end = b.run(op.other, s, i, depth); end <= undecided || !b.afford(end, i) {
					return min(end, undecided)
				}
			}
			if (end >= 0) == op.negated {
				goto failed
			}
		case thenBehind:
			if endsWithRow(op.behind, s, i) == op.negated {
				goto failed
			}
		case thenMatch:
			return i
		}
		op = op.next
		continue

	failed:
		from := i
		for op = nil; op == nil && depth > base; {
			last := &b.stack[depth-1]
			if last.resume == nil {
				b.groups[last.least] = last.at
				depth--
				continue
			}
			op, i = last.resume, last.resume.latestStart(s, last.at, last.least)
			if last.at = i - 1; i == last.least {
				depth--
			}
		}
		if op == nil {
			i = start
		}
		if !b.afford(from, i) {
			return undecided
		}
		if op == nil {
			return -1
		}
	}
}

// latestStart returns the last position of s, from i down to least, at which op may match. It
// returns least if there is none.
func (op *fusedOp) latestStart(s string, i, least int) int {
	if op.length > 0 {
		return lastIndexByte(s, least, min(i+1, len(s)), byte(op.literal))
	}
	for at := op.at; i > least && (at.refuses(s, i) || InsideChar(s, i)); {
		i--
	}
	return i
}

// afford charges b.credit for backtracking from the text position from to the position to: 1, plus
// 1 for each byte to be read again. It first adds credit for any progress past b.reached. It
// returns false if the credit is overdrawn.
func (b *backtracker) afford(from, to int) bool {
	if from > b.reached {
		b.credit, b.reached = min(b.credit+b.perByte*min(from-b.reached, 1<<16), 1<<30), from
	}
	b.credit -= 1 + max(from-to, 0)
	return b.credit >= 0
}

// skipASCII returns the first position from i on whose byte is not in table, or len(s).
func skipASCII(table *[256]bool, s string, i int) int {
	for uint(i) < uint(len(s)) && table[s[i]] {
		i++
	}
	return i
}

// repeat returns the position after as many characters from i as pass the test, up to most of them.
func (test charTest) repeat(s string, i, most int) int {
	for ; most > 0; most-- {
		after, ok := test.in.consume(s, i)
		if !ok {
			break
		}
		i = after
	}
	return i
}

// readRow reports whether the characters from i pass the tests of row, and returns how far it read.
func readRow(row []charTest, s string, i int) (end int, ok bool) {
	for _, test := range row {
		if i, ok = test.in.consume(s, i); !ok {
			return i, false
		}
	}
	return i, true
}

// endsWithRow reports whether the characters before i, from right to left, pass the tests of row.
func endsWithRow(row []charTest, s string, i int) bool {
	for _, test := range row {
		if i = PreviousChar(s, i); i < 0 {
			return false
		}
		if _, ok := test.in.consume(s, i); !ok {
			return false
		}
	}
	return true
}
