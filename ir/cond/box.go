package cond

import (
	"slices"

	"github.com/rulegen/rulegen/ir/valueset"
)

// maxBoxes bounds the boxes that result from distributing `and` over `or`. Beyond it, the boxes of
// one side are replaced by one inexact box that contains them all.
const maxBoxes = 32

// Set returns the values that b allows for fact: its whole domain, if b does not test it.
func (b Box) Set(fact *Fact) valueset.Set {
	if i, ok := slices.BinarySearchFunc(b.Tests, fact.ID, func(t Test, id int) int { return t.Fact.ID - id }); ok {
		return b.Tests[i].Set
	}
	return fact.Domain
}

// Covers reports whether all inputs that pass the tests of inner pass those of b.
func (b Box) Covers(inner Box) bool {
	rest := inner.Tests
	for _, test := range b.Tests {
		for len(rest) > 0 && rest[0].Fact.ID < test.Fact.ID {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].Fact != test.Fact || !test.Set.Covers(rest[0].Set) {
			return false
		}
	}
	return true
}

// Intersect returns the inputs in both boxes, or false if there are none.
func (b Box) Intersect(other Box) (Box, bool) {
	both := Box{Inexact: b.Inexact || other.Inexact}
	x, y := b.Tests, other.Tests
	if len(x) == 0 {
		x, y = y, x
	}
	if len(y) == 0 {
		both.Tests = x
		return both, true
	}
	both.Tests = make([]Test, 0, len(x)+len(y))
	for len(x) > 0 && len(y) > 0 {
		switch {
		case x[0].Fact.ID < y[0].Fact.ID:
			both.Tests, x = append(both.Tests, x[0]), x[1:]
		case x[0].Fact.ID > y[0].Fact.ID:
			both.Tests, y = append(both.Tests, y[0]), y[1:]
		default:
			set := x[0].Set.Intersect(y[0].Set)
			if len(set) == 0 {
				return Box{}, false
			}
			both.Tests, x, y = append(both.Tests, Test{x[0].Fact, set}), x[1:], y[1:]
		}
	}
	both.Tests = append(append(both.Tests, x...), y...)
	return both, true
}

// single returns boxes for the inputs in which fact has a value in set: none if set is empty, one
// box without tests if set has every possible value, and otherwise one box with that test.
func single(fact *Fact, set valueset.Set) []Box {
	switch {
	case len(set) == 0:
		return nil
	case set.Covers(fact.Domain):
		return []Box{{}}
	}
	return []Box{{Tests: []Test{{fact, set}}}}
}

// intersect returns boxes that cover the inputs which are both in some box of xs and in some box of
// ys.
func intersect(xs, ys []Box) []Box {
	if len(xs) > len(ys) {
		xs, ys = ys, xs
	}
	if len(xs) == 0 {
		return nil
	}
	if len(xs) > 1 && len(xs)*len(ys) > maxBoxes {
		xs = []Box{cover(xs)}
	}
	// Each box of the result copies the tests of xs[0], so many boxes times many tests would be
	// quadratic.
	if len(ys) > maxBoxes && len(xs[0].Tests) > maxBoxes {
		ys = []Box{cover(ys)}
	}
	var boxes []Box
	for _, x := range xs {
		for _, y := range ys {
			if both, ok := x.Intersect(y); ok {
				boxes = append(boxes, both)
			}
		}
	}
	return boxes
}

// cover returns one box, marked Inexact, that contains all of boxes, which must not be empty. For
// each fact, it allows the union of the values that they allow.
func cover(boxes []Box) Box {
	outer := Box{Inexact: true}
	for _, test := range boxes[0].Tests {
		var spans []valueset.Span
		for _, box := range boxes {
			if set := box.Set(test.Fact); len(spans) == 0 || !slices.Equal(set, test.Set) {
				spans = append(spans, set...)
			}
		}
		if set := valueset.New(spans); !set.Covers(test.Fact.Domain) {
			outer.Tests = append(outer.Tests, Test{test.Fact, set})
		}
	}
	return outer
}

// simplify joins the exact boxes that test the same single fact, so that
// `x == 1 or x == 2` is one box, as `x in [1, 2]` is.
func simplify(boxes []Box) []Box {
	if len(boxes) < 2 {
		return boxes
	}
	var kept []Box
	var facts []*Fact
	sets := map[*Fact][]valueset.Set{}
	for _, box := range boxes {
		switch {
		case box.Inexact || len(box.Tests) > 1:
			kept = append(kept, box)
		case len(box.Tests) == 0:
			return []Box{{}}
		default:
			test := box.Tests[0]
			if sets[test.Fact] == nil {
				facts = append(facts, test.Fact)
			}
			sets[test.Fact] = append(sets[test.Fact], test.Set)
		}
	}
	for _, fact := range facts {
		set := sets[fact][0]
		if len(sets[fact]) > 1 {
			set = valueset.New(slices.Concat(sets[fact]...))
		}
		if set.Covers(fact.Domain) {
			return []Box{{}}
		}
		kept = append(kept, Box{Tests: []Test{{fact, set}}})
	}
	return kept
}

// A usableTests function reports whether boxes may contain the test that fact is in set. A test
// that it rejects is left out, which makes the box inexact.
type usableTests func(fact *Fact, set valueset.Set) bool

// where returns boxes that cover all inputs for which the condition f evaluates to want. A test
// that usable rejects is left out, and its box is marked Inexact.
func (f *formula) where(want bool, usable usableTests) []Box {
	want = want != f.negated
	switch {
	case f.parts != nil && f.isOr == want:
		var boxes []Box
		for _, part := range f.parts {
			boxes = append(boxes, part.where(want, usable)...)
		}
		return simplify(boxes)
	case f.parts != nil:
		return whereAll(f.parts, want, usable)
	case f.values != nil:
		set := f.values.where(want)
		if len(set) > 0 && !usable(f.values.fact, set) {
			return []Box{{Inexact: true}}
		}
		return single(f.values.fact, set)
	case want:
		return []Box{{}}
	}
	return nil
}

// whereAll returns the inputs for which all parts have the value want. It recurses on halves, so
// that the tests of a long chain are copied O(log n) times rather than once for each part.
func whereAll(parts []*formula, want bool, usable usableTests) []Box {
	if len(parts) == 1 {
		return parts[0].where(want, usable)
	}
	half := len(parts) / 2
	return intersect(whereAll(parts[:half], want, usable), whereAll(parts[half:], want, usable))
}

// Holds returns boxes that cover all inputs for which the condition of the given rule is true. For
// an input in an exact box, the condition is either true or fails with an error.
func (d *Description) Holds(rule int) []Box {
	return d.when[rule].where(true, func(*Fact, valueset.Set) bool { return true })
}
