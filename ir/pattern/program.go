package pattern

import (
	"fmt"

	"github.com/rulegen/rulegen/runtime/matching"
)

// Program is a pattern as the instructions of an NFA. A match begins at instruction 0. A pattern
// with a loop whose body can be empty always keeps the exact program that package regexp compiles,
// because the preferred match then depends on its shape.
type Program []Instruction

// InstructionOp is the kind of an Instruction.
type InstructionOp uint8

// The kinds of Instruction.
const (
	Consume InstructionOp = iota // one character of Set
	Split                        // go on at Next or, if that leads to no match, at Other
	Save                         // record the position in Slot
	Require                      // go on only if Assertion holds
	Match
	Fail
	Call // run Part, and go on as its kind says
)

// Instruction is one state of the NFA.
type Instruction struct {
	Op          InstructionOp
	Assertion   Assertion
	Next, Other int
	Slot        int
	Set         Set
	Part        *Part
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

// Sets returns the distinct character sets that p consumes, with the empty set at index 0. It also
// returns, for each instruction, the index of its set.
func (p Program) Sets() (sets []Set, numbers []int) {
	sets, numbers = []Set{nil}, make([]int, len(p))
	byContent := map[string]int{}
	read := map[*Range]int{} // a cache by address, as a loop's iterations share one set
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
