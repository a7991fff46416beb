// Package pattern represents a regular expression in two forms: as a tree of [Node] values, which
// passes rewrite and which becomes code, and as a [Program], from which automata are built. It also
// computes properties of patterns, such as their lengths and first characters.
//
// As in package regexp, a byte that is not valid UTF-8 counts as the character U+FFFD.
package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Pattern is a parsed regular expression.
type Pattern struct {
	Source string
	Names  []string // of each group, "" where it has none; group 0 is the whole match
	// Root is the tree as parsed. No pass changes it.
	Root *Node
	// Full and Bare are the copies of Root that passes rewrite. Full has the capture groups. Bare
	// has none, which allows more rewrites, and serves where only the whole match is needed.
	Full, Bare *Node
	Program    Program
}

// New returns the pattern whose parsed tree is root.
func New(source string, names []string, root *Node) *Pattern {
	return &Pattern{Source: source, Names: names, Root: root, Full: Rewrite(root, withoutIdleGroups), Bare: WithoutGroups(root)}
}

// withoutIdleGroups returns n without its capture groups if n is a negative lookaround, where
// groups take no part in a match. It returns any other node as it is.
func withoutIdleGroups(n *Node) *Node {
	if n.Op == Look && n.Negated {
		return WithoutGroups(n)
	}
	return n
}

// WithoutGroups returns a copy of the tree in which each capture group is replaced by its content.
func WithoutGroups(root *Node) *Node {
	return Rewrite(root, func(n *Node) *Node {
		if n.Op == Capture {
			return n.Subs[0]
		}
		return n
	})
}

// Op is the kind of a Node.
type Op uint8

// The kinds of Node.
const (
	Empty     Op = iota // matches the empty text
	Literal             // Text, exactly
	Class               // one character of Set; case folding is spelled out as sets
	Assert              // the empty text, where Assertion holds
	Concat              // each of Subs in turn
	Alternate           // one of Subs, preferring the earlier
	Repeat              // Subs[0], Min to Max times
	Capture             // Subs[0], recorded as Group
	Look                // a lookaround: the empty text, where Subs[0] matches next to it; see Behind and Negated
	Atomic              // the preferred match of Subs[0], which is never undone in favour of another
)

// Unbounded is the Max of a loop, or the greatest length, that has no limit.
const Unbounded = -1

// Node is one node of a pattern's tree. Passes put marks on nodes, so a node must never appear
// twice in a tree.
type Node struct {
	Op        Op
	Subs      []*Node
	Text      string // valid UTF-8, without U+FFFD
	Set       Set
	Assertion Assertion
	Min, Max  int
	Lazy      bool
	Group     int
	// Behind makes a Look test the text before the position: its body, which is stored in the order
	// written, is read from right to left. Negated makes a Look hold where its body does not match.
	Behind, Negated bool

	// Possessive marks a Repeat for which taking back a finished iteration can never lead to a
	// match.
	Possessive bool
	// Final has an element for each branch of an Alternate. It is true if, once that branch has
	// matched, trying a later branch can never lead to a match. Final is nil until the pass
	// drop-choices has run.
	Final []bool
	// Starts holds the first set of each branch of an Alternate. It is set only if the code should
	// pick the branch by the next byte.
	Starts []FirstSet
}

// NewLiteral returns a node for text.
func NewLiteral(text string) *Node {
	if text == "" {
		return &Node{Op: Empty}
	}
	return &Node{Op: Literal, Text: text}
}

// NewClass returns a node for one character of set.
func NewClass(set Set) *Node {
	if set.Len() == 1 && set[0].Lo != utf8.RuneError && utf8.ValidRune(set[0].Lo) {
		return NewLiteral(string(set[0].Lo))
	}
	return &Node{Op: Class, Set: set}
}

// NewConcat returns the concatenation of parts. It flattens nested concatenations, and joins
// neighbouring literals.
func NewConcat(parts ...*Node) *Node {
	var subs []*Node
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			subs = append(subs, NewLiteral(text.String()))
			text.Reset()
		}
	}
	for _, part := range parts {
		for _, item := range part.Items() {
			if item.Op == Literal {
				text.WriteString(item.Text)
				continue
			}
			flush()
			subs = append(subs, item)
		}
	}
	flush()
	switch len(subs) {
	case 0:
		return &Node{Op: Empty}
	case 1:
		return subs[0]
	}
	return &Node{Op: Concat, Subs: subs}
}

// NewAlternate returns the alternation of branches. It flattens nested alternations.
func NewAlternate(branches ...*Node) *Node {
	var subs []*Node
	for _, branch := range branches {
		if branch.Op == Alternate {
			subs = append(subs, branch.Subs...)
		} else {
			subs = append(subs, branch)
		}
	}
	if len(subs) == 1 {
		return subs[0]
	}
	return &Node{Op: Alternate, Subs: subs}
}

// NewRepeat returns a node that matches body least to most times. An optional body of more than one
// character, such as (?:ab)?, becomes an alternation with the empty text, which needs simpler code
// than a loop.
func NewRepeat(body *Node, least, most int, lazy bool) *Node {
	_, single := body.Char()
	switch {
	case most == 0 || body.Op == Empty:
		return &Node{Op: Empty}
	case least == 1 && most == 1:
		return body
	case most == 1 && !single && lazy:
		return NewAlternate(&Node{Op: Empty}, body)
	case most == 1 && !single:
		return NewAlternate(body, &Node{Op: Empty})
	}
	return &Node{Op: Repeat, Subs: []*Node{body}, Min: least, Max: most, Lazy: lazy && least != most}
}

// Items returns the nodes that n matches one after another: the children of a Concat, nothing for
// Empty, and otherwise n itself.
func (n *Node) Items() []*Node {
	switch n.Op {
	case Empty:
		return nil
	case Concat:
		return n.Subs
	}
	return []*Node{n}
}

// Char reports whether n matches exactly one character and, if so, returns the set of those it
// accepts.
func (n *Node) Char() (Set, bool) {
	if n.Op == Literal {
		if r, width := utf8.DecodeRuneInString(n.Text); width == len(n.Text) {
			return SetOf(r), true
		}
	}
	return n.Set, n.Op == Class
}

// SetLoop reports whether n is a loop over a single character, such as \d+, and if so returns the
// set of that character.
func (n *Node) SetLoop() (Set, bool) {
	if n.Op != Repeat {
		return nil, false
	}
	return n.Subs[0].Char()
}

// Rewrite returns a new tree, built from the leaves up by passing a copy of each node through
// change. The marks Possessive, Final and Starts are not carried over.
func Rewrite(n *Node, change func(*Node) *Node) *Node {
	subs := make([]*Node, len(n.Subs))
	for i, sub := range n.Subs {
		subs[i] = Rewrite(sub, change)
	}
	return change(n.withSubs(subs))
}

// RewriteForward is like [Rewrite], but does not pass the nodes inside a lookbehind through change.
// They are read from right to left, so a rewrite that keeps the preferred match elsewhere may
// change it there.
func RewriteForward(n *Node, change func(*Node) *Node) *Node {
	if n.Op == Look && n.Behind {
		return change(Clone(n))
	}
	subs := make([]*Node, len(n.Subs))
	for i, sub := range n.Subs {
		subs[i] = RewriteForward(sub, change)
	}
	return change(n.withSubs(subs))
}

// withSubs returns a copy of n, without its marks, whose children are subs.
func (n *Node) withSubs(subs []*Node) *Node {
	switch n.Op {
	case Concat:
		return NewConcat(subs...)
	case Alternate:
		return NewAlternate(subs...)
	case Repeat:
		return NewRepeat(subs[0], n.Min, n.Max, n.Lazy)
	}
	copied := *n
	copied.Subs = subs
	return &copied
}

// Clone returns a copy of the tree.
func Clone(n *Node) *Node { return Rewrite(n, func(n *Node) *Node { return n }) }

// Any reports whether test holds for some node of the tree.
func (n *Node) Any(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Subs, func(sub *Node) bool { return sub.Any(test) })
}

// Walk visits each node of the tree, parents first.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, sub := range n.Subs {
		sub.Walk(visit)
	}
}

// Size counts the nodes of the tree.
func (n *Node) Size() (size int) {
	n.Walk(func(*Node) { size++ })
	return size
}

// Groups returns the numbers of the groups in the tree, ascending.
func (n *Node) Groups() (groups []int) {
	n.Walk(func(n *Node) {
		if n.Op == Capture {
			groups = append(groups, n.Group)
		}
	})
	slices.Sort(groups)
	return slices.Compact(groups)
}
