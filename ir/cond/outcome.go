package cond

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// An Outcome says what trying a rule does, by the facts as they are when its turn
// comes. For inputs in none of its boxes the rule does nothing that can be noticed.
// Boxes may be wrong about inputs for which an earlier rule ends the evaluation.
type Outcome struct {
	// Holds covers the inputs for which the condition is true. It is true for all
	// inputs that are in a box that is not loose and are not in Effects.
	Holds []Box
	// Effects covers the inputs for which the condition fails, calls Go, computes a
	// let that has to be computed in its turn, or gets to a gate that is closed.
	Effects []Box
	// Changes says that facts may have other values after the rule was tried.
	Changes bool
}

// Outcomes describes each rule, with only the tests that usable accepts. It also returns the gates
// that must be open from the start, because the first rule is sure to get to them.
func (d *Description) Outcomes(usable func(*Fact, valueset.Set) bool) (outcomes []Outcome, open []*Fact) {
	newWalker := func() *walker {
		return &walker{Description: d, usable: usable, lasting: map[*Fact]valueset.Set{}, fleeting: map[*Fact]valueset.Set{}}
	}
	trial, w := newWalker(), newWalker()
	trial.rule(0)
	for _, g := range trial.passed {
		if g.fact.Role == Opened && !trial.callsGo {
			open = append(open, g.fact)
			w.learn(g.fact, valueset.True)
		}
	}
	for i := range d.when {
		outcomes = append(outcomes, w.rule(i))
	}
	return outcomes, open
}

// A walker goes through the rules in order and learns what must be so for the next
// to be reached. That is why only the first rule to read o.Customer has to look
// out for nil, and why a ladder of thresholds becomes bands that do not overlap.
type walker struct {
	*Description
	usable            usableTests
	lasting, fleeting map[*Fact]valueset.Set // what is known of facts; a Go call voids the second

	// Of the current rule:
	effects  []Box
	passed   []guard // hold once it has been tried
	callsGo  bool
	computes bool
}

// maxKnownSpans keeps what is known of a fact quick to update.
const maxKnownSpans = 8

func (w *walker) store(fact *Fact) map[*Fact]valueset.Set {
	if fact.Role == Opened || fact.Role != Computed && fact.term.mutable {
		return w.fleeting
	}
	return w.lasting
}

func (w *walker) known(fact *Fact) valueset.Set {
	if set, ok := w.store(fact)[fact]; ok {
		return set
	}
	return fact.Domain
}

func (w *walker) learn(fact *Fact, set valueset.Set) {
	set = w.known(fact).Intersect(set)
	if len(set) <= maxKnownSpans {
		w.store(fact)[fact] = set
	}
}

func (g guard) sets() (kept, broken valueset.Set) {
	if g.want {
		return valueset.True, valueset.False
	}
	return valueset.False, valueset.True
}

func (w *walker) isKept(g guard) bool {
	kept, broken := g.sets()
	if g.fact.Role == Opened && !w.usable(g.fact, broken) {
		return true // nothing is read behind it
	}
	return kept.Covers(w.known(g.fact)) || slices.Contains(w.passed, guard{fact: g.fact, want: g.want, reached: true}) ||
		g.fact.sufficient != nil && !slices.ContainsFunc(g.fact.sufficient, func(part guard) bool { return !w.isKept(part) })
}

func (w *walker) rule(i int) Outcome {
	f := w.when[i]
	w.effects, w.passed, w.callsGo, w.computes = nil, w.passed[:0], false, false
	w.visit(f, []Box{{}}, true)
	if len(w.effects) > maxBoxes {
		w.effects = []Box{cover(w.effects)}
	}
	outcome := Outcome{Holds: w.narrow(f.where(true, w.usable)), Effects: w.narrow(w.effects)}

	w.callsGo = w.callsGo || w.then[i].callsGo
	for _, g := range w.then[i].guards {
		w.callsGo = w.callsGo || !w.isKept(g) && w.changes(g)
	}
	for _, g := range w.passed {
		kept, _ := g.sets()
		w.learn(g.fact, kept)
	}
	if fact := f.onlyFact(); fact != nil && w.set.Mode == ir.ModeFirst && !w.callsGo {
		if boxes := f.where(false, w.usable); len(boxes) == 1 {
			w.learn(fact, boxes[0].Set(fact))
		}
	}
	if w.callsGo && len(w.fleeting) > 0 {
		w.fleeting = map[*Fact]valueset.Set{}
	}
	outcome.Changes = w.callsGo || w.computes
	return outcome
}

// onlyFact returns the fact that every test of f is on, if there is one.
func (f *formula) onlyFact() *Fact {
	if f.parts == nil {
		if f.values == nil {
			return nil
		}
		return f.values.fact
	}
	fact := f.parts[0].onlyFact()
	for _, part := range f.parts[1:] {
		if fact == nil || part.onlyFact() != fact {
			return nil
		}
	}
	return fact
}

// isQuiet reports whether evaluating f cannot be noticed.
func (w *walker) isQuiet(f *formula) bool {
	return !f.callsGo &&
		!slices.ContainsFunc(f.guards, func(g guard) bool { return !w.isKept(g) }) &&
		!slices.ContainsFunc(f.parts, func(part *formula) bool { return !w.isQuiet(part) })
}

// visit adds to w.effects the inputs for which evaluating f can be noticed. reach covers
// those for which f is evaluated at all; always says that it is for all.
func (w *walker) visit(f *formula, reach []Box, always bool) {
	if f.parts == nil {
		w.visitTest(f, reach, always)
		return
	}
	// Only the first terms narrow the reach, which bounds the work on a long chain.
	const maxNarrowing = 16
	narrowed := 0
	for i, part := range f.parts {
		if !w.isQuiet(part) {
			for ; narrowed < min(i, maxNarrowing); narrowed++ {
				reach = intersect(reach, f.parts[narrowed].where(!f.any, w.usable))
			}
			w.visit(part, reach, always)
		}
		// A part that tests nothing evaluates the arguments for the next.
		always = always && part.parts == nil && part.values == nil && part.negated == f.any
	}
}

func (w *walker) visitTest(f *formula, reach []Box, always bool) {
	unforeseen := f.callsGo
	w.callsGo = w.callsGo || f.callsGo
	for _, g := range f.guards {
		if w.isKept(g) {
			continue
		}
		w.computes = w.computes || g.fact.Role == Computed || g.fact.Role == Opened && !g.stays
		w.callsGo = w.callsGo || w.changes(g)
		unforeseen = unforeseen || !w.foresee(g, reach)
		if always && g.reached {
			w.passed = append(append(w.passed, g), g.fact.implies...)
		}
	}
	if unforeseen {
		w.effects = append(w.effects, reach...)
	}
}

// foresee adds to w.effects the inputs within reach that may break g, if the facts can tell them.
func (w *walker) foresee(g guard, reach []Box) bool {
	if _, broken := g.sets(); w.usable(g.fact, broken) {
		w.effects = append(w.effects, intersect(reach, single(g.fact, broken))...)
		return true
	}
	return g.fact.sufficient != nil && !slices.ContainsFunc(g.fact.sufficient, func(part guard) bool { return !w.isKept(part) && !w.foresee(part, reach) })
}

// narrow drops the boxes and tests that what is known settles.
func (w *walker) narrow(boxes []Box) []Box {
	kept := boxes[:0:0]
next:
	for _, box := range boxes {
		tests := make([]Test, 0, len(box.Tests))
		for _, test := range box.Tests {
			if known, ok := w.store(test.Fact)[test.Fact]; ok && !known.Covers(test.Set) {
				if set := test.Set.Intersect(known); len(set) == 0 {
					continue next
				} else if len(set) <= len(test.Set) && len(set) <= maxKnownSpans {
					test.Set = set
				}
			}
			if !test.Set.Covers(w.known(test.Fact)) {
				tests = append(tests, test)
			}
		}
		kept = append(kept, Box{tests, box.Loose})
	}
	return kept
}
