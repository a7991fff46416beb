package deadrule

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

const (
	// leafSize is how many boxes a node lists before it passes them to children.
	leafSize = 32
	// maxCopies is how many nodes one box may be in, unless one list of values asks for more.
	maxCopies = 16
	// maxLongList is the most spans that get a child each. A longer list is filed by its ends.
	maxLongList = 64
	// maxSteps caps one search. A search that runs out finds nothing.
	maxSteps = 2048
)

// An entry is a box in which a rule is sure to end the evaluation.
type entry struct {
	cond.Box
	rule int
}

// A tree finds an entry that covers a box without looking at most entries.
//
// An entry's path has a step for each of its tests, in the order of their facts. The step
// is the least aligned block of ordinals around a span of the test. So an entry that covers
// a box is on a path whose every step is a block around the box's first span for that fact.
type tree struct {
	entries []placed
	split   bool // entries holds only those that have no test left
	byFact  map[*cond.Fact]*branch
}

type placed struct {
	*entry
	copies int // at most how many nodes hold it
}

// A branch holds the children whose next test is on one fact.
type branch struct {
	levels   [2]uint64 // a bit for each size of block that a child has
	children map[block]*child
}

// A block is the ordinals that have the same bits from the given level up.
type block struct {
	level int
	high  uint64
}

type child struct {
	hull valueset.Span // of the spans that lead here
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

// covering returns the rule of an entry that covers box: the earliest that it finds.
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
