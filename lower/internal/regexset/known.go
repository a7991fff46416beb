package regexset

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/matcher"
	"github.com/rulegen/rulegen/lower/technique"
)

// anchoredPrefix returns the literal that follows the ^ of a pattern such as ^/users/\d+, or "".
func anchoredPrefix(tree *pattern.Node) string {
	items := tree.Items()
	if len(items) < 2 || items[0].Op != pattern.Assert || !items[0].BeginsWith(pattern.BeginText) || items[1].Op != pattern.Literal {
		return ""
	}
	return items[1].Text
}

// lowerKnown plans the known patterns of a module's stand-in for package regexp. Each has a search
// of its own, with a prefilter if it has no generated code. If enough of them have literal factors,
// those also share a scan that tells which of them cannot match in a text.
func lowerKnown(source *ir.RegexSet, switches ir.Switches) *match.Set {
	set := &match.Set{Source: source, Members: make([]match.Member, len(source.Members))}
	var members, scanned []*match.Member
	for i, written := range source.Members {
		set.Members[i] = match.Member{SetMember: written, Route: match.Alone}
		if written.Code == nil {
			set.Members[i].Starts = matcher.Starts(written.Pattern, switches)
			set.Members[i].Prefix = anchoredPrefix(written.Pattern.Bare)
		}
		members = append(members, &set.Members[i])
	}
	chooseFactors(members, switches)
	for _, member := range members {
		if member.Cost < cost.AutomatonByte && !failsQuickly(member) {
			scanned = append(scanned, member)
		}
	}
	if len(scanned) >= cost.FewestShared && !switches.Off[technique.SetScan] {
		for _, member := range scanned {
			member.Route, member.Unverified = match.Scanned, true
		}
	}
	for _, member := range members {
		if member.Route != match.Scanned {
			member.Factors = nil
		}
	}
	chooseScan(set, switches)
	return set
}

// failsQuickly reports whether a member's own search rejects a text sooner than the shared scan could
// be asked. That holds for generated code that starts only at the start of the text, as that of
// ^/users/(\d+)$ does, unless it looks for a literal further on, as that of ^Mozilla.*Firefox does.
func failsQuickly(member *match.Member) bool {
	tree := member.Pattern.Bare
	if member.Code == nil || !tree.BeginsWith(pattern.BeginText) {
		return false
	}
	printable := pattern.Set{{Lo: ' ', Hi: '~'}}
	skipsAhead, searches := false, false
	tree.Walk(func(n *pattern.Node) {
		set, isLoop := n.SetLoop()
		skipsAhead = skipsAhead || isLoop && printable.Within(set)
		searches = searches || skipsAhead && n.Op == pattern.Literal && len(n.Text) > 1
	})
	return !searches
}
