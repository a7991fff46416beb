package pattern

import (
	"slices"
	"unicode/utf8"
)

// FirstSet describes the positions from which the rest of a pattern can
// match. It errs towards allowing a position.
type FirstSet struct {
	Chars Set  // the next character is one of these,
	End   bool // or the text ends here
	// Certain says that the rest matches wherever it is tried.
	Certain bool
	// Boundary says that the rest needs a word boundary here.
	Boundary bool
}

// Accept is what lies beyond the end of a pattern.
var Accept = FirstSet{Chars: AnyChar, End: true, Certain: true}

// Overlaps reports whether some position satisfies both.
func (l FirstSet) Overlaps(m FirstSet) bool { return l.End && m.End || l.Chars.Overlaps(m.Chars) }

// Or describes a choice between l and m.
func (l FirstSet) Or(m FirstSet) FirstSet {
	return FirstSet{l.Chars.Union(m.Chars), l.End || m.End, l.Certain || m.Certain, l.Boundary && m.Boundary}
}

// Start describes where n, followed by next, can match.
func (n *Node) Start(next FirstSet) FirstSet {
	switch n.Op {
	case Literal:
		first, _ := utf8.DecodeRuneInString(n.Text)
		return FirstSet{Chars: Set{{first, first}}}
	case Class:
		return FirstSet{Chars: n.Set}
	case Assert:
		next.Certain = false
		switch n.Assertion {
		case EndText:
			next.Chars = nil
		case EndLine:
			next.Chars = next.Chars.Intersect(SetOf('\n'))
		case WordBoundary:
			next.Boundary = true
		}
	case Concat, Capture:
		// Nothing after the first part that must consume can matter.
		subs := n.Subs
		if i := slices.IndexFunc(subs, func(sub *Node) bool { return !sub.Nullable() }); i >= 0 {
			subs = subs[:i+1]
		}
		for _, sub := range slices.Backward(subs) {
			next = sub.Start(next)
		}
	case Alternate:
		start := n.Subs[0].Start(next)
		for _, sub := range n.Subs[1:] {
			start = start.Or(sub.Start(next))
		}
		return start
	case Repeat:
		// Empty iterations change nothing that one iteration does not, so one iteration tells all.
		if n.Min == 0 {
			return n.Subs[0].Start(next).Or(next)
		}
		return n.Subs[0].Start(next)
	}
	return next
}

// AfterIteration describes what follows an iteration of the loop n, which next follows.
func (n *Node) AfterIteration(next FirstSet) FirstSet {
	after := n.Subs[0].Start(next).Or(next)
	after.Certain = next.Certain && n.Min <= 1
	return after
}

// WalkFollowed visits each node of the tree with what follows it, children first.
func WalkFollowed(n *Node, next FirstSet, visit func(n *Node, next FirstSet)) {
	after := next
	if n.Op == Repeat {
		after = n.AfterIteration(next)
	}
	for _, sub := range slices.Backward(n.Subs) {
		WalkFollowed(sub, after, visit)
		if n.Op == Concat {
			after = sub.Start(after)
		}
	}
	visit(n, next)
}
