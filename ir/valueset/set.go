// Package valueset represents sets of values, such as "all integers below 5000" or "all texts that
// start with /api/". A [Scale] maps the values of a type, in order, to unsigned numbers called
// ordinals. Any comparison with constants then becomes a [Set] of ranges of ordinals, whatever the
// type.
package valueset

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A Span is the ordinals from Lo to Hi, both included.
type Span struct{ Lo, Hi uint64 }

// A Set is a list of spans in ascending order that neither overlap nor touch. Sets share memory, so
// they must never be modified.
type Set []Span

// The non-empty sets of boolean values.
var (
	False  = Set{{0, 0}}
	True   = Set{{1, 1}}
	Either = Set{{0, 1}}
)

// New returns the union of spans. It sorts spans in place and reuses their memory.
func New(spans []Span) Set {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Lo, b.Lo) })
	set := spans[:0]
	for _, s := range spans {
		if n := len(set); n > 0 && (s.Lo == 0 || s.Lo-1 <= set[n-1].Hi) {
			set[n-1].Hi = max(set[n-1].Hi, s.Hi)
		} else {
			set = append(set, s)
		}
	}
	return set
}

// Hull returns the smallest span that contains all of s. s must not be empty.
func (s Set) Hull() Span { return Span{s[0].Lo, s[len(s)-1].Hi} }

// from drops the spans that end before ordinal.
func (s Set) from(ordinal uint64) Set {
	return s[sort.Search(len(s), func(i int) bool { return s[i].Hi >= ordinal }):]
}

// Covers reports whether all of t is in s.
func (s Set) Covers(t Set) bool {
	if slices.Equal(s, t) {
		return true
	}
	if len(s) == 1 && len(t) > 0 {
		return s[0].Lo <= t[0].Lo && t[len(t)-1].Hi <= s[0].Hi
	}
	for _, span := range t {
		s = s.from(span.Lo)
		if len(s) == 0 || s[0].Lo > span.Lo || s[0].Hi < span.Hi {
			return false
		}
	}
	return true
}

// Intersect returns the ordinals that are in both sets. If one set contains the other, it returns
// the smaller one without copying.
func (s Set) Intersect(t Set) Set {
	if len(s) > len(t) {
		s, t = t, s
	}
	if s.Covers(t) {
		return t
	}
	if t.Covers(s) {
		return s
	}
	var both Set
	for _, a := range s {
		t = t.from(a.Lo)
		for _, b := range t {
			if b.Lo > a.Hi {
				break
			}
			both = append(both, Span{max(a.Lo, b.Lo), min(a.Hi, b.Hi)})
		}
	}
	return both
}

// Minus returns what is in s and not in t.
func (s Set) Minus(t Set) Set {
	gaps := make(Set, 0, len(t)+1)
	next := uint64(0)
	for _, span := range t {
		if span.Lo > next {
			gaps = append(gaps, Span{next, span.Lo - 1})
		}
		next = span.Hi + 1
	}
	if len(t) == 0 || next != 0 {
		gaps = append(gaps, Span{next, math.MaxUint64})
	}
	return s.Intersect(gaps)
}
