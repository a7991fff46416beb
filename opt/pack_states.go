package opt

import "github.com/rulegen/rulegen/hir/match"

// packStates makes a step of a recognizer one shift, where a column's transitions fit a machine word.
func packStates(op *match.Recognize) { op.Packed = len(op.Recognizer.Next)*match.PackedBits <= 64 }
