package coverage

import (
	"maps"
	"slices"

	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

// A piece is a region of the inputs in which the rule with the index rule holds. The region is a
// box: one set of allowed values for each tested expression. A condition with `or` may need
// several.
type piece struct {
	cond.Box
	rule int
}

// A space is the state of a search through all inputs. The searches for gaps and for overlaps both
// cut the inputs in two recursively, as a k-d tree does. Each part keeps only the pieces that
// intersect it, so rules that are far apart are never compared.
type space struct {
	cond.Search
	// the values that each fact has in the current part; an absent fact can have any
	part map[*cond.Fact]valueset.Set
}

// The budget of one search is baseSteps plus stepsForPiece for each piece. It counts steps rather
// than time, so that the result is the same on every machine.
const baseSteps, stepsForPiece = 20_000_000, 4_000

func newSpace(description *cond.Description, pieces int) *space {
	return &space{cond.Search{Description: description, Steps: baseSteps + stepsForPiece*pieces}, map[*cond.Fact]valueset.Set{}}
}

func (s *space) values(fact *cond.Fact) valueset.Set {
	if set, ok := s.part[fact]; ok {
		return set
	}
	return fact.Domain
}

// box returns s.part, the region of inputs being searched, as one test for each fact that it
// restricts.
func (s *space) box() (box cond.Box) {
	for _, fact := range slices.SortedFunc(maps.Keys(s.part), func(a, b *cond.Fact) int { return a.ID - b.ID }) {
		box.Tests = append(box.Tests, cond.Test{Fact: fact, Set: s.part[fact]})
	}
	return box
}

// fills reports whether the box p, in which a rule holds, contains every input of s.part, the
// region that the search has narrowed down to. The region then has no gap. It uses one step of the
// budget.
func (s *space) fills(p *piece) bool {
	s.Steps--
	return !slices.ContainsFunc(p.Tests, func(test cond.Test) bool { return !test.Set.Covers(s.values(test.Fact)) })
}

// A cut splits the region of the inputs being searched in two, by dividing the values of one fact
// (a tested expression, such as o.grams) into the two sets sides.
type cut struct {
	fact  *cond.Fact
	sides [2]valueset.Set
}

// divide splits s.part, the region of the inputs being searched, in two. It narrows s.part to each
// side in turn, calls visit with those of pieces that intersect that side, and then restores
// s.part. It returns false as soon as visit does, or the steps run out. No piece may contain the
// whole region.
func (s *space) divide(pieces []*piece, visit func([]*piece) bool) bool {
	c := s.bestCut(pieces)
	whole, confined := s.part[c.fact]
	defer func() {
		s.part[c.fact] = whole
		if !confined {
			delete(s.part, c.fact)
		}
	}()
	for _, side := range c.sides {
		inside := gather(pieces, func(p *piece) bool { return s.meets(p.Set(c.fact), side) })
		s.part[c.fact] = side
		if s.Steps < 0 || !visit(inside) {
			return false
		}
	}
	return true
}

// gather moves the wanted pieces to the front of the slice and returns that prefix. It works in
// place, because a copy at every cut could exhaust the memory.
func gather(pieces []*piece, wanted func(*piece) bool) []*piece {
	n := 0
	for i, p := range pieces {
		if wanted(p) {
			pieces[i], pieces[n] = pieces[n], p
			n++
		}
	}
	return pieces[:n]
}

func (s *space) meets(set, side valueset.Set) bool {
	s.Steps -= 1 + min(len(set), len(side))/4
	return set.Meets(side)
}

// To stay cheap, bestCut takes candidate cuts from the tests of at most maxProposers pieces, and
// scores each cut on a sample of at most maxJudges pieces.
const (
	maxProposers = 4
	maxProposals = 8 // tests of one piece
	maxJudges    = 48
)

// bestCut chooses how to split the region of the inputs being searched in two. It tries boundaries
// of the tests of a few of pieces, and returns the one that best separates them: few pieces on the
// fuller side, and few on both.
func (s *space) bestCut(pieces []*piece) (best cut) {
	judges, least := spread(pieces, maxJudges), -1
	consider := func(fact *cond.Fact, set valueset.Set) {
		whole := s.values(fact)
		c := cut{fact, [2]valueset.Set{whole.Intersect(set), whole.Minus(set)}}
		s.Steps -= len(whole) + len(set)
		if len(c.sides[0]) == 0 || len(c.sides[1]) == 0 {
			return
		}
		var counts [2]int
		for _, p := range judges {
			allowed := p.Set(fact)
			for i, side := range c.sides {
				if s.meets(allowed, side) {
					counts[i]++
				}
			}
		}
		// A piece on both sides doubles the work below, which is worse than an uneven cut.
		both := counts[0] + counts[1] - len(judges)
		if cost := max(counts[0], counts[1]) + 4*both; least < 0 || cost < least {
			best, least = c, cost
		}
	}
	for _, p := range spread(pieces, min(maxProposers, 1+len(pieces)/8)) {
		proposals := 0
		for _, test := range p.Tests {
			if proposals == maxProposals || test.Set.Covers(s.values(test.Fact)) {
				continue
			}
			proposals++
			inside := test.Set.Intersect(s.values(test.Fact))
			if hull := inside.Hull(); hull.Lo > s.values(test.Fact)[0].Lo {
				consider(test.Fact, valueset.Set{{Lo: 0, Hi: hull.Lo - 1}})
			} else {
				consider(test.Fact, valueset.Set{{Lo: 0, Hi: inside[0].Hi}})
			}
			if len(inside) > 1 {
				consider(test.Fact, inside)
			}
		}
	}
	return best
}

// spread returns at most n pieces, drawn evenly from the whole list. It steps by the golden ratio,
// because a fixed stride could fall in step with the repeating rows of a table.
func spread(pieces []*piece, n int) []*piece {
	if len(pieces) <= n {
		return pieces
	}
	sample := make([]*piece, n)
	for i := range sample {
		fraction := uint32(1<<31 + uint64(i)*0x9E3779B9)
		sample[i] = pieces[uint64(fraction)*uint64(len(pieces))>>32]
	}
	return sample
}
