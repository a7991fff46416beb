// Package regexset divides the patterns of a set among the ways to search for many at once.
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

// Lower plans source, with the techniques that switches allow.
func Lower(source *ir.RegexSet, switches ir.Switches) *match.Set {
	set := &match.Set{Source: source, Members: make([]match.Member, len(source.Members)), CacheBytes: cost.SetCacheBytes}
	if switches.Off[technique.SetCache] {
		set.CacheBytes = 0
	}
	var scannable []*match.Member
	for i, written := range source.Members {
		member := &set.Members[i]
		tree := pattern.WithoutGroups(written.Pattern.Root)
		member.SetMember, member.Route = written, unscanned(tree, switches)
		if !switches.Off[technique.SetScan] && !staysNearEdge(member.Route, tree) {
			scannable = append(scannable, member)
		}
	}
	chooseFactors(scannable)
	chooseScanned(scannable, switches.Force[technique.SetScan])
	for route, total := range map[match.Route]float64{match.Seeking: cost.AutomatonByte, match.Starting: cost.AutomatonByte / 100, match.Ending: cost.AutomatonByte / 100} {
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

// unscanned returns the route of a pattern that is not scanned for.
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

// staysNearEdge reports whether a pattern is anchored in more than name, unlike ^.*word.
func staysNearEdge(route match.Route, tree *pattern.Node) bool {
	var items []*pattern.Node
	for _, item := range tree.Items() {
		if item.Op != pattern.Assert {
			items = append(items, item)
		}
	}
	switch {
	case route != match.Starting && route != match.Ending:
		return false
	case len(items) == 0:
		return true
	}
	outer := items[0]
	if route == match.Ending {
		outer = items[len(items)-1]
	}
	return !isGap(outer)
}

// isGap reports whether a node passes over much text of nearly any kind, as .* does.
func isGap(n *pattern.Node) bool {
	const far = 64
	set, loops := n.SetLoop()
	return loops && set.Has(' ') && set.HasAllNonASCII() && (n.Max == pattern.Unbounded || n.Max >= far)
}

// hasCountedGap reports whether, as in a.{20}b, an automaton would have to remember at
// which of many recent bytes a match may have begun.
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

// chooseScanned settles which of the members that have factors are scanned for. Those
// with common factors are, if that spares the text a pass of an automaton.
func chooseScanned(members []*match.Member, always bool) {
	isRare := func(m *match.Member) bool {
		const large = 200 // instructions
		if m.Pattern.Root.Any(isGap) || len(m.Pattern.Program) > large {
			return m.Cost < cost.AutomatonByte/4 // in an automaton, it would multiply the states of the others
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
