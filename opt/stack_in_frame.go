package opt

import "github.com/rulegen/rulegen/hir/match"

// keepStackInFrame gives the backtracking stack space for a few iterations in the function's own
// frame, so that ordinary text needs no pooled memory.
func keepStackInFrame(r *match.Routine) { r.IterationsInFrame = 6 }
