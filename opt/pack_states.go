package opt

import "github.com/rulegen/rulegen/hir/match"

// packStates packs a small recognizer, so that all the transitions for one byte class fit in a
// machine word. A step is then one shift.
func packStates(op *match.Recognize) {
	next := op.Recognizer.Next
	op.Packed = len(next)*match.PackedBits <= 64 && len(next[0]) <= match.PackedClasses
}
