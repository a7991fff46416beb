package cond

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/valueset"
)

// An Outcome says for which inputs a rule must be tried, judged by the values of the facts when the
// rule's turn comes. For an input that is in none of the boxes, the condition is false and has no
// side effect, so the rule can be skipped. The boxes say nothing reliable about inputs for which an
// earlier rule ends the evaluation.
type Outcome struct {
	// Holds covers all inputs for which the condition is true. Conversely, the condition is true
	// for an input that is in an exact box of Holds and in no box of Effects.
	Holds []Box
	// Effects covers all inputs for which evaluating the condition has a side effect: it fails,
	// calls Go, computes a let that is not inlined, or reaches a closed gate.
	Effects []Box
	// Changes says that facts may have other values after the rule was tried.
	Changes bool
}

// Outcomes returns the outcome of each rule, using only the tests that usable accepts. It also
// returns the gates that can be open from the start, because the first rule is sure to reach them.
func (d *Description) Outcomes(usable func(*Fact, valueset.Set) bool) (outcomes []Outcome, open []*Fact) {
	newWalker := func() *walker {
		return &walker{Description: d, usable: usable, knownFixed: map[*Fact]valueset.Set{}, knownMutable: map[*Fact]valueset.Set{}}
	}
	trial, w := newWalker(), newWalker()
	trial.rule(0)
	for _, g := range trial.passed {
		if g.fact.Role == GateOpen && !trial.callsGo {
			open = append(open, g.fact)
			w.learn(g.fact, valueset.True)
		}
	}
	for i := range d.when {
		outcomes = append(outcomes, w.rule(i))
	}
	return outcomes, open
}

// A walker computes the [Outcome] of each rule in order: the inputs for which the rule's condition
// can be true, and those for which evaluating it has a side effect. On the way it accumulates what
// must be true of the facts for evaluation to reach the next rule. For example, after a rule that
// dereferences o.Customer, the pointer is known not to be nil. After `when n < 10` in a `first`
// set, a following `when n < 20` becomes 10 <= n < 20.
type walker struct {
	*Description
	usable usableTests
	// The values that each fact can still have. A Go call may change the facts in knownMutable, so
	// that map is then emptied.
	knownFixed, knownMutable map[*Fact]valueset.Set

	// The remaining fields describe the current rule.
	effects  []Box
	passed   []guard // guards that are sure to be kept after the rule was tried
	callsGo  bool
	computes bool
}

// maxKnownSpans is the most spans in the set that a walker remembers for one fact. A larger set is
// not remembered, which keeps each update cheap.
const maxKnownSpans = 8

func (w *walker) store(fact *Fact) map[*Fact]valueset.Set {
	if fact.Role == GateOpen || fact.Role != Computed && fact.term.mutable {
		return w.knownMutable
	}
	return w.knownFixed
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
	if g.fact.Role == GateOpen && !w.usable(g.fact, broken) {
		return true // The index reads no fact behind this gate, so its state does not matter.
	}
	return kept.Covers(w.known(g.fact)) || slices.Contains(w.passed, guard{fact: g.fact, want: g.want, established: true}) ||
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
	if w.callsGo && len(w.knownMutable) > 0 {
		w.knownMutable = map[*Fact]valueset.Set{}
	}
	outcome.Changes = w.callsGo || w.computes
	return outcome
}

// onlyFact returns the fact that all tests in f examine, or nil if they examine several.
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

// hasNoEffect reports whether evaluating f is sure to have no side effect, given what w knows.
func (w *walker) hasNoEffect(f *formula) bool {
	return !f.callsGo &&
		!slices.ContainsFunc(f.guards, func(g guard) bool { return !w.isKept(g) }) &&
		!slices.ContainsFunc(f.parts, func(part *formula) bool { return !w.hasNoEffect(part) })
}

// visit adds to w.effects the inputs for which evaluating f has a side effect. The boxes in reach
// cover the inputs for which f is evaluated at all, and always says that f is evaluated for every
// input.
func (w *walker) visit(f *formula, reach []Box, always bool) {
	if f.parts == nil {
		w.visitTest(f, reach, always)
		return
	}
	// A part is evaluated only if the parts before it did not decide the result. Only the first few
	// parts are used to narrow reach in this way, which bounds the work on a long chain.
	const maxNarrowing = 16
	narrowed := 0
	for i, part := range f.parts {
		if !w.hasNoEffect(part) {
			for ; narrowed < min(i, maxNarrowing); narrowed++ {
				reach = intersect(reach, f.parts[narrowed].where(!f.isOr, w.usable))
			}
			w.visit(part, reach, always)
		}
		// A part with no test only evaluates the arguments of an inlined call, and never skips the
		// next part.
		always = always && part.parts == nil && part.values == nil && part.negated == f.isOr
	}
}

func (w *walker) visitTest(f *formula, reach []Box, always bool) {
	unforeseen := f.callsGo
	w.callsGo = w.callsGo || f.callsGo
	for _, g := range f.guards {
		if w.isKept(g) {
			continue
		}
		w.computes = w.computes || g.fact.Role == Computed || g.fact.Role == GateOpen && !g.staysBroken
		w.callsGo = w.callsGo || w.changes(g)
		unforeseen = unforeseen || !w.addBreaking(g, reach)
		if always && g.established {
			w.passed = append(append(w.passed, g), g.fact.implies...)
		}
	}
	if unforeseen {
		w.effects = append(w.effects, reach...)
	}
}

// addBreaking adds to w.effects those inputs within the boxes reach for which the safety condition
// g, such as that a pointer is not nil, may be false. It returns false if the tests that w.usable
// accepts cannot identify those inputs.
func (w *walker) addBreaking(g guard, reach []Box) bool {
	if _, broken := g.sets(); w.usable(g.fact, broken) {
		w.effects = append(w.effects, intersect(reach, single(g.fact, broken))...)
		return true
	}
	return g.fact.sufficient != nil && !slices.ContainsFunc(g.fact.sufficient, func(part guard) bool { return !w.isKept(part) && !w.addBreaking(part, reach) })
}

// narrow simplifies boxes by what is known of the facts at this rule. It drops the boxes that are
// known to be empty, and the tests that are known to pass.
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
		kept = append(kept, Box{tests, box.Inexact})
	}
	return kept
}
