package matching

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// program is a pattern compiled to the instructions of an NFA. A match begins at instruction 0.
type program struct {
	instructions []Instruction
	// first is the first op of the backtracker, which fuses the instructions on its first run.
	//rulegen:optional
	first  *fusedOp
	fusing sync.Once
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

// The opcodes. Each is the letter that stands for it in Engine.Program.
const (
	OpChar      Opcode = 'c' // c97: the character 97
	OpCharSet   Opcode = 'k' // k0: any character of set 0
	OpSplit     Opcode = 's' // s7: go on, or failing that go to instruction 7
	opLazySplit Opcode = 'z' // z7: go to instruction 7, or failing that go on
	OpSave      Opcode = 'g' // g2: record the position in slot 2 of the groups
	OpAssert    Opcode = 'a' // a4: assertion 4
	OpMatch     Opcode = 'm'
	OpFail      Opcode = 'f'
)

// decodeProgram parses the text form of a program, which is a list of words separated by spaces:
//
//	[48,57,97,102  defines the next character set by the ends of its ranges, here [0-9a-f]
//	k0             an instruction, whose successor is the instruction after it
//	k0>7           an instruction, whose successor is instruction 7
//	*2,9           nine more copies of the last two instruction words
func decodeProgram(text string) *program { return &program{instructions: decodeInto(nil, text)} }

// decodeInto returns the instructions of [decodeProgram]. It uses the memory of buffer if that is
// large enough.
func decodeInto(buffer []Instruction, text string) []Instruction {
	const following = -1 // as a successor, stands for the next instruction until all copies are in place
	instructions := slices.Grow(buffer[:0], strings.Count(text, " ")+1)
	var charSets []*CharSet
	for word := range strings.FieldsSeq(text) {
		switch word[0] {
		case '[':
			charSets = append(charSets, newCharSet(decodeNumbers(word[1:])))
		case '*':
			numbers := decodeNumbers(word[1:])
			instructions = slices.Grow(instructions, int(numbers[0]*numbers[1]))
			for range numbers[0] * numbers[1] {
				instructions = append(instructions, instructions[len(instructions)-int(numbers[0])])
			}
		default:
			arg, jump, jumps := strings.Cut(word[1:], ">")
			in := Instruction{Op: Opcode(word[0]), Arg: decodeNumber(arg), Next: following}
			if jumps {
				in.Next = decodeNumber(jump)
			}
			instructions = append(instructions, in)
		}
	}
	for pc := range instructions {
		in := &instructions[pc]
		if in.Next == following {
			in.Next = int32(pc + 1)
		}
		switch in.Op {
		case OpCharSet:
			in.charSet = charSets[in.Arg]
		case OpSplit:
			in.Other = in.Arg
		case opLazySplit:
			in.Op, in.Next, in.Other = OpSplit, in.Arg, in.Next
		}
	}
	return instructions
}

// decodeNumber parses a decimal number that the generator wrote. It returns 0 for the empty text.
func decodeNumber(text string) int32 {
	if text == "" { // strconv would allocate an error
		return 0
	}
	n, _ := strconv.Atoi(text)
	return int32(n)
}

func decodeNumbers(text string) []int32 {
	numbers := make([]int32, 0, strings.Count(text, ",")+1)
	for field := range strings.SplitSeq(text, ",") {
		numbers = append(numbers, decodeNumber(field))
	}
	return numbers
}

// newCharSet returns the set with the given ends of ranges.
func newCharSet(ranges []rune) *CharSet {
	var low [utf8.RuneSelf / 8]byte
	for ends := ranges; len(ends) > 0 && ends[0] < utf8.RuneSelf; ends = ends[2:] {
		for char := ends[0]; char <= min(ends[1], utf8.RuneSelf-1); char++ {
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
