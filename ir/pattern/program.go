package pattern

import (
	"fmt"

	"github.com/rulegen/rulegen/runtime/matching"
)

// Program is a pattern as the instructions of an NFA, beginning at the first.
// Where a loop's body can be empty it has the shape that regexp gives it, on
// which the results then depend.
type Program []Instruction

// InstructionOp is the kind of an Instruction.
type InstructionOp uint8

// The kinds of Instruction.
const (
	Consume InstructionOp = iota // one character of Set
	Split                        // Next or, failing that, Other
	Save                         // record the position in Slot
	Require                      // Assertion holds
	Match
	Fail
)

// Instruction is one state of the NFA.
type Instruction struct {
	Op          InstructionOp
	Assertion   Assertion
	Next, Other int
	Slot        int
	Set         Set
}

// Successors returns the instructions that can follow in, the preferred one first.
func (in Instruction) Successors() []int {
	switch in.Op {
	case Match, Fail:
		return nil
	case Split:
		return []int{in.Next, in.Other}
	}
	return []int{in.Next}
}

// Closure returns the means to compute epsilon closures in p. It is the runtime's own algorithm, so
// automata built while generating agree with those built at run time.
func (p Program) Closure() matching.Closure {
	graph := make([]matching.Instruction, len(p))
	for pc, in := range p {
		// A closure stops at an instruction that consumes, so the character sets can be left out.
		graph[pc] = matching.Instruction{Op: opcodes[in.Op], Next: int32(in.Next), Other: int32(in.Other), Arg: int32(in.Assertion)}
	}
	return matching.NewClosure(graph)
}

var opcodes = [...]matching.Opcode{
	Consume: matching.OpCharSet, Split: matching.OpSplit, Save: matching.OpSave,
	Require: matching.OpAssert, Match: matching.OpMatch, Fail: matching.OpFail,
}

// Prefix returns the literal text that every match begins with.
func (p Program) Prefix() string {
	var text []rune
	for in := p[0]; ; in = p[in.Next] {
		switch {
		case in.Op == Save:
		case in.Op == Consume && NewClass(in.Set).Op == Literal:
			text = append(text, in.Set[0].Lo)
		default:
			return string(text)
		}
	}
}

// Sets returns the different sets that p consumes, after the empty one, and for each instruction
// the number of its set. Later stages know a set by that number.
func (p Program) Sets() (sets []Set, numbers []int) {
	sets, numbers = []Set{nil}, make([]int, len(p))
	byContent := map[string]int{}
	read := map[*Range]int{} // only spares reading a large set again for each iteration of a loop
	for pc, in := range p {
		if len(in.Set) == 0 {
			continue
		}
		storage := &in.Set[0]
		if read[storage] == 0 {
			content := fmt.Sprint([]Range(in.Set))
			if byContent[content] == 0 {
				byContent[content], sets = len(sets), append(sets, in.Set)
			}
			read[storage] = byContent[content]
		}
		numbers[pc] = read[storage]
	}
	return sets, numbers
}
