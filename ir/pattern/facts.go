package pattern

import "slices"

// Length returns the least and the greatest number of bytes in a match. The
// greatest may be Unbounded.
func (n *Node) Length() (least, most int) {
	switch n.Op {
	case Literal:
		return len(n.Text), len(n.Text)
	case Class:
		return n.Set.Widths()
	case Capture, Atomic:
		return n.Subs[0].Length()
	case Concat:
		for _, sub := range n.Subs {
			lo, hi := sub.Length()
			least, most = least+lo, AddBounds(most, hi)
		}
	case Alternate:
		least, most = n.Subs[0].Length()
		for _, sub := range n.Subs[1:] {
			lo, hi := sub.Length()
			least = min(least, lo)
			if hi == Unbounded || (most != Unbounded && hi > most) {
				most = hi
			}
		}
	case Repeat:
		lo, hi := n.Subs[0].Length()
		if hi == Unbounded || (n.Max == Unbounded && hi > 0) {
			return lo * n.Min, Unbounded
		}
		return lo * n.Min, hi * n.Max
	}
	return least, most
}

// AddBounds adds two upper bounds, either of which may be Unbounded.
func AddBounds(a, b int) int {
	if a == Unbounded || b == Unbounded {
		return Unbounded
	}
	return a + b
}

// Nullable reports whether n can match the empty text.
func (n *Node) Nullable() bool {
	switch n.Op {
	case Literal, Class:
		return false
	case Concat:
		return !slices.ContainsFunc(n.Subs, func(sub *Node) bool { return !sub.Nullable() })
	case Alternate, Capture, Atomic:
		return slices.ContainsFunc(n.Subs, (*Node).Nullable)
	case Repeat:
		return n.Min == 0 || n.Subs[0].Nullable()
	}
	return true
}

// HasChoice reports whether backtracking may have to return into n for another way to match. It
// relies on the marks Possessive and Final, and so says true more often before the passes have set
// those.
func (n *Node) HasChoice() bool {
	switch {
	case n.Op == Repeat && n.Possessive, n.Op == Look, n.Op == Atomic:
		return false
	case n.Op == Repeat && n.Min != n.Max:
		return true
	case n.Op == Alternate && (n.Final == nil || slices.Contains(n.Final, false)):
		return true
	}
	return slices.ContainsFunc(n.Subs, (*Node).HasChoice)
}

// HasEmptyLoop reports whether n has an unbounded loop whose body can match the empty text, as
// (a*)* has. The match that such a loop prefers depends on the exact shape of regexp's program. So
// a tree that has one is neither optimized nor turned into code, unless a pass can rewrite the loop.
func (n *Node) HasEmptyLoop() bool {
	return n.Any(func(n *Node) bool { return n.Op == Repeat && n.Max == Unbounded && n.Subs[0].Nullable() })
}

// Alphabet returns the characters that can stand anywhere in a match.
func (n *Node) Alphabet() Set {
	var ranges []Range
	var collect func(n *Node)
	collect = func(n *Node) {
		if n.Op == Look {
			return
		}
		ranges = append(ranges, n.Set...)
		for _, c := range n.Text {
			ranges = append(ranges, Range{c, c})
		}
		for _, sub := range n.Subs {
			collect(sub)
		}
	}
	collect(n)
	return NewSet(ranges...)
}

// BeginsWith reports whether every path through n begins with the assertion a.
func (n *Node) BeginsWith(a Assertion) bool { return n.hasAtEdge(a, func([]*Node) int { return 0 }) }

// EndsWith reports whether every path through n ends with the assertion a.
func (n *Node) EndsWith(a Assertion) bool {
	return n.hasAtEdge(a, func(subs []*Node) int { return len(subs) - 1 })
}

func (n *Node) hasAtEdge(a Assertion, edge func([]*Node) int) bool {
	switch n.Op {
	case Assert:
		return n.Assertion == a
	case Concat, Capture, Atomic:
		return n.Subs[edge(n.Subs)].hasAtEdge(a, edge)
	case Repeat:
		return n.Min > 0 && n.Subs[0].hasAtEdge(a, edge)
	case Alternate:
		return !slices.ContainsFunc(n.Subs, func(sub *Node) bool { return !sub.hasAtEdge(a, edge) })
	}
	return false
}

// Words returns every text that n matches, the most preferred first. It reports false if n has a
// loop, a group or an assertion, or if the texts would take more than budget bytes, counting one
// extra byte for each.
func (n *Node) Words(budget int) (words []string, ok bool) {
	switch n.Op {
	case Empty, Literal:
		words = []string{n.Text}
	case Class:
		words, ok = n.Set.Texts(budget)
		if !ok {
			return nil, false
		}
	case Alternate:
		for _, sub := range n.Subs {
			more, ok := sub.Words(budget)
			if !ok {
				return nil, false
			}
			words, budget = append(words, more...), budget-listSize(more)
		}
		return words, true
	case Concat:
		words = []string{""}
		for _, sub := range n.Subs {
			tails, ok := sub.Words(budget)
			if !ok {
				return nil, false
			}
			var joined []string
			size := 0
			for _, word := range words {
				for _, tail := range tails {
					size += len(word) + len(tail) + 1
					if size > budget {
						return nil, false
					}
					joined = append(joined, word+tail)
				}
			}
			words = joined
		}
	default:
		return nil, false
	}
	if listSize(words) > budget {
		return nil, false
	}
	return words, true
}

func listSize(words []string) (size int) {
	for _, word := range words {
		size += len(word) + 1
	}
	return size
}
