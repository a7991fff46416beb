package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
)

// stepBackByVector makes a vector kernel take those steps back from a candidate that are likely to
// be long. A plain loop finishes a short step before a kernel has started.
func stepBackByVector(r *match.Routine) {
	for _, step := range r.Steps() {
		_, exact := match.NibblesOf(step.Bytes.Not())
		step.Vector = exact && match.Frequency(step.Bytes.Not()) < cost.RareStepEnds
	}
}
