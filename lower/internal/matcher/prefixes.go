package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

const (
	// prefixDepth is the most bytes in a prefix. A filter chooses its probes among them.
	prefixDepth = 16
	// maxPrefixes is the number of prefixes above which similar ones are merged.
	maxPrefixes = 32
	// maxItems is the most items of a concatenation that are examined. It matters only where many
	// items can be empty.
	maxItems = 2 * prefixDepth
)

// prefix is one way in which a match can begin: the set of possible bytes at each of its first
// offsets.
type prefix struct {
	sets []pattern.ByteSet
	// closed says that the bytes after sets are unknown, so the prefix cannot be extended.
	closed bool
}

// done reports whether the prefix can grow no further.
func (p prefix) done() bool { return p.closed || len(p.sets) >= prefixDepth }

// with returns p extended by sets, up to prefixDepth bytes.
func (p prefix) with(sets ...pattern.ByteSet) prefix {
	return prefix{sets: slices.Concat(p.sets, sets[:min(len(sets), prefixDepth-len(p.sets))])}
}

// prefixesOf returns prefixes such that every match of items begins with one of them.
func prefixesOf(items []*pattern.Node) []prefix {
	return extendAll([]prefix{{}}, items)
}

// extendAll returns the prefixes extended by each of items in turn.
func extendAll(prefixes []prefix, items []*pattern.Node) []prefix {
	for i, item := range items {
		if !slices.ContainsFunc(prefixes, func(p prefix) bool { return !p.done() }) {
			break
		}
		if i == maxItems {
			return closedAll(prefixes)
		}
		prefixes = extend(prefixes, item)
	}
	return prefixes
}

func closedAll(prefixes []prefix) (closed []prefix) {
	for _, p := range prefixes {
		closed = append(closed, prefix{sets: p.sets, closed: true})
	}
	return closed
}

// extend returns the prefixes extended by each way in which a match of n can begin.
func extend(prefixes []prefix, n *pattern.Node) (longer []prefix) {
	var open []prefix
	for _, p := range prefixes {
		if p.done() {
			longer = append(longer, p)
		} else {
			open = append(open, p)
		}
	}
	switch n.Op {
	case pattern.Literal:
		seq, _ := fixedSeq(pattern.NewLiteral(n.Text[:min(len(n.Text), prefixDepth)]))
		for _, p := range open {
			longer = append(longer, p.with(seq...))
		}
	case pattern.Class:
		encodings := n.Set.Encodings()
		if n.Set.HasInvalid() {
			encodings = [][]pattern.ByteSet{{n.Set.FirstBytes()}}
		}
		for _, p := range open {
			for _, encoding := range encodings {
				next := p.with(encoding...)
				next.closed = n.Set.HasInvalid()
				longer = append(longer, next)
			}
		}
	case pattern.Alternate:
		for _, sub := range n.Subs {
			longer = append(longer, extend(open, sub)...)
		}
	case pattern.Look:
		longer = append(longer, open...)
	case pattern.Repeat:
		longer = append(longer, extendByLoop(open, n)...)
	default:
		longer = append(longer, extendAll(open, n.Subs)...)
	}
	return merged(longer)
}

// extendByLoop returns the prefixes in open extended by each way in which the loop n can begin. It
// follows only the first few iterations, and closes the prefixes for which the loop may go on.
func extendByLoop(open []prefix, n *pattern.Node) (longer []prefix) {
	// Unroll several iterations only of a loop over one character. With nested loops, the prefixes
	// would multiply.
	followed := 1
	if _, single := n.Subs[0].Char(); single {
		followed = min(n.Min+2, prefixDepth)
	}
	for iteration := 0; ; iteration++ {
		if iteration >= n.Min {
			longer = append(longer, open...)
		}
		if iteration == n.Max {
			return longer
		}
		if iteration == followed {
			return append(longer, closedAll(open)...)
		}
		open = extendAll(open, n.Subs)
	}
}

// merged reduces the number of prefixes if there are more than maxPrefixes, by taking the union of
// similar ones. It first merges prefixes with the same length and first byte and, if that is not
// enough, all with the same length.
func merged(prefixes []prefix) []prefix {
	type likeness struct {
		length int
		closed bool
		first  pattern.ByteSet
	}
	for _, byFirst := range []bool{true, false} {
		if len(prefixes) <= maxPrefixes {
			break
		}
		var united []prefix
		places := map[likeness]int{}
		for _, p := range prefixes {
			like := likeness{length: len(p.sets), closed: p.done()}
			if byFirst && len(p.sets) > 0 {
				like.first = p.sets[0]
			}
			at, seen := places[like]
			if !seen {
				places[like], united = len(united), append(united, prefix{slices.Clone(p.sets), p.closed})
				continue
			}
			for i, set := range p.sets {
				united[at].sets[i] = united[at].sets[i].Union(set)
			}
		}
		prefixes = united
	}
	return prefixes
}
