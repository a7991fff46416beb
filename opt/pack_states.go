package opt

import "github.com/rulegen/rulegen/hir/match"

// packStates sets op.Packed if op's DFA is so small that the next states of all its states, for one
// class of bytes, fit in a uint64. A step of the DFA is then one shift.
func packStates(op *match.Recognize) {
	next := op.Recognizer.Next
	op.Packed = len(next)*match.PackedBits <= 64 && len(next[0]) <= match.PackedClasses
}
