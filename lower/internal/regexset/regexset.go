// Package regexset plans how a regex set runs. It gives each pattern a [match.Route], chooses the
// literal factors of the patterns that are scanned for (factors.go), and chooses the method of that
// scan (scan.go). The package comment of runtime/matching has a worked example of a search.
package regexset

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// maxUnhashable is the most literal factors that may begin with a set of bytes. No hash tells such
// factors apart, so each one is compared with the text at the candidates of all the others.
const maxUnhashable = 12

// Lower plans how to match the regex set source, with the techniques that switches allow. It
// decides which patterns run only where a scan finds one of their literals, and which run in
// automata over the text.
func Lower(source *ir.RegexSet, switches ir.Switches) *match.Set {
	if source.Known {
		return lowerKnown(source, switches)
	}
	set := &match.Set{Source: source, Members: make([]match.Member, len(source.Members)), CacheBytes: cost.SetCacheBytes}
	if switches.Off[technique.SetCache] {
		set.CacheBytes = 0
	}
	if switches.Off[technique.SetRelax] {
		set.LongGap = 1 << 15 // more than any loop may count
	} else if switches.Force[technique.SetRelax] {
		set.LongGap = 2
	}
	var scannable, nearEdge []*match.Member
	for i, written := range source.Members {
		member := &set.Members[i]
		tree := pattern.WithoutGroups(written.Pattern.Root)
		if exact := written.Pattern; exact.Program.Extended() {
			tree = pattern.Relaxed(tree)
			member.Exact, written.Pattern = exact.Program, pattern.New(exact.Source, exact.Names, tree)
			written.Pattern.Program = pattern.Compile(tree)
		}
		member.SetMember, member.Route = written, unscanned(tree, switches)
		switch {
		case switches.Off[technique.SetScan]:
		case staysNearEdge(member.Route, tree):
			nearEdge = append(nearEdge, member)
		default:
			scannable = append(scannable, member)
		}
	}
	chooseFactors(scannable, switches)
	chooseScanned(scannable, switches.Force[technique.SetScan])
	scanForAnchored(set, nearEdge, switches)
	chooseDirections(set, switches)
	for route, total := range map[match.Route]float64{match.Seeking: cost.AutomatonByte, match.SeekingBack: cost.AutomatonByte, match.Starting: cost.AutomatonByte / 100, match.Ending: cost.AutomatonByte / 100} {
		sharing := set.On(route)
		for _, i := range sharing {
			set.Members[i].Cost = total / float64(len(sharing))
		}
	}
	for _, i := range set.On(match.Alone) {
		set.Members[i].Cost = cost.AutomatonByte
	}
	chooseScan(set, switches)
	return set
}

// unscanned returns how a regex set runs the pattern tree if no scan for literals triggers it: in
// an automaton of its own, or in the one shared by the patterns anchored at the start, by those
// anchored at the end, or by the rest.
func unscanned(tree *pattern.Node, switches ir.Switches) match.Route {
	switch {
	case switches.Off[technique.SetUnions]:
		return match.Alone
	case tree.BeginsWith(pattern.BeginText):
		return match.Starting
	case tree.EndsWith(pattern.EndText):
		return match.Ending
	case hasCountedGap(tree):
		return match.Alone
	}
	return match.Seeking
}

// staysNearEdge reports whether an anchored pattern reads only a little text from its anchor, so
// that scanning for it could gain nothing. That is false for ^.*word, which may read the whole
// text, and for ^\S+ word, which keeps a shared automaton reading in nearly every text.
func staysNearEdge(route match.Route, tree *pattern.Node) bool {
	if route != match.Starting && route != match.Ending {
		return false
	}
	items := slices.Clone(tree.Items())
	if route == match.Ending {
		slices.Reverse(items)
	}
	for _, item := range items {
		if item.Any(isWideLoop) {
			return false
		}
		if _, loops := item.SetLoop(); item.Op != pattern.Assert && !(loops && item.Min == 0) {
			break // most texts fail here
		}
	}
	return true
}

// isGap reports whether n is a loop that can pass over a long stretch of nearly any text, as .*
// can.
func isGap(n *pattern.Node) bool {
	const far = 64
	set, loops := n.SetLoop()
	return loops && set.Has(' ') && set.HasAllNonASCII() && (n.Max == pattern.Unbounded || n.Max >= far)
}

// isWideLoop reports whether n is a long loop over all characters but a few, as \S+ is.
func isWideLoop(n *pattern.Node) bool {
	const long = 16
	set, loops := n.SetLoop()
	return loops && (n.Max == pattern.Unbounded || n.Max >= long) && set.HasAllNonASCII()
}

// chooseDirections moves Seeking members to the route SeekingBack if an automaton has far fewer
// states for them when it reads backwards. Forwards, [A-Z]{4}\w{6}-\d needs a state for every
// combination of capitals among the last ten characters. Backwards, nearly every attempt ends at the
// hyphen. A second pass over the text is worth it only for several such members, or if it
// is the only pass.
func chooseDirections(set *match.Set, switches ir.Switches) {
	const manyCounted, fewestMembers = 6, 8
	var backward []int
	seeking := set.On(match.Seeking)
	for _, i := range seeking {
		items := slices.Clone(pattern.WithoutGroups(set.Members[i].Pattern.Root).Items())
		forward := countedLead(items)
		slices.Reverse(items)
		if forward >= manyCounted && 2*countedLead(items) <= forward {
			backward = append(backward, i)
		}
	}
	switch {
	case switches.Force[technique.SetBackward]:
		backward = seeking
	case switches.Off[technique.SetBackward] || len(backward) < min(fewestMembers, len(seeking)):
		return
	}
	for _, i := range backward {
		set.Members[i].Route = match.SeekingBack
	}
}

// countedLead returns the least number of characters that items match before the first item that
// is not a large set, such as \d, or a loop over one.
func countedLead(items []*pattern.Node) (count int) {
	const large = 6
	for _, item := range items {
		set, loops := item.SetLoop()
		switch {
		case item.Op == pattern.Class && item.Set.Len() >= large:
			count++
		case loops && set.Len() >= large:
			count += item.Min
		default:
			return count
		}
	}
	return count
}

// hasCountedGap reports whether tree has a counted loop over common characters, as a.{20}b has. A
// DFA for such a pattern must remember at which of the last 20 positions an a stood, which takes a
// state for each combination.
func hasCountedGap(tree *pattern.Node) bool {
	const long, mostText = 10, 0.7
	return tree.Any(func(n *pattern.Node) bool {
		items := n.Items()
		for i := 1; i < len(items); i++ {
			gap, loops := items[i].SetLoop()
			if !loops || items[i].Min < long || match.Frequency(gap.Intersect(pattern.ASCII).Bytes()) < mostText {
				continue
			}
			if before := items[i-1].Alphabet(); before.Overlaps(gap) && !gap.Within(before) {
				return true
			}
		}
		return false
	})
}

// chooseScanned decides which members are scanned for, and drops the factors of the others. A
// member with rare factors is always scanned for. Members with common factors are scanned for only
// if verifying them all costs less than the pass of the automaton that they would otherwise need.
// If always is set, every member that has factors is scanned for.
func chooseScanned(members []*match.Member, always bool) {
	isRare := func(m *match.Member) bool {
		const large = 200 // the number of instructions above which a pattern is large
		if m.Pattern.Root.Any(isGap) || len(m.Pattern.Program) > large {
			// In a shared automaton, such a pattern would multiply the states of the others, so a
			// higher cost is accepted.
			return m.Cost < cost.AutomatonByte/4
		}
		return m.Cost <= cost.RareFactor*cost.Verify && !slices.ContainsFunc(m.Factors, isUnhashable)
	}
	commonCost, unhashable := 0.0, 0
	for _, m := range members {
		if m.Route == match.Seeking && !isRare(m) {
			commonCost += m.Cost
			for _, w := range m.Factors {
				if isUnhashable(w) {
					unhashable++
				}
			}
		}
	}
	sparesPass := commonCost < cost.AutomatonByte && unhashable <= maxUnhashable
	for _, m := range members {
		if m.Cost < cost.AutomatonByte && (isRare(m) || m.Route == match.Alone || m.Route == match.Seeking && sparesPass) || always && m.Cost < noFactors {
			m.Route = match.Scanned
		} else {
			m.Factors = nil
		}
	}
}
