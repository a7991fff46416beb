package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// scanLastRun makes a kernel scan a run of letters that must reach the end of the text, in an anchored
// routine. The kernel is slower to give its result than a plain loop, but only the final test waits
// for that result, and no mispredicted branch ends the run.
func scanLastRun(r *match.Routine) {
	const letters = 26 // runs of a smaller set, such as digits, are short and regular
	r.Body.Walk(func(op match.Op) {
		loop, ok := op.(*match.CountSet)
		if ok && r.Anchored && loop.Scan == match.ScanEach && loop.Possessive && loop.Guarded == nil && loop.Max == pattern.Unbounded &&
			len(loop.Next.Chars) == 0 && loop.Next.End && loop.Set.IsASCII() && loop.Set.Len() >= letters {
			loop.Scan = match.ScanVector
		}
	})
}
