package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
)

// comparePrefixes fuses consecutive [match.Search] operators of r, each of which matches a fixed
// number of bytes, into one. The fused test checks the length once, compares each literal as a
// whole, and tests several sets with one branch.
func comparePrefixes(r *match.Routine) {
	r.Body.Rewrite(func(block match.Block) (fused match.Block) {
		var open *match.Search
		for _, op := range block {
			search, ok := op.(*match.Search)
			if ok && open != nil {
				open.Seq, open.Fused = append(open.Seq, search.Seq...), true
				continue
			}
			open = search
			if ok {
				search.Seq, search.Fused = slices.Clip(search.Seq), len(search.Seq) > 1
			}
			fused = append(fused, op)
		}
		return fused
	})
}
