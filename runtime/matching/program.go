package matching

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// program is a pattern as the instructions of an NFA. It begins at the first.
type program struct {
	instructions []instruction
	joins        int // how many splits a search can come to twice at one position
	// starts marks the bytes that a match can begin with.
	starts [256]bool
}

type instruction struct {
	op    byte
	next  int32
	other int32 // the second choice of a split
	// arg is the character, the slot or the assertion, or for a split its
	// number among the joins, or noJoin.
	arg   int32
	class *Class
}

const noJoin = -1

// The operations, by the letters that stand for them in Engine.Program.
const (
	opChar      = 'c' // c97: the character 97
	opClass     = 'k' // k0: a character of the first class
	opSplit     = 's' // s7: go on, or failing that go to instruction 7
	opLazySplit = 'z' // z7: go to instruction 7, or failing that go on
	opSave      = 'g' // g2: record the position in slot 2 of the groups
	opAssert    = 'a' // a4: assertion 4
	opMatch     = 'm'
	opFail      = 'f'
)

// The assertions, in the generator's order.
const (
	atTextStart = iota
	atTextEnd
	atLineStart
	atLineEnd
	atWordBoundary
	notAtWordBoundary
)

// decodeProgram reads words that are separated by spaces:
//
//	[48,57,97,102  defines the next class by the ends of its ranges
//	k0             an instruction, followed by the one after it
//	k0>7           an instruction, followed by instruction 7
//	*2,9           nine more copies of the last two instruction words
func decodeProgram(text string) *program {
	p := new(program)
	var classes []*Class
	var words []string
	for _, word := range strings.Fields(text) {
		switch word[0] {
		case '[':
			classes = append(classes, newClass(decodeNumbers(word[1:])))
		case '*':
			numbers := decodeNumbers(word[1:])
			for range numbers[0] * numbers[1] {
				words = append(words, words[len(words)-int(numbers[0])])
			}
		default:
			words = append(words, word)
		}
	}
	p.instructions = make([]instruction, len(words))
	for pc, word := range words {
		arg, jump, jumps := strings.Cut(word[1:], ">")
		in := instruction{op: word[0], arg: decodeNumber(arg), next: int32(pc + 1)}
		if jumps {
			in.next = decodeNumber(jump)
		}
		switch in.op {
		case opClass:
			in.class = classes[in.arg]
		case opSplit, opLazySplit:
			if in.other, in.arg = in.arg, noJoin; in.op == opLazySplit {
				in.op, in.next, in.other = opSplit, in.other, in.next
			}
		}
		p.instructions[pc] = in
	}
	p.markStarts()
	p.numberJoins()
	return p
}

// decodeNumber reads a number that the generator wrote, or gives 0 for none.
func decodeNumber(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}

func decodeNumbers(text string) (numbers []int32) {
	for _, field := range strings.Split(text, ",") {
		numbers = append(numbers, decodeNumber(field))
	}
	return numbers
}

func newClass(ranges []rune) *Class {
	var low [utf8.RuneSelf / 8]byte
	for char := range rune(utf8.RuneSelf) {
		if _, _, ok := rangeOf(ranges, char); ok {
			low[char>>3] |= 1 << (char & 7)
		}
	}
	return &Class{Low: string(low[:]), High: ranges}
}

func (p *program) markStarts() {
	seen := make([]bool, len(p.instructions))
	for pending := []int32{0}; len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch in := &p.instructions[pc]; in.op {
		case opSplit:
			pending = append(pending, in.next, in.other)
		case opSave, opAssert:
			pending = append(pending, in.next)
		default:
			for b := range p.starts {
				p.starts[b] = p.starts[b] || b >= utf8.RuneSelf || in.op == opMatch || in.accepts(rune(b))
			}
		}
	}
}

// numberJoins numbers the first split after each place where paths meet. Any
// other is reached only as often as the split before it.
func (p *program) numberJoins() {
	ways := make([]int, len(p.instructions))
	ways[0] = 1
	for _, in := range p.instructions {
		if in.op == opSplit {
			ways[in.other]++
		}
		if in.op != opMatch && in.op != opFail {
			ways[in.next]++
		}
	}
	for pc := range p.instructions {
		if ways[pc] < 2 {
			continue
		}
		in := &p.instructions[pc]
		for in.op != opSplit && in.op != opMatch && in.op != opFail && ways[in.next] < 2 {
			in = &p.instructions[in.next]
		}
		if in.op == opSplit {
			in.arg = int32(p.joins)
			p.joins++
		}
	}
}

// nextStart returns the first position from i on at which a match may begin.
func (p *program) nextStart(s string, i int) int {
	for i < len(s) && !p.starts[s[i]] {
		i++
	}
	return i
}

// accepts reports whether the instruction consumes char.
func (in *instruction) accepts(char rune) bool {
	return in.op == opChar && char == in.arg || in.op == opClass && in.class.has(char)
}

// refuses reports whether one look at s[i] shows that the instruction fails there.
func (in *instruction) refuses(s string, i int) bool {
	if in.op != opChar && in.op != opClass {
		return false
	}
	return i >= len(s) || s[i] < utf8.RuneSelf && !in.accepts(rune(s[i]))
}

// holds reports whether the instruction's assertion is true at i.
func (in *instruction) holds(s string, i int) bool {
	switch in.arg {
	case atTextStart:
		return i == 0
	case atTextEnd:
		return i == len(s)
	case atLineStart:
		return i == 0 || s[i-1] == '\n'
	case atLineEnd:
		return i == len(s) || s[i] == '\n'
	case notAtWordBoundary:
		return IsWord(s, i-1) == IsWord(s, i)
	}
	return IsWord(s, i-1) != IsWord(s, i)
}

// charAt returns the character at i and its width, or -1 and 0 at the end of s.
func charAt(s string, i int) (char rune, width int) {
	switch {
	case i >= len(s):
		return -1, 0
	case s[i] < utf8.RuneSelf:
		return rune(s[i]), 1
	}
	return utf8.DecodeRuneInString(s[i:])
}
