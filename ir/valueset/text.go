package valueset

import (
	"go/token"
	"slices"
)

// A TextSpan is the range of strings s with lo <= s < end in byte order. If endless is set, there
// is no upper bound.
type TextSpan struct {
	lo, end string
	endless bool
}

// CompareText returns the strings s for which `s op text` is true. op must not be NEQ.
func CompareText(op token.Token, text string) TextSpan {
	next := text + "\x00"
	switch op {
	case token.LSS:
		return TextSpan{end: text}
	case token.LEQ:
		return TextSpan{end: next}
	case token.GTR:
		return TextSpan{lo: next, endless: true}
	case token.GEQ:
		return TextSpan{lo: text, endless: true}
	}
	return TextSpan{lo: text, end: next}
}

// Prefixed returns the strings that start with prefix.
func Prefixed(prefix string) TextSpan {
	end := afterPrefix(prefix)
	return TextSpan{prefix, end, end == ""}
}

// afterPrefix is the least string above all that start with prefix, or "" if there is none.
func afterPrefix(prefix string) string {
	end := []byte(prefix)
	for len(end) > 0 && end[len(end)-1] == 0xFF {
		end = end[:len(end)-1]
	}
	if len(end) > 0 {
		end[len(end)-1]++
	}
	return string(end)
}

// Divide sets the Bounds of a Text scale to the ends of spans, so that each span is a range of
// ordinals.
func (s *Scale) Divide(spans []TextSpan) {
	bounds := []string{""}
	for _, span := range spans {
		bounds = append(bounds, span.lo, span.end)
	}
	slices.Sort(bounds)
	s.Bounds = slices.Compact(bounds)[1:]
	s.Domain = Set{{0, uint64(len(s.Bounds))}}
}

// Texts returns the ordinals, which are the numbers that s gives to strings, of all strings in the
// ranges texts. Each range must have been passed to [Scale.Divide].
func (s *Scale) Texts(texts []TextSpan) Set {
	ordinal := func(bound string) uint64 {
		i, found := slices.BinarySearch(s.Bounds, bound)
		if !found { // The only end that is not among the Bounds is the empty string.
			return 0
		}
		return uint64(i + 1)
	}
	var spans []Span
	for _, text := range texts {
		lo, end := ordinal(text.lo), ordinal(text.end)
		if text.endless {
			end = uint64(len(s.Bounds)) + 1
		}
		if lo < end {
			spans = append(spans, Span{lo, end - 1})
		}
	}
	return New(spans)
}

// Word returns the string that has the given ordinal of a Text scale, or false if several strings
// share the ordinal.
func (s *Scale) Word(ordinal uint64) (string, bool) {
	lo, end := s.between(Span{ordinal, ordinal})
	return lo, len(end) == len(lo)+1 && end == lo+"\x00"
}

// Prefix returns a common prefix, possibly empty, of all strings whose ordinals are in span.
func (s *Scale) Prefix(span Span) string {
	if lo, end := s.between(span); end != "" && end <= afterPrefix(lo) {
		return lo
	}
	return ""
}

// between returns the least string whose ordinal is in span, and the least string above the span.
// end is empty if no string is above it.
func (s *Scale) between(span Span) (lo, end string) {
	if span.Lo > 0 {
		lo = s.Bounds[span.Lo-1]
	}
	if span.Hi < uint64(len(s.Bounds)) {
		end = s.Bounds[span.Hi]
	}
	return lo, end
}
