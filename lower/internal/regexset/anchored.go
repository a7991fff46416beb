package regexset

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/technique"
)

// scanForAnchored lets the scan find patterns such as ^curl, where that leaves the automaton for their
// end of the text with nothing to run. On a short text, merely starting an automaton takes a good part
// of the search, while a few more rare factors add next to nothing to a scan that runs anyway.
// nearEdge holds the anchored members that have not been considered for the scan yet.
func scanForAnchored(set *match.Set, nearEdge []*match.Member, switches ir.Switches) {
	const scannedPerAnchored = 4 // the anchored patterns must be few, or they would change the scan
	forced, scanned := switches.Force[technique.SetScanAnchored], len(set.On(match.Scanned))
	for _, route := range []match.Route{match.Starting, match.Ending} {
		members := slices.DeleteFunc(slices.Clone(nearEdge), func(m *match.Member) bool { return m.Route != route })
		if switches.Off[technique.SetScanAnchored] || !forced && (len(members) < len(set.On(route)) || scannedPerAnchored*len(members) > scanned) {
			continue
		}
		chooseFactors(members, switches)
		total := 0.0
		for _, m := range members {
			total += m.Cost
		}
		for _, m := range members {
			if total < cost.AutomatonStart || forced && m.Cost < noFactors {
				m.Route = match.Scanned
			} else {
				m.Factors = nil
			}
		}
	}
}
