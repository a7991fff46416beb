package opt

import "github.com/rulegen/rulegen/hir/match"

// makeRoomForRounds keeps the first rounds of loops on the goroutine's stack,
// so that ordinary text borrows no pooled memory.
func makeRoomForRounds(r *match.Routine) { r.Room = 6 }
