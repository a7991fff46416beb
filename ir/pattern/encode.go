package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/runtime/matching"
)

// MatchString reports whether the pattern matches in s. It runs the runtime's own engine, so the
// generator and generated code agree.
func (p *Pattern) MatchString(s string) bool {
	return (&matching.LookEngine{Program: p.Program.Encode()}).Matches(s, 0, false)
}

// The kinds of Instruction that begin and end an atomic group in a linked program.
const (
	enter = Call + 1 + iota
	leave
)

// lookLetters holds the letter that encodes a lookaround, by whether it looks behind and whether it
// is negated.
var lookLetters = map[[2]bool]string{{false, false}: "l", {false, true}: "n", {true, false}: "b", {true, true}: "v"}

// linked returns p followed by the programs of all its parts. The Call of a lookaround then has the
// start of its body in Other. Each Call of an atomic group becomes an enter that leads to a copy of
// the body, whose Match becomes a leave that leads back.
func (p Program) linked() Program {
	program, starts := slices.Clone(p), map[*Part]int{}
	for pc := 0; pc < len(program); pc++ {
		call := program[pc]
		if call.Op != Call {
			continue
		}
		if starts[call.Part] == 0 || call.Part.Atomic {
			start := len(program)
			starts[call.Part] = start
			for _, in := range call.Part.Program {
				in.Next, in.Other = start+in.Next, start+in.Other
				if in.Op == Match && call.Part.Atomic {
					in = Instruction{Op: leave, Next: call.Next}
				}
				program = append(program, in)
			}
		}
		program[pc].Other = starts[call.Part]
		if call.Part.Atomic {
			program[pc] = Instruction{Op: enter, Next: starts[call.Part]}
		}
	}
	return program
}

// Encode returns the program in the text form that the runtime's decodeProgram describes.
func (p Program) Encode() string {
	program := p.linked()
	var charSets, words []string
	sets, numbers := program.Sets()
	setWords := make([]string, len(sets))
	for number, set := range sets {
		if set.Len() <= 1 {
			continue
		}
		var ends []string
		for _, r := range set {
			ends = append(ends, strconv.Itoa(int(r.Lo)), strconv.Itoa(int(r.Hi)))
		}
		setWords[number], charSets = fmt.Sprint("k", len(charSets)), append(charSets, "["+strings.Join(ends, ","))
	}
	for pc, in := range program {
		var word string
		next := in.Next
		switch {
		case in.Op == Match:
			word, next = "m", pc+1
		case in.Op == Fail || in.Op == Consume && len(in.Set) == 0:
			word, next = "f", pc+1
		case in.Op == Split && in.Other == pc+1:
			word, next = fmt.Sprint("z", in.Next), in.Other
		case in.Op == Split:
			word = fmt.Sprint("s", in.Other)
		case in.Op == Save:
			word = fmt.Sprint("g", in.Slot)
		case in.Op == Require:
			word = fmt.Sprint("a", int(in.Assertion))
		case in.Op == Call:
			word = fmt.Sprint(lookLetters[[2]bool{in.Part.Behind, in.Part.Negated}], in.Other)
		case in.Op == enter:
			word = "e"
		case in.Op == leave:
			word = "x"
		case setWords[numbers[pc]] == "":
			word = fmt.Sprint("c", in.Set[0].Lo)
		default:
			word = setWords[numbers[pc]]
		}
		if next != pc+1 {
			word += fmt.Sprint(">", next)
		}
		words = append(words, word)
	}
	return strings.Join(append(charSets, withRepeats(words)...), " ")
}

// withRepeats compresses the words of an encoded regex program. Where the last one or two words
// recur three or more times, as in a counted loop, it replaces the copies by *period,copies. For
// example, `a b a b a b a b` becomes `a b *2,3`.
func withRepeats(words []string) (short []string) {
	const worthwhile = 3
	for i := 0; i < len(words); {
		period, copies := 0, 0
		for period < min(2, i) && copies < worthwhile {
			period++
			for copies = 0; i+(copies+1)*period <= len(words) && slices.Equal(words[i+copies*period:][:period], words[i-period:i]); {
				copies++
			}
		}
		if copies >= worthwhile {
			short, i = append(short, fmt.Sprintf("*%d,%d", period, copies)), i+period*copies
		} else {
			short, i = append(short, words[i]), i+1
		}
	}
	return short
}
