package matching

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// program is a pattern as the instructions of an NFA. It begins at the first.
type program struct {
	instructions []instruction
	// hints serve only the backtracker, which makes them. They are nil if some loop can circle without consuming.
	hints   []hinted
	hinting sync.Once
}

type instruction struct {
	op    byte
	next  int32
	other int32 // the second choice of a split
	arg   int32 // the character, the slot or the assertion
	class *Class
}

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
		case opSplit:
			in.other = in.arg
		case opLazySplit:
			in.op, in.next, in.other = opSplit, in.arg, in.next
		}
		p.instructions[pc] = in
	}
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

func (in *instruction) consumes() bool { return in.op == opChar || in.op == opClass }

// ranges returns the ends of the ranges of characters that the instruction consumes.
func (in *instruction) ranges() []rune {
	if in.op == opChar {
		return []rune{in.arg, in.arg}
	}
	return in.class.High
}

// accepts reports whether the instruction consumes char.
func (in *instruction) accepts(char rune) bool {
	return in.op == opChar && char == in.arg || in.op == opClass && in.class.has(char)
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
	if i >= len(s) {
		return -1, 0
	}
	return utf8.DecodeRuneInString(s[i:])
}
