package pattern

import (
	"slices"
	"unicode/utf8"
)

// Lookahead describes the positions from which the rest of a pattern can
// match. It errs towards allowing a position.
type Lookahead struct {
	Chars Set  // the next character is one of these,
	End   bool // or the text ends here
	// Certain says that the rest matches wherever it is tried.
	Certain bool
	// Boundary says that the rest needs a word boundary here.
	Boundary bool
}

// Accept is what lies beyond the end of a pattern.
var Accept = Lookahead{Chars: AnyChar, End: true, Certain: true}

// Overlaps reports whether some position satisfies both.
func (l Lookahead) Overlaps(m Lookahead) bool { return l.End && m.End || l.Chars.Overlaps(m.Chars) }

// Or describes a choice between l and m.
func (l Lookahead) Or(m Lookahead) Lookahead {
	return Lookahead{l.Chars.Union(m.Chars), l.End || m.End, l.Certain || m.Certain, l.Boundary && m.Boundary}
}

// Start describes where n, followed by next, can match.
func (n *Node) Start(next Lookahead) Lookahead {
	switch n.Op {
	case Literal:
		first, _ := utf8.DecodeRuneInString(n.Text)
		return Lookahead{Chars: Set{{first, first}}}
	case Class:
		return Lookahead{Chars: n.Set}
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
		// Empty rounds change nothing that one round does not, so one round tells all.
		if n.Min == 0 {
			return n.Subs[0].Start(next).Or(next)
		}
		return n.Subs[0].Start(next)
	}
	return next
}

// AfterRound describes what follows a round of the loop n, which next follows.
func (n *Node) AfterRound(next Lookahead) Lookahead {
	after := n.Subs[0].Start(next).Or(next)
	after.Certain = next.Certain && n.Min <= 1
	return after
}

// WalkFollowed visits each node of the tree with what follows it, children first.
func WalkFollowed(n *Node, next Lookahead, visit func(n *Node, next Lookahead)) {
	after := next
	if n.Op == Repeat {
		after = n.AfterRound(next)
	}
	for _, sub := range slices.Backward(n.Subs) {
		WalkFollowed(sub, after, visit)
		if n.Op == Concat {
			after = sub.Start(after)
		}
	}
	visit(n, next)
}
