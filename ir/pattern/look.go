package pattern

import "slices"

// Extended reports whether the tree has a lookaround or an atomic group, which package regexp lacks
// and which no plain automaton can run.
func (n *Node) Extended() bool {
	return n.Any(func(n *Node) bool { return n.Op == Look || n.Op == Atomic })
}

// Extended reports whether the program has a lookaround or an atomic group.
func (p Program) Extended() bool {
	return slices.ContainsFunc(p, func(in Instruction) bool { return in.Op == Call })
}

// Opener returns the text that opens a Capture, Look or Atomic node, such as "(" or "(?<!".
func (n *Node) Opener() string {
	switch {
	case n.Op == Capture:
		return "("
	case n.Op == Atomic:
		return "(?>"
	case n.Behind && n.Negated:
		return "(?<!"
	case n.Behind:
		return "(?<="
	case n.Negated:
		return "(?!"
	}
	return "(?="
}

// ReadsBackward reports whether the children of n are read from right to left, given whether n
// itself stands in a part of the pattern that is.
func (n *Node) ReadsBackward(outside bool) bool {
	if n.Op == Look {
		return n.Behind
	}
	return outside
}

// Part is a lookaround or an atomic group as a program of its own, which a Call instruction runs.
// After an atomic group the caller goes on at the end of the part's preferred match, and after a
// lookaround it goes on where it was.
type Part struct {
	Atomic          bool
	Behind, Negated bool // as in a Look node
	// Program lists the instructions in the order of reading, which is from right to left for a
	// lookbehind and for an atomic group directly within one.
	Program Program
}

// NewPart returns the Part for the Look or Atomic node n, whose body compiles to program.
func NewPart(n *Node, program Program) *Part {
	return &Part{Atomic: n.Op == Atomic, Behind: n.Behind, Negated: n.Negated, Program: program}
}

// Relaxed returns a copy of the tree without its lookarounds, and with its atomic groups made plain.
// The copy matches wherever the tree does, and perhaps elsewhere too.
func Relaxed(tree *Node) *Node {
	return Rewrite(tree, func(n *Node) *Node {
		switch n.Op {
		case Look:
			return &Node{Op: Empty}
		case Atomic:
			return n.Subs[0]
		}
		return n
	})
}
