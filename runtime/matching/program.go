package matching

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// program is a pattern as the instructions of an NFA. It begins at the first.
type program struct {
	instructions []Instruction
	// hints serve only the backtracker, which makes them. They are nil if some loop can circle without consuming.
	hints   []hinted
	hinting sync.Once
}

// Instruction is one state of an NFA.
//
//rulegen:partial
type Instruction struct {
	Op      Opcode
	Next    int32    // the instruction that follows; for OpSplit, the preferred one
	Other   int32    // for OpSplit, the instruction to try if Next leads to no match
	Arg     int32    // the character of OpChar, the capture slot of OpSave, or the Assertion of OpAssert
	charSet *CharSet // the characters that OpCharSet consumes
}

// Opcode is the kind of an [Instruction].
type Opcode byte

// The operations, by the alphabet that stand for them in Engine.Program.
const (
	OpChar      Opcode = 'c' // c97: the character 97
	OpCharSet   Opcode = 'k' // k0: a character of the first charSet
	OpSplit     Opcode = 's' // s7: go on, or failing that go to instruction 7
	opLazySplit Opcode = 'z' // z7: go to instruction 7, or failing that go on
	OpSave      Opcode = 'g' // g2: record the position in slot 2 of the groups
	OpAssert    Opcode = 'a' // a4: assertion 4
	OpMatch     Opcode = 'm'
	OpFail      Opcode = 'f'
)

// decodeProgram reads words that are separated by spaces:
//
//	[48,57,97,102  defines the next charSet by the ends of its ranges
//	k0             an instruction, followed by the one after it
//	k0>7           an instruction, followed by instruction 7
//	*2,9           nine more copies of the last two instruction words
func decodeProgram(text string) *program {
	p := new(program)
	var charSets []*CharSet
	var words []string
	for _, word := range strings.Fields(text) {
		switch word[0] {
		case '[':
			charSets = append(charSets, newCharSet(decodeNumbers(word[1:])))
		case '*':
			numbers := decodeNumbers(word[1:])
			for range numbers[0] * numbers[1] {
				words = append(words, words[len(words)-int(numbers[0])])
			}
		default:
			words = append(words, word)
		}
	}
	p.instructions = make([]Instruction, len(words))
	for pc, word := range words {
		arg, jump, jumps := strings.Cut(word[1:], ">")
		in := Instruction{Op: Opcode(word[0]), Arg: decodeNumber(arg), Next: int32(pc + 1)}
		if jumps {
			in.Next = decodeNumber(jump)
		}
		switch in.Op {
		case OpCharSet:
			in.charSet = charSets[in.Arg]
		case OpSplit:
			in.Other = in.Arg
		case opLazySplit:
			in.Op, in.Next, in.Other = OpSplit, in.Arg, in.Next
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

func newCharSet(ranges []rune) *CharSet {
	var low [utf8.RuneSelf / 8]byte
	for char := range rune(utf8.RuneSelf) {
		if _, _, ok := rangeOf(ranges, char); ok {
			low[char>>3] |= 1 << (char & 7)
		}
	}
	return &CharSet{Low: string(low[:]), High: ranges}
}

func (in *Instruction) consumes() bool { return in.Op == OpChar || in.Op == OpCharSet }

// ranges returns the ends of the ranges of characters that the instruction consumes.
func (in *Instruction) ranges() []rune {
	if in.Op == OpChar {
		return []rune{in.Arg, in.Arg}
	}
	return in.charSet.High
}

// accepts reports whether the instruction consumes char.
func (in *Instruction) accepts(char rune) bool {
	return in.Op == OpChar && char == in.Arg || in.Op == OpCharSet && in.charSet.has(char)
}

// assertion returns what an OpAssert instruction tests.
func (in *Instruction) assertion() Assertion { return Assertion(in.Arg) }

// charAt returns the character at i and its width, or -1 and 0 at the end of s.
func charAt(s string, i int) (char rune, width int) {
	if i >= len(s) {
		return -1, 0
	}
	return utf8.DecodeRuneInString(s[i:])
}
