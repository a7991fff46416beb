package pattern

import (
	"slices"
	"unicode/utf8"
)

// FirstSet describes the positions at which some part of a pattern can begin to match, like the
// FIRST set of a grammar. It is conservative: it may allow a position at which no match is
// possible, but never rules out one at which a match is.
type FirstSet struct {
	Chars Set  // the characters that can come next
	End   bool // a match is also possible at the end of the text
	// Certain says that the part matches at every position, as .* does.
	Certain bool
	// Boundary says that the part needs a word boundary where it begins.
	Boundary bool
}

// Accept is the first set of what follows the end of a pattern: the match succeeds there, whatever
// comes next.
var Accept = FirstSet{Chars: AnyChar, End: true, Certain: true}

// Overlaps reports whether some position is allowed by both l and m.
func (l FirstSet) Overlaps(m FirstSet) bool { return l.End && m.End || l.Chars.Overlaps(m.Chars) }

// Or returns the first set of an alternation between l and m.
func (l FirstSet) Or(m FirstSet) FirstSet {
	return FirstSet{l.Chars.Union(m.Chars), l.End || m.End, l.Certain || m.Certain, l.Boundary && m.Boundary}
}

// Start returns the first set of n followed by something whose first set is next. For a?, followed
// by b, that is {a, b}.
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
	case Look:
		next.Certain = false
		switch set, single := n.Subs[0].Char(); {
		case n.Behind:
		case !n.Negated:
			body := n.Subs[0].Start(Accept)
			next.Chars, next.End = next.Chars.Intersect(body.Chars), next.End && body.End
		case single:
			next.Chars = next.Chars.Minus(set)
		}
	case Concat, Capture, Atomic:
		// Items after the first one that must consume a character cannot affect the result.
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
		// One iteration tells all: further iterations could add to the set only after an empty one,
		// and would then add the same characters.
		if n.Min == 0 {
			return n.Subs[0].Start(next).Or(next)
		}
		return n.Subs[0].Start(next)
	}
	return next
}

// AfterIteration returns the first set of what can follow one iteration of the loop n: another
// iteration, or next, which follows the loop.
func (n *Node) AfterIteration(next FirstSet) FirstSet {
	after := n.Subs[0].Start(next).Or(next)
	after.Certain = next.Certain && n.Min <= 1
	return after
}

// WalkFollowed calls visit for each node of the tree, children first, with the first set of what
// follows that node. next is what follows n itself. The nodes inside a lookbehind are not visited,
// since they are read from right to left.
func WalkFollowed(n *Node, next FirstSet, visit func(n *Node, next FirstSet)) {
	after := next
	switch {
	case n.Op == Repeat:
		after = n.AfterIteration(next)
	case n.Op == Look && n.Behind:
		visit(n, next)
		return
	case n.Op == Look || n.Op == Atomic:
		after = Accept // the first match of the body is final, whatever follows
	}
	for _, sub := range slices.Backward(n.Subs) {
		WalkFollowed(sub, after, visit)
		if n.Op == Concat {
			after = sub.Start(after)
		}
	}
	visit(n, next)
}
