package opt

import "github.com/rulegen/rulegen/hir/match"

// keepStackInFrame keeps the first iterations of loops on the goroutine's stack,
// so that ordinary text borrows no pooled memory.
func keepStackInFrame(r *match.Routine) { r.IterationsInFrame = 6 }
