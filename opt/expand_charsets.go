package opt

import "github.com/rulegen/rulegen/ir/pattern"

// expandCharsets turns a literal followed by a small set into an alternation of literals: abc[de]
// becomes abcd|abce. It does so in two cases: if the whole pattern then consists of literals, and
// if the set has characters beyond ASCII, which would otherwise need decoding.
func expandCharsets(tree *pattern.Node) *pattern.Node {
	tree = pattern.RewriteForward(tree, func(n *pattern.Node) *pattern.Node {
		if n.Op != pattern.Concat {
			return n
		}
		var items []*pattern.Node
		for _, item := range n.Subs {
			if last := len(items) - 1; last >= 0 && !item.Set.IsASCII() {
				if literals := spelledOut(items[last], item); literals != nil {
					items[last] = literals
					continue
				}
			}
			items = append(items, item)
		}
		return pattern.NewConcat(items...)
	})
	if items := tree.Items(); len(items) == 2 {
		if literals := spelledOut(items[0], items[1]); literals != nil {
			return literals
		}
	}
	return tree
}

// spelledOut returns the alternation of literals that is equal to literal followed by class. It
// returns nil if the nodes are of other kinds, or too large.
func spelledOut(literal, class *pattern.Node) *pattern.Node {
	const smallSet, shortLiteral = 4, 32
	if literal.Op != pattern.Literal || class.Op != pattern.Class || len(literal.Text) > shortLiteral {
		return nil
	}
	// The endings are whole characters, not bytes: (?i)k includes the Kelvin sign, which has three
	// bytes.
	endings, ok := class.Set.Texts(smallSet)
	if !ok || len(endings) == 0 {
		return nil
	}
	branches := make([]*pattern.Node, len(endings))
	for i, ending := range endings {
		branches[i] = pattern.NewLiteral(literal.Text + ending)
	}
	return pattern.NewAlternate(branches...)
}
