// Package indexer decides whether a rule set gets an index, and plans the index. The runtime's
// package ruleindex explains the method, with an example, and defines the terms used here.
package indexer

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/ir/valueset"
)

// The names of the techniques of this package, for [ir.Switches].
const (
	// Index can be switched off, or forced on for sets and facts that are too small for it to pay.
	Index = "rule-index"
	// LiteralScan, which finds all the literals that rules search for in one pass, can be switched off.
	LiteralScan = "literal-scan"
)

// Plan returns the index for set, or nil and the reason for trying each rule in turn.
func Plan(set *ir.RuleSet, effects *ir.Effects, switches ir.Switches) (x *index.Index, reason string) {
	if switches.Off[Index] {
		return nil, "indexing is switched off"
	}
	p := planner{scanned: map[*cond.Fact]bool{}, classed: map[*cond.Fact]bool{}, patterns: map[*cond.Fact]*pattern.Pattern{}, forced: switches.Force[Index]}
	if len(set.Clauses) < p.least(minSearches) {
		return nil, "there are too few for an index to pay"
	}
	p.Conditions = cond.Snapshot(set, effects)
	if !switches.Off[LiteralScan] {
		p.chooseScans(p.Conditions.Facts)
	}
	p.chooseKeys(p.Conditions.Facts)
	outcomes, open := p.Conditions.Outcomes(p.usable)
	p.Open = open

	skipped, tried := p.weigh(outcomes)
	switch {
	case p.forced:
	case skipped < minSkipped && tried == 0:
		return nil, "there are too few for an index to pay"
	case skipped < max(minSkipped, tried):
		return nil, fmt.Sprintf("an index would not pay, as %d of %d make no test of a shared fact before they may fail or call Go", tried, len(outcomes))
	}

	p.Rules = make([]index.Rule, len(outcomes))
	for i, outcome := range outcomes {
		p.Rules[i] = index.Rule{Decided: len(outcome.Effects) == 0 && !ir.NamesGroups(set.Clauses[i].When), Changes: outcome.Changes}
		boxes := append(outcome.Effects, outcome.Holds...)
		if slices.ContainsFunc(outcome.Effects, isEverything) {
			boxes = []cond.Box{{}}
		}
		for _, box := range boxes {
			p.boxes = append(p.boxes, box)
			p.Conjunctions = append(p.Conjunctions, index.Conjunction{Rule: i})
			p.Rules[i].Decided = p.Rules[i].Decided && !box.Inexact
		}
	}
	p.classify()
	p.numberLiterals(switches)
	p.file()
	p.chooseViews()
	result := p.Index
	return &result, ""
}

type planner struct {
	index.Index
	scanned, classed map[*cond.Fact]bool             // the facts that may be scanned, and those that may be keys
	boxes            []cond.Box                      // the box of each conjunction
	patterns         map[*cond.Fact]*pattern.Pattern // for each search of a text, the equivalent regex
	// a test wants an index even where it does not pay
	forced bool
}

// least returns threshold, or 1 if a test forces an index on.
func (p *planner) least(threshold int) int {
	if p.forced {
		return 1
	}
	return threshold
}

// newGates returns the gates of fact that are not yet keys of the index. A gate is a flag that must
// be set before the index may safely read the fact.
func (p *planner) newGates(fact *cond.Fact) []*cond.Fact {
	return slices.DeleteFunc(p.Conditions.Gates(fact), func(gate *cond.Fact) bool { return p.classed[gate] })
}

// admit reports whether the index has room, within index.MaxKeys, for the gates of fact and for
// more other keys. If so, it adds the gates as keys. A gate is a flag that must be set before the
// index may safely read the fact.
func (p *planner) admit(fact *cond.Fact, more int) bool {
	gates := p.newGates(fact)
	if len(p.classed)+len(gates)+more > index.MaxKeys {
		return false
	}
	for _, gate := range gates {
		p.classed[gate] = true
	}
	p.Gates = append(p.Gates, gates...)
	return true
}

func isEverything(box cond.Box) bool { return len(box.Tests) == 0 }

func (p *planner) chooseScans(keys []*cond.Fact) {
	searches := make([]int, len(keys))
	for _, key := range keys {
		if key.Subject != nil && key.Subject.Kind == valueset.Text {
			p.patterns[key] = key.Pattern()
		}
		if p.isSearch(key) {
			searches[key.Subject.ID] += key.Uses
		}
	}
	subjects := slices.DeleteFunc(slices.Clone(keys), func(k *cond.Fact) bool { return searches[k.ID] < p.least(minSearches) || !k.CanReadEarly() })
	slices.SortStableFunc(subjects, func(a, b *cond.Fact) int { return searches[b.ID] - searches[a.ID] })
	for _, subject := range subjects[:min(len(subjects), maxScans)] {
		p.scanned[subject] = p.admit(subject, 0)
	}
}

func (p *planner) chooseKeys(keys []*cond.Fact) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(k *cond.Fact) bool {
		return k.Uses < p.least(minUses) || !k.CanReadEarly() || k.Kind == valueset.Tags || k.Role == cond.GateOpen
	})
	// A scan can already tell that a search succeeds. Such a search is useful as a key only to
	// rules that require it to fail, so it ranks last.
	worth := func(k *cond.Fact) int {
		if p.isScanned(k, k.Domain[0].Hi) {
			return 0
		}
		return k.Uses
	}
	slices.SortStableFunc(keys, func(a, b *cond.Fact) int { return worth(b) - worth(a) })
	for _, key := range keys {
		// A search that a scan covers is not worth the extra keys that its gates would take.
		if (worth(key) > 0 || len(p.newGates(key)) == 0) && p.admit(key, 1) {
			p.classed[key] = true
		}
	}
}

// isScanned reports whether the index's scan for literals can answer a test of the fact key. least
// is the lowest value that the test accepts, where 1 is true. It can if key is a search, such as
// `contains`, in a text or list that is scanned, and the test requires the search to succeed.
func (p *planner) isScanned(key *cond.Fact, least uint64) bool {
	return least == 1 && p.isSearch(key) && p.scanned[key.Subject]
}

func (p *planner) isSearch(key *cond.Fact) bool {
	return key.Subject != nil && (key.Subject.Kind == valueset.Tags || p.patterns[key] != nil)
}

func (p *planner) usable(key *cond.Fact, set valueset.Set) bool {
	return p.classed[key] || p.isScanned(key, set[0].Lo)
}

// weigh takes the outcome of each rule's condition. skipped estimates the work of the rules that an
// index could skip, in units of one rule with a few comparisons. tried counts the other rules,
// which must be tried for every input.
func (p *planner) weigh(outcomes []cond.Outcome) (skipped, tried int) {
	searches := func(box cond.Box) bool {
		return slices.ContainsFunc(box.Tests, func(t cond.Test) bool { return p.isScanned(t.Fact, t.Set[0].Lo) })
	}
	for _, outcome := range outcomes {
		switch {
		case slices.ContainsFunc(outcome.Holds, isEverything) || slices.ContainsFunc(outcome.Effects, isEverything):
			tried++
		case slices.ContainsFunc(outcome.Holds, searches):
			skipped += searchCost
		default:
			skipped++
		}
	}
	return skipped, tried
}
