package deadrule

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir/cond"
)

// These cap the work for one test.
const (
	maxAlternatives = 8
	maxTextLength   = 128
	maxImplied      = 32
)

// substrings knows that a text which contains "Chrome Mobile" contains "Chrome".
// It holds, for each text, the keys that are true just when it contains a literal.
type substrings map[*cond.Key]*searches

type searches struct {
	byLiteral map[string][]*cond.Key
	lengths   []int // of the literals, ascending
}

func newSubstrings(keys []*cond.Key) substrings {
	all := substrings{}
	for _, key := range keys {
		if !key.Equivalent || key.Needs[0].Subject.Kind != cond.Text {
			continue
		}
		need := key.Needs[0]
		if all[need.Subject] == nil {
			all[need.Subject] = &searches{byLiteral: map[string][]*cond.Key{}}
		}
		s := all[need.Subject]
		for _, literal := range need.AnyOf {
			if len(s.byLiteral[literal.Text]) < maxImplied {
				s.byLiteral[literal.Text] = append(s.byLiteral[literal.Text], key)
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

// complete adds to box the searches that its tests imply. It returns false if box rules one of them out.
func (all substrings) complete(box cond.Box) (cond.Box, bool) {
	var implied []*cond.Key
	for _, test := range box.Tests {
		if s := all[test.Key]; s != nil && len(test.Set) <= maxAlternatives {
			var prefixes []cond.Literal
			for _, span := range test.Set {
				prefixes = append(prefixes, cond.Literal{Text: test.Key.Prefix(span)})
			}
			implied = append(implied, s.within(prefixes)...)
		}
		for _, need := range test.Key.Needs {
			if s := all[need.Subject]; s != nil && test.Set[0].Lo == 1 && len(need.AnyOf) <= maxAlternatives {
				implied = append(implied, s.within(need.AnyOf)...)
			}
		}
	}
	slices.SortFunc(implied, func(a, b *cond.Key) int { return a.ID - b.ID })
	var more cond.Box
	for _, key := range slices.Compact(implied) {
		more.Tests = append(more.Tests, cond.Test{Key: key, Set: cond.Set{{Lo: 1, Hi: 1}}})
	}
	return box.Intersect(more)
}

// within returns searches that succeed in every text that contains one of the alternatives.
func (s *searches) within(alternatives []cond.Literal) []*cond.Key {
	if slices.ContainsFunc(alternatives, func(l cond.Literal) bool { return l.Fold }) {
		return nil
	}
	var found []*cond.Key
	text := alternatives[0].Text
	text = text[:min(len(text), maxTextLength)]
	for _, length := range s.lengths {
		if length > len(text) {
			break
		}
		for end := length; end <= len(text) && len(found) < maxImplied; end++ {
			part := text[end-length : end]
			if keys := s.byLiteral[part]; keys != nil && !slices.ContainsFunc(alternatives[1:], func(l cond.Literal) bool { return !strings.Contains(l.Text, part) }) {
				found = append(found, keys...)
			}
		}
	}
	return found
}
