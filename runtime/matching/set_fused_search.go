package matching

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A fusedSearch runs fused ops by backtracking. It keeps all its memory on the goroutine's stack, because
// borrowing from a pool would cost as much as a usual match. It gives up if that memory is too
// small, or if it redoes too much work, and an engine must then take over.
type fusedSearch struct {
	// slots holds each offset of the groups plus 1, so that the zero value says that none is set.
	slots [mostSlots]int
	// credit and reached are as in a [backtracker].
	credit, reached int
}

// A fusedJob is an entry on the stack of a [fusedSearch]. If resume is set, it is a choice: try that
// op at each position from at down to least. Otherwise it puts the value at back into slot least.
type fusedJob struct {
	resume    *fusedOp
	at, least int
}

// appendGroups returns dst with size offsets of groups appended, if the ops from first match at
// start. decided is false if first is nil, or the search gave up.
func (first *fusedOp) appendGroups(dst []int, s string, start, size int) (_ []int, decided bool) {
	if first == nil || size > mostSlots {
		return dst, false
	}
	var search fusedSearch
	search.credit, search.reached = 128, start
	end := search.run(first, s, start)
	if end < 0 {
		return dst, end != undecided
	}
	search.slots[0], search.slots[1] = start+1, end+1
	longer := slices.Grow(dst, size)[:len(dst)+size]
	for slot, offset := range search.slots[:size] {
		longer[len(dst)+slot] = offset - 1
	}
	return longer, true
}

// run returns the end of the preferred match of the ops from op at position i. It returns -1 if
// there is none, and undecided if it gave up.
func (search *fusedSearch) run(op *fusedOp, s string, i int) int {
	var jobs [16]fusedJob
	start, depth := i, 0
	for {
		if op.slots[0] != 0 {
			// While no choice is open, a failure is final, and nothing needs to be undone.
			for k := 0; depth > 0 && k < len(op.slots) && op.slots[k] != 0; k++ {
				if depth == len(jobs) {
					return undecided
				}
				jobs[depth] = fusedJob{at: search.slots[op.slots[k]], least: int(op.slots[k])}
				depth++
			}
			search.slots[op.slots[0]%mostSlots], search.slots[op.slots[1]%mostSlots] = i+1, i+1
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
		switch op.action {
		case thenLoop, thenUntil:
			least := i
			if op.action == thenLoop {
				ahead := s[:i+min(op.most, len(s)-i)]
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
			if i = op.next.latestStart(s, i, least); i < end && !search.afford(end, i) {
				return undecided
			}
			if i > least {
				if depth == len(jobs) {
					return undecided
				}
				jobs[depth] = fusedJob{op.next, i - 1, least}
				depth++
			}
		case thenChoice:
			if op.loop.ascii != nil {
				i = skipASCII(op.loop.ascii, s, i)
			}
			for op.other.onlyChooses && op.next.at.refuses(s, i) {
				op = op.other
			}
			if op.next.at.refuses(s, i) {
				op = op.other
				continue
			}
			if !op.other.at.refuses(s, i) {
				if depth == len(jobs) {
					return undecided
				}
				jobs[depth] = fusedJob{op.other, i, i}
				depth++
			}
		case thenAssert:
			if op.contexts>>(contextAt(s, i-1)*ContextCount+contextAt(s, i))&1 == 0 {
				goto failed
			}
		case thenAhead:
			end := -1
			if !op.other.at.refuses(s, i) {
				if end = search.run(op.other, s, i); end == undecided || !search.afford(end, i) {
					return undecided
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
		for op = nil; op == nil && depth > 0; {
			last := &jobs[depth-1]
			if last.resume == nil {
				search.slots[last.least] = last.at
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
		if !search.afford(from, i) {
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
	for at := op.at; i > least && (at.refuses(s, i) || InsideChar(s, i)); {
		i--
	}
	return i
}

// afford charges search.credit for going back from the position from to the position to, as
// [backtracker.afford] does. It returns false if the credit is overdrawn.
func (search *fusedSearch) afford(from, to int) bool {
	if from > search.reached {
		search.credit, search.reached = min(search.credit+3*min(from-search.reached, 1<<16), 1<<30), from
	}
	search.credit -= 1 + max(from-to, 0)
	return search.credit >= 0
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
