package cond

import (
	"slices"

	"github.com/rulegen/rulegen/ir/valueset"
)

// maxBoxes bounds how far `and` multiplies out alternatives. Past it, some are
// replaced by one loose box that covers them.
const maxBoxes = 32

// Set returns what b allows fact.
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
	both := Box{Loose: b.Loose || other.Loose}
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

// single returns the boxes in which fact is in set.
func single(fact *Fact, set valueset.Set) []Box {
	switch {
	case len(set) == 0:
		return nil
	case set.Covers(fact.Domain):
		return []Box{{}}
	}
	return []Box{{Tests: []Test{{fact, set}}}}
}

// intersect returns the inputs that are in a box of each list.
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
	// Each alternative gets a copy of the other side's tests.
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

// cover returns one loose box around several.
func cover(boxes []Box) Box {
	outer := Box{Loose: true}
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
		case box.Loose || len(box.Tests) > 1:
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

// A usableTests says which tests boxes may make. The others are left out, and make a box loose.
type usableTests func(fact *Fact, set valueset.Set) bool

// where returns the inputs for which f has the value want.
func (f *formula) where(want bool, usable usableTests) []Box {
	want = want != f.negated
	switch {
	case f.parts != nil && f.any == want:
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
			return []Box{{Loose: true}}
		}
		return single(f.values.fact, set)
	case want:
		return []Box{{}}
	}
	return nil
}

// whereAll works by halves, so that a long chain is not copied once for each term.
func whereAll(parts []*formula, want bool, usable usableTests) []Box {
	if len(parts) == 1 {
		return parts[0].where(want, usable)
	}
	half := len(parts) / 2
	return intersect(whereAll(parts[:half], want, usable), whereAll(parts[half:], want, usable))
}

// Holds returns boxes that cover all inputs for which a rule's condition is true.
// For inputs in a box that is not loose, the condition is true or fails.
func (d *Description) Holds(rule int) []Box {
	return d.when[rule].where(true, func(*Fact, valueset.Set) bool { return true })
}
