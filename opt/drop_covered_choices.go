package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// dropCoveredChoices marks the choices whose other options can match only texts that the preferred
// option matches too. Once the preferred option has failed, the others must fail as well.
//
// In ^(\w+\s?)*!, giving back a letter of a word only lets the next iteration consume that letter,
// which leads to a position that has been tried already. So \w+ becomes possessive. The pass
// drop-choices then finds that the outer loop is too, and exponential backtracking has become
// straight-line code.
func dropCoveredChoices(program *ir.Program) {
	const smallProgram = 128 // each choice takes a search of two automata of this size
	for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
		if p := regex.Pattern; len(p.Program) <= smallProgram && !p.Root.Extended() {
			for _, tree := range []*pattern.Node{p.Full, p.Bare} {
				if !tree.HasEmptyLoop() {
					markCovered(tree, nil)
				}
			}
		}
	}
}

// markCovered marks the covered choices in n. rest holds the nodes that must match after n, in order.
func markCovered(n *pattern.Node, rest []*pattern.Node) {
	before := func(nodes ...*pattern.Node) *pattern.Node {
		return &pattern.Node{Op: pattern.Concat, Subs: slices.Concat(nodes, rest)}
	}
	switch n.Op {
	case pattern.Concat, pattern.Capture:
		for i, sub := range n.Subs {
			markCovered(sub, slices.Concat(n.Subs[i+1:], rest))
		}
	case pattern.Alternate:
		n.Final = make([]bool, len(n.Subs))
		for i, branch := range n.Subs {
			markCovered(branch, rest)
			preferred := before(branch)
			first := branch.Start(pattern.Accept) // the positions at which the branch itself can match
			n.Final[i] = !slices.ContainsFunc(n.Subs[i+1:], func(later *pattern.Node) bool {
				other := before(later)
				return other.Start(pattern.Accept).Overlaps(first) && !pattern.Covers(preferred, other, pattern.Accept)
			})
		}
	case pattern.Repeat:
		body := n.Subs[0]
		switch set, isSet := n.SetLoop(); {
		case isSet && !n.Lazy && n.Min != n.Max && before().Start(pattern.Accept).Chars.Overlaps(set):
			// Where the rest matches before a member of the set, it must also match later in the run.
			more := body
			if n.Max == pattern.Unbounded {
				more = pattern.NewRepeat(body, 1, pattern.Unbounded, false)
			}
			n.Possessive = pattern.Covers(before(more), before(), pattern.FirstSet{Chars: set})
		case !isSet && n.Min <= 1 && n.Max == pattern.Unbounded: // otherwise what follows an iteration depends on its number
			markCovered(body, before(pattern.NewRepeat(body, 0, pattern.Unbounded, false)).Subs)
		}
	}
}
