package opt

import "github.com/rulegen/rulegen/hir/match"

// stepBackByVector has a kernel take the steps back that are likely to be
// long. A short run is over before a kernel has started.
func stepBackByVector(r *match.Routine) {
	const rareStops = 0.1
	for _, step := range r.Steps() {
		_, exact := match.NibblesOf(step.Bytes.Not())
		step.Vector = exact && match.Frequency(step.Bytes.Not()) < rareStops
	}
}
