package opt

import (
	"unicode/utf8"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

const (
	// fewUnfactored is the most branches that are left as they are. Trying so few in turn costs no
	// more than walking a trie.
	fewUnfactored = 32
	// maxFactorDepth is the most leading characters that branches share in the trie.
	maxFactorDepth = 12
)

// factorBranches turns a long list of words into a trie, by factoring out common prefixes: ab|cd|ae
// becomes a(?:b|e)|cd. The work at a position then depends on the length of the words and not on
// their number, both in code and in the NFA.
func factorBranches(program *ir.Program) {
	isLong := func(n *pattern.Node) bool { return n.Op == pattern.Alternate && len(n.Subs) > fewUnfactored }
	factor := func(n *pattern.Node) *pattern.Node {
		if isLong(n) {
			return trieOf(n.Subs, maxFactorDepth)
		}
		return n
	}
	for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
		if p := regex.Pattern; p.Bare.Any(isLong) && !p.Full.HasEmptyLoop() && !p.Bare.HasEmptyLoop() {
			p.Full, p.Bare = pattern.RewriteForward(p.Full, factor), pattern.RewriteForward(p.Bare, factor)
			p.Program = pattern.Compile(p.Full)
		}
	}
}

// fork is a group of branches that begin with the same character set, head. tails holds the rest of
// each branch.
type fork struct {
	head  pattern.Set
	tails []*pattern.Node
	whole *pattern.Node // the first branch, with its head
}

// trieOf returns the alternation of branches with common prefixes factored out, up to depth
// characters. A branch joins an earlier one with the same first character. To keep the order of
// preference, it may move only past branches that cannot match at the same position.
func trieOf(branches []*pattern.Node, depth int) *pattern.Node {
	var forks []*fork
	// open holds the forks that a branch may still join, by first character. Their heads are
	// disjoint, and every fork after one of them is also in open.
	open := map[rune]*fork{}
	for _, branch := range branches {
		head, tail := splitFirstChar(branch)
		var met *fork
		for c := range head.Chars() {
			if open[c] != nil {
				met = open[c]
			}
		}
		if met != nil && head.Within(met.head) && met.head.Within(head) {
			met.tails = append(met.tails, tail)
			continue
		}
		if met != nil || head == nil {
			open = map[rune]*fork{}
		}
		f := &fork{head: head, tails: []*pattern.Node{tail}, whole: branch}
		forks = append(forks, f)
		for c := range head.Chars() {
			open[c] = f
		}
	}
	factored := make([]*pattern.Node, len(forks))
	for i, f := range forks {
		factored[i] = f.whole
		if len(f.tails) == 1 {
			continue
		}
		rest := pattern.NewAlternate(f.tails...)
		if depth > 1 {
			rest = trieOf(rest.Subs, depth-1)
		}
		factored[i] = pattern.NewConcat(pattern.NewClass(f.head), rest)
	}
	return pattern.NewAlternate(factored...)
}

// splitFirstChar splits n into its first character, as a small set such as the cases of a letter,
// and the rest. head is nil if n begins with anything else.
func splitFirstChar(n *pattern.Node) (head pattern.Set, tail *pattern.Node) {
	const mostCases = 4
	items := n.Items()
	switch {
	case len(items) == 0:
	case items[0].Op == pattern.Literal:
		first, width := utf8.DecodeRuneInString(items[0].Text)
		return pattern.SetOf(first), pattern.NewConcat(pattern.NewLiteral(items[0].Text[width:]), pattern.NewConcat(items[1:]...))
	case items[0].Op == pattern.Class && len(items[0].Set) > 0 && items[0].Set.Len() <= mostCases:
		return items[0].Set, pattern.NewConcat(items[1:]...)
	}
	return nil, nil
}
