package coverage

import (
	"maps"
	"slices"

	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

const (
	maxOverlaps = 100 // overlaps that are reported for one set
	fewPieces   = 12  // up to this many pieces are compared in pairs, without another cut
	maxGaps     = 16  // gaps that are examined in the hope of an example with no negative number or NaN
	maxDoubts   = 64  // uncovered parts with no example, after which the search gives up
)

// An overlap is the numbers of two rules, the earlier first, and inputs for which both hold.
type overlap struct {
	rules [2]int
	*cond.Example
}

// findOverlaps returns, for each rule, at most one earlier rule that holds for the same input, with
// that input. pieces are the regions of the inputs in which the rules of the described set hold.
// capped says that the search ran out of steps, so there may be more. results is nil unless the set
// is an `any` set, in which only rules with different results count.
func findOverlaps(description *cond.Description, pieces []*piece, results *results) (overlaps []overlap, capped bool) {
	s := newSpace(description, len(pieces))
	found, tried := map[int]overlap{}, map[[2]*piece]bool{}
	compare := func(a, b *piece) {
		if a.rule > b.rule {
			a, b = b, a
		}
		s.Steps -= len(a.Tests)
		if a.rule == b.rule || found[b.rule].Example != nil || len(found) == maxOverlaps || s.Steps < 0 || results.same(a, b) || apart(a, b) || tried[[2]*piece{a, b}] {
			return
		}
		tried[[2]*piece{a, b}] = true
		both, _ := a.Intersect(b.Box)
		if example := s.BothHold(both, a.rule, b.rule); example != nil && results.differ(&s.Search, a, b) {
			found[b.rule] = overlap{[2]int{a.rule, b.rule}, example}
		}
	}
	var visit func(pieces []*piece) bool
	visit = func(pieces []*piece) bool {
		if results != nil && !slices.ContainsFunc(pieces, func(p *piece) bool { return !results.same(p, pieces[0]) }) {
			return true
		}
		rest := gather(pieces, func(p *piece) bool { return len(pieces) > fewPieces && !s.fills(p) })
		for i := len(rest); i < len(pieces); i++ {
			for _, other := range pieces[:i] {
				compare(pieces[i], other)
			}
			if len(found) == maxOverlaps || s.Steps < 0 {
				return false
			}
		}
		// Rules that test unrelated facts all overlap, and no cut would separate them. Comparing
		// one pair at each level finds such overlaps before the steps run out.
		if len(rest) > 1 {
			compare(rest[0], rest[1])
		}
		return len(rest) < 2 || len(found) < maxOverlaps && s.divide(rest, visit)
	}
	visit(pieces)
	for _, rule := range slices.Sorted(maps.Keys(found)) {
		overlaps = append(overlaps, found[rule])
	}
	return overlaps, s.Steps < 0
}

func apart(a, b *piece) bool {
	return slices.ContainsFunc(a.Tests, func(test cond.Test) bool { return !test.Set.Meets(b.Set(test.Fact)) })
}

// A gap is the result of the search for a gap. If none of its fields is set, the rules cover every
// input.
type gap struct {
	*cond.Example           // inputs for which no rule holds
	doubt         *cond.Box // a part that no rule's box covers, but in which no concrete input was found
	// the search ran out of steps
	capped bool
}

func findGap(description *cond.Description, pieces []*piece) (result gap) {
	s := newSpace(description, len(pieces))
	examples, doubts := 0, 0
	var visit func(pieces []*piece) bool
	visit = func(pieces []*piece) bool {
		if len(pieces) > 0 {
			return slices.ContainsFunc(pieces, s.fills) || s.divide(pieces, visit)
		}
		box := s.box()
		example := s.NoneHolds(box)
		if example == nil {
			result.doubt = &box
			doubts++
			return doubts < maxDoubts
		}
		if result.Example == nil || !example.Unusual {
			result.Example = example
		}
		examples++
		return example.Unusual && examples < maxGaps
	}
	exact := slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return p.Inexact })
	for _, box := range description.Impossible() {
		exact = append(exact, &piece{Box: box})
	}
	result.capped = !visit(exact) && result.Example == nil && result.doubt == nil
	return result
}

// testsFailedBy returns the tests of p that the input example does not pass.
func (p *piece) testsFailedBy(example *cond.Example) (failed []cond.Test) {
	for _, test := range p.Tests {
		if ordinal, read := example.Ordinals[test.Fact]; !read || !test.Set.Has(ordinal) {
			failed = append(failed, test)
		}
	}
	return failed
}

// neighbours returns the sorted indexes of at most two rules that only just miss the input example.
// Among the pieces (regions in which a rule holds) that fail a single test on a number, date or
// time, it takes the nearest below the example's value and the nearest above it.
func neighbours(pieces []*piece, example *cond.Example) (rules []int) {
	var nearest [2]*piece
	var distances [2]uint64
	for _, p := range pieces {
		missed := p.testsFailedBy(example)
		if len(missed) != 1 || missed[0].Fact.Kind == valueset.Text || missed[0].Fact.Kind == valueset.Bool {
			continue
		}
		ordinal, read := example.Ordinals[missed[0].Fact]
		for _, span := range missed[0].Set {
			side, distance := 0, ordinal-span.Hi
			if span.Lo > ordinal {
				side, distance = 1, span.Lo-ordinal
			}
			if read && (nearest[side] == nil || distance < distances[side]) {
				nearest[side], distances[side] = p, distance
			}
		}
	}
	for _, p := range nearest {
		if p != nil {
			rules = append(rules, p.rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
