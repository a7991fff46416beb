package opt

import "github.com/rulegen/rulegen/ir/pattern"

// dispatchOnFirstByte marks an alternation such as abc|defg|xyz so that its code switches on the
// next byte, and does not try each branch in turn. A branch that can be empty is taken to start
// with whatever follows the alternation.
func dispatchOnFirstByte(n *pattern.Node, next pattern.FirstSet) {
	const fewest = 3 // two tests in a row are as fast as a switch
	if n.Op != pattern.Alternate || len(n.Subs) < fewest {
		return
	}
	for _, branch := range n.Subs {
		n.Starts = append(n.Starts, branch.Start(next))
	}
}
