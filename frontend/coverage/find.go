package coverage

import (
	"maps"
	"slices"

	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
)

const (
	maxOverlaps = 100 // that are reported for one set
	fewPieces   = 12  // are compared in pairs
	maxGaps     = 16  // that are looked at in the hope of one that is not odd
	maxDoubts   = 64  // parts that no rule covers, and in which no input was found
)

// An overlap is two rules, in order, and inputs for which both hold.
type overlap struct {
	rules [2]int
	*cond.Example
}

// findOverlaps returns at most one overlap for each rule with those above it. capped says that it gave up.
func findOverlaps(description *cond.Description, pieces []*piece) (overlaps []overlap, capped bool) {
	s := newSpace(description, len(pieces))
	found, tried := map[int]overlap{}, map[[2]*piece]bool{}
	compare := func(a, b *piece) {
		if a.rule > b.rule {
			a, b = b, a
		}
		s.Steps -= len(a.Tests)
		if a.rule == b.rule || found[b.rule].Example != nil || len(found) == maxOverlaps || s.Steps < 0 || apart(a, b) || tried[[2]*piece{a, b}] {
			return
		}
		tried[[2]*piece{a, b}] = true
		both, _ := a.Intersect(b.Box)
		if example := s.BothHold(both, a.rule, b.rule); example != nil {
			found[b.rule] = overlap{[2]int{a.rule, b.rule}, example}
		}
	}
	var visit func(pieces []*piece) bool
	visit = func(pieces []*piece) bool {
		rest := gather(pieces, func(p *piece) bool { return len(pieces) > fewPieces && !s.fills(p) })
		for i := len(rest); i < len(pieces); i++ {
			for _, other := range pieces[:i] {
				compare(pieces[i], other)
			}
			if len(found) == maxOverlaps || s.Steps < 0 {
				return false
			}
		}
		// Rules on unrelated facts all meet, and no cut would part them.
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

// A gap is what the search for one came to. With none of its fields set, the rules cover every case.
type gap struct {
	*cond.Example           // for which no rule holds
	doubt         *cond.Box // is in no rule's box, though no input was found in it
	capped        bool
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
		if result.Example == nil || !example.Odd {
			result.Example = example
		}
		examples++
		return example.Odd && examples < maxGaps
	}
	exact := slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return p.Loose })
	for _, box := range description.Impossible() {
		exact = append(exact, &piece{Box: box})
	}
	result.capped = !visit(exact) && result.Example == nil && result.doubt == nil
	return result
}

// neighbours returns the rules that end nearest below and above an example, in one ordered fact.
func neighbours(pieces []*piece, example *cond.Example) (rules []int) {
	var nearest [2]*piece
	var distances [2]uint64
	for _, p := range pieces {
		var missed []cond.Test
		for _, test := range p.Tests {
			if ordinal, read := example.Ordinals[test.Fact]; !read || !test.Set.Has(ordinal) {
				missed = append(missed, test)
			}
		}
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
