package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
)

// scanSetLoops picks how a loop over a set finds the end of its run. Calling a kernel costs more
// than reading a short run, so a loop whose runs are mostly words or numbers stays a plain loop.
func scanSetLoops(loop *match.CountSet) {
	if loop.Seek != nil && loop.Seek.Over != nil {
		scanSetLoops(loop.Seek.Over)
	}
	if loop.Lazy || !loop.Set.Bytewise() || loop.Max != pattern.Unbounded && loop.Max <= cost.ShortRun {
		return
	}
	stops := loop.Set.Bytes().Not()
	switch bytewise := loop.Set.IsASCII() || loop.Max == pattern.Unbounded && loop.Min <= 1; {
	case !bytewise:
		// The loop must count characters. A kernel can still help, since within ASCII that is the
		// same as counting bytes.
		if loop.Max != pattern.Unbounded {
			loop.Scan = match.ScanVector
		}
	case stops.Len() == 0:
		loop.Scan = match.ScanToEnd
	case stops.Len() == 1:
		loop.Scan = match.ScanToByte
	case stops.Len() == 2:
		loop.Scan = match.ScanToEither
	case !stops.Overlaps(pattern.ByteRange(' '+1, 0xFF)):
		loop.Scan = match.ScanToControl
	case match.Frequency(stops.Intersect(pattern.HighBytes.Not())) < cost.RareRunEnds || loop.Min > cost.ShortRun:
		loop.Scan = match.ScanVector
	}
}
