package deadrule

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/pattern/required"
	"github.com/rulegen/rulegen/ir/valueset"
)

// Limits on the work for one test: the alternative literals that are considered, the bytes of a
// literal that are searched, and the implied facts that are added.
const (
	maxAlternatives = 8
	maxTextLength   = 128
	maxImplied      = 32
)

// substrings derives one search from another: a text that contains "Chrome Mobile" also contains
// "Chrome". It maps each text fact to the `contains` tests that rules make on that text.
type substrings map[*cond.Fact]*searches

type searches struct {
	byLiteral map[string][]*cond.Fact
	lengths   []int // of the literals, ascending
}

func newSubstrings(facts []*cond.Fact) substrings {
	all := substrings{}
	for _, fact := range facts {
		if !fact.Equivalent || fact.Subject.Kind != valueset.Text {
			continue
		}
		if all[fact.Subject] == nil {
			all[fact.Subject] = &searches{byLiteral: map[string][]*cond.Fact{}}
		}
		s := all[fact.Subject]
		for _, literal := range fact.Needs[0] {
			if len(s.byLiteral[literal.Text]) < maxImplied {
				s.byLiteral[literal.Text] = append(s.byLiteral[literal.Text], fact)
			}
		}
	}
	for _, s := range all {
		lengths := map[int]bool{}
		for literal := range s.byLiteral {
			lengths[len(literal)] = true
		}
		s.lengths = slices.Sorted(maps.Keys(lengths))
	}
	return all
}

// complete returns box, a conjunction of tests, with the `contains` tests added that it implies: a
// box that requires "Chrome Mobile" in a text also gets the test for "Chrome", if some rule makes
// that test. It returns false if the box requires an implied test to fail, so that no input passes
// it.
func (all substrings) complete(box cond.Box) (cond.Box, bool) {
	var implied []*cond.Fact
	for _, test := range box.Tests {
		if s := all[test.Fact]; s != nil && len(test.Set) <= maxAlternatives {
			var prefixes []required.Literal
			for _, span := range test.Set {
				prefixes = append(prefixes, required.Literal{Text: test.Fact.Prefix(span)})
			}
			implied = append(implied, s.within(prefixes)...)
		}
		for _, need := range test.Fact.Needs {
			if s := all[test.Fact.Subject]; s != nil && test.Set[0].Lo == 1 && len(need) <= maxAlternatives {
				implied = append(implied, s.within(need)...)
			}
		}
	}
	slices.SortFunc(implied, func(a, b *cond.Fact) int { return a.ID - b.ID })
	var more cond.Box
	for _, fact := range slices.Compact(implied) {
		more.Tests = append(more.Tests, cond.Test{Fact: fact, Set: valueset.Set{{Lo: 1, Hi: 1}}})
	}
	return box.Intersect(more)
}

// within returns `contains` tests of s that are sure to hold for a text that contains any one of
// alternatives: those whose literal is part of every alternative. It returns nil if an alternative
// ignores case, and may miss some tests to limit its work.
func (s *searches) within(alternatives []required.Literal) []*cond.Fact {
	if slices.ContainsFunc(alternatives, func(l required.Literal) bool { return l.Fold }) {
		return nil
	}
	var found []*cond.Fact
	text := alternatives[0].Text
	text = text[:min(len(text), maxTextLength)]
	for _, length := range s.lengths {
		if length > len(text) {
			break
		}
		for end := length; end <= len(text) && len(found) < maxImplied; end++ {
			part := text[end-length : end]
			if facts := s.byLiteral[part]; facts != nil && !slices.ContainsFunc(alternatives[1:], func(l required.Literal) bool { return !strings.Contains(l.Text, part) }) {
				found = append(found, facts...)
			}
		}
	}
	return found
}
