package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
)

// stepBackByVector sets Vector on those steps of r that scan backwards towards the start of a
// match, are likely to pass many bytes, and have a byte set that SIMD code can test exactly. Short
// scans stay plain loops, which finish before the SIMD code has started.
func stepBackByVector(r *match.Routine) {
	for _, step := range r.Steps() {
		_, exact := match.NibblesOf(step.Bytes.Not())
		step.Vector = exact && match.Frequency(step.Bytes.Not()) < cost.RareStepEnds
	}
}
