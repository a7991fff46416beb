package valueset

import (
	"go/token"
	"slices"
)

// A TextSpan is the strings from lo up to, but without, end.
type TextSpan struct {
	lo, end string
	endless bool
}

// CompareText returns the strings that stand in relation op, which is not NEQ, to text.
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

// Divide gives a scale of Text just the ordinals that it needs to tell spans apart.
func (s *Scale) Divide(spans []TextSpan) {
	bounds := []string{""}
	for _, span := range spans {
		bounds = append(bounds, span.lo, span.end)
	}
	slices.Sort(bounds)
	s.Bounds = slices.Compact(bounds)[1:]
	s.Domain = Set{{0, uint64(len(s.Bounds))}}
}

// Texts returns the ordinals of some of the spans that s was divided by.
func (s *Scale) Texts(texts []TextSpan) Set {
	ordinal := func(bound string) uint64 {
		i, found := slices.BinarySearch(s.Bounds, bound)
		if !found { // it is ""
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

// Word returns the one string that has an ordinal of Text, if there is just one.
func (s *Scale) Word(ordinal uint64) (string, bool) {
	lo, end := s.between(Span{ordinal, ordinal})
	return lo, len(end) == len(lo)+1 && end == lo+"\x00"
}

// Prefix returns a string that all strings in a span of Text start with.
func (s *Scale) Prefix(span Span) string {
	if lo, end := s.between(span); end != "" && end <= afterPrefix(lo) {
		return lo
	}
	return ""
}

// between returns the least string in span and the least above it, or "" for none.
func (s *Scale) between(span Span) (lo, end string) {
	if span.Lo > 0 {
		lo = s.Bounds[span.Lo-1]
	}
	if span.Hi < uint64(len(s.Bounds)) {
		end = s.Bounds[span.Hi]
	}
	return lo, end
}
