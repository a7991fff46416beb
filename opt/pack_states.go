package opt

import "github.com/rulegen/rulegen/hir/match"

// packStates makes a step of a recognizer one shift, where a class's transitions fit a machine word.
func packStates(op *match.Recognize) {
	next := op.Recognizer.Next
	op.Packed = len(next)*match.PackedBits <= 64 && len(next[0]) <= match.PackedClasses
}
