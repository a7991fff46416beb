package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
)

// stepBackByVector has a kernel take the steps back that are likely to be
// long. A short run is over before a kernel has started.
func stepBackByVector(r *match.Routine) {
	for _, step := range r.Steps() {
		_, exact := match.NibblesOf(step.Bytes.Not())
		step.Vector = exact && match.Frequency(step.Bytes.Not()) < cost.RareStepEnds
	}
}
