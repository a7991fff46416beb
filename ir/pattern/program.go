package pattern

// Program is a pattern as the instructions of an NFA, beginning at the first.
// It has the shape that regexp gives it, on which the results of loops with
// empty bodies depend.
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
