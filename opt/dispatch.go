package opt

import "github.com/rulegen/rulegen/ir/pattern"

// dispatchOnFirstByte has a choice such as abc|defg|xyz switch on the next
// byte. A branch that can be empty starts with whatever follows the choice.
func dispatchOnFirstByte(n *pattern.Node, next pattern.FirstSet) {
	const fewest = 3 // two tests in a row are as fast as a switch
	if n.Op != pattern.Alternate || len(n.Subs) < fewest {
		return
	}
	for _, branch := range n.Subs {
		n.Starts = append(n.Starts, branch.Start(next))
	}
}
