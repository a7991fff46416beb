package pattern

import (
	"cmp"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Range is the characters from Lo to Hi, both included.
type Range struct{ Lo, Hi rune }

// Set is a set of characters, as ascending ranges that neither overlap nor touch. No method changes
// a Set in place.
type Set []Range

// Commonly needed sets. WordChars is \w.
var (
	AnyChar   = Set{{0, unicode.MaxRune}}
	ASCII     = Set{{0, unicode.MaxASCII}}
	NonASCII  = Set{{utf8.RuneSelf, unicode.MaxRune}}
	WordChars = Set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
)

// NewSet returns the set of ranges given in any order.
func NewSet(ranges ...Range) Set {
	sorted := slices.Clone(ranges)
	slices.SortFunc(sorted, func(a, b Range) int { return cmp.Compare(a.Lo, b.Lo) })
	set := sorted[:0]
	for _, r := range sorted {
		if last := len(set) - 1; last >= 0 && r.Lo <= set[last].Hi+1 {
			set[last].Hi = max(set[last].Hi, r.Hi)
		} else {
			set = append(set, r)
		}
	}
	return set
}

// SetOf returns the set of the given characters.
func SetOf(chars ...rune) Set {
	ranges := make([]Range, len(chars))
	for i, c := range chars {
		ranges[i] = Range{c, c}
	}
	return NewSet(ranges...)
}

// Spellings returns the set that holds c and, if fold is set, the other cases of c.
func Spellings(c rune, fold bool) Set {
	chars := []rune{c}
	for other := unicode.SimpleFold(c); fold && other != c; other = unicode.SimpleFold(other) {
		chars = append(chars, other)
	}
	return SetOf(chars...)
}

// Len counts the characters.
func (s Set) Len() (n int) {
	for _, r := range s {
		n += int(r.Hi-r.Lo) + 1
	}
	return n
}

// Chars yields the characters in ascending order.
func (s Set) Chars() iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for _, r := range s {
			for c := r.Lo; c <= r.Hi; c++ {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// Ends returns the first and the last character of each range in turn, which is the runtime's form of a set.
func (s Set) Ends() (ends []rune) {
	for _, r := range s {
		ends = append(ends, r.Lo, r.Hi)
	}
	return ends
}

// Has reports whether c is in the set.
func (s Set) Has(c rune) bool {
	i, _ := slices.BinarySearchFunc(s, c, func(r Range, c rune) int { return cmp.Compare(r.Hi, c) })
	return i < len(s) && s[i].Lo <= c
}

// Union returns the characters in either set.
func (s Set) Union(t Set) Set {
	switch {
	case len(s) == 0:
		return t
	case len(t) == 0:
		return s
	}
	return NewSet(slices.Concat(s, t)...)
}

// Intersect returns the characters in both sets.
func (s Set) Intersect(t Set) (both Set) {
	for len(s) > 0 && len(t) > 0 {
		if lo, hi := max(s[0].Lo, t[0].Lo), min(s[0].Hi, t[0].Hi); lo <= hi {
			both = append(both, Range{lo, hi})
		}
		if s[0].Hi < t[0].Hi {
			s = s[1:]
		} else {
			t = t[1:]
		}
	}
	return both
}

// Not returns the characters outside the set.
func (s Set) Not() (outside Set) {
	next := rune(0)
	for _, r := range s {
		if r.Lo > next {
			outside = append(outside, Range{next, r.Lo - 1})
		}
		next = r.Hi + 1
	}
	if next <= unicode.MaxRune {
		outside = append(outside, Range{next, unicode.MaxRune})
	}
	return outside
}

// Minus returns the characters of s that are not in t.
func (s Set) Minus(t Set) Set { return s.Intersect(t.Not()) }

// Overlaps reports whether the sets share a character.
func (s Set) Overlaps(t Set) bool { return len(s.Intersect(t)) > 0 }

// Within reports whether every character of s is in t.
func (s Set) Within(t Set) bool { return slices.Equal(s.Intersect(t), s) }

// IsASCII reports whether every member is a single byte below 128.
func (s Set) IsASCII() bool { return len(s) == 0 || s[len(s)-1].Hi < utf8.RuneSelf }

// HasAllNonASCII reports whether the set holds everything beyond ASCII, as . and [^,] do.
func (s Set) HasAllNonASCII() bool { return NonASCII.Within(s) }

// Bytewise reports whether the end of a run of members can be found by looking at single bytes,
// without decoding UTF-8. That is so if the set has either none or all of the characters beyond
// ASCII.
func (s Set) Bytewise() bool { return s.IsASCII() || s.HasAllNonASCII() }

// HasInvalid reports whether the set matches a byte that is not valid UTF-8.
func (s Set) HasInvalid() bool { return s.Has(utf8.RuneError) }

// Texts returns each member as text. It fails for a set of over limit members
// and for one that matches invalid bytes.
func (s Set) Texts(limit int) (texts []string, ok bool) {
	if s.Len() > limit || s.HasInvalid() {
		return nil, false
	}
	for c := range s.Chars() {
		if utf8.ValidRune(c) {
			texts = append(texts, string(c))
		}
	}
	return texts, true
}
