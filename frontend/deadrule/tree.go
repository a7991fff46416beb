package deadrule

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

const (
	// leafSize is how many boxes a node lists before it passes them to children.
	leafSize = 32
	// maxCopies limits the nodes that hold one box. A single list of values may exceed the limit,
	// but the copies for several lists are not multiplied beyond it.
	maxCopies = 16
	// maxLongList is the most spans of one test that each get a child node. A longer list is stored
	// under one span from its least to its greatest value.
	maxLongList = 64
	// maxSteps limits the work of one search, after which the search returns what it has found so
	// far.
	maxSteps = 2048
)

// An entry is a box of inputs for which the given rule is sure to end the evaluation.
type entry struct {
	cond.Box
	rule int
}

// A tree is a trie of boxes. It finds a stored box that contains a given box, without looking at
// most of them.
//
// An entry's path from the root has one step for each of its tests, in the order of their facts.
// The step is the smallest aligned block of ordinals, of a size that is a power of two, that
// contains a span of the test: 5..6 is stored under the block 4..7. A query for the value 5 then
// needs to follow only the blocks 5..5, 4..5, 4..7, 0..7 and so on.
type tree struct {
	entries []placed
	split   bool // the node has children, and entries holds only the boxes whose paths end here
	byFact  map[*cond.Fact]*branch
}

type placed struct {
	*entry
	copies int // an upper bound on the number of nodes that hold the entry
}

// A branch holds the children whose next test is on one fact.
type branch struct {
	levels   [2]uint64 // bit k is set if some child's block has 2^k ordinals
	children map[block]*child
}

// A block is the 2^level consecutive ordinals x for which x>>level == high.
type block struct {
	level int
	high  uint64
}

type child struct {
	hull valueset.Span // the smallest span that contains all spans stored under this child
	tree
}

func (t *tree) add(e *entry) { t.place(placed{e, 1}, 0) }

func (t *tree) place(p placed, depth int) {
	if !t.split || depth == len(p.Tests) {
		t.entries = append(t.entries, p)
		if !t.split && len(t.entries) > leafSize {
			entries := t.entries
			t.entries, t.split, t.byFact = nil, true, map[*cond.Fact]*branch{}
			for _, p := range entries {
				t.place(p, depth)
			}
		}
		return
	}
	test := p.Tests[depth]
	b := t.byFact[test.Fact]
	if b == nil {
		b = &branch{children: map[block]*child{}}
		t.byFact[test.Fact] = b
	}
	spans := test.Set
	if len(spans) > maxLongList || len(spans) > 1 && p.copies > 1 && p.copies*len(spans) > maxCopies {
		spans = valueset.Set{spans.Hull()}
	}
	p.copies *= len(spans)
	for _, span := range spans {
		level := bits.Len64(span.Lo ^ span.Hi)
		b.levels[level/64] |= 1 << (level % 64)
		at := block{level, span.Lo >> level}
		c := b.children[at]
		if c == nil {
			c = &child{hull: span}
			b.children[at] = c
		}
		c.hull = valueset.Span{Lo: min(c.hull.Lo, span.Lo), Hi: max(c.hull.Hi, span.Hi)}
		c.place(p, depth+1)
	}
}

// covering looks for a stored entry that holds for every input that passes the tests of box, and
// returns the index of that entry's rule. Of several, it returns the earliest that the search
// finds. ok is false if it finds none.
func (t *tree) covering(box cond.Box) (rule int, ok bool) {
	s := search{box: box, steps: maxSteps}
	s.visit(t, box.Tests)
	if s.found == nil {
		return 0, false
	}
	return s.found.rule, true
}

type search struct {
	box   cond.Box
	steps int
	found *entry
}

func (s *search) visit(t *tree, tests []cond.Test) {
	for _, p := range t.entries {
		s.steps--
		if s.steps < 0 || s.found != nil && s.found.rule <= p.rule {
			break
		}
		if p.Covers(s.box) {
			s.found = p.entry
			break
		}
	}
	for i, test := range tests {
		b := t.byFact[test.Fact]
		if b == nil {
			continue
		}
		span := test.Set[0]
		for level := bits.Len64(span.Lo ^ span.Hi); level <= 64 && s.steps > 0; level++ {
			if b.levels[level/64]>>(level%64)&1 == 0 {
				continue
			}
			s.steps--
			if c := b.children[block{level, span.Lo >> level}]; c != nil && c.hull.Lo <= span.Lo && span.Hi <= c.hull.Hi {
				s.visit(&c.tree, tests[i+1:])
			}
		}
	}
}
