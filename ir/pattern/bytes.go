package pattern

import (
	"iter"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// ByteSet is a set of bytes.
type ByteSet [4]uint64

// ByteRange returns the bytes from lo to hi, both included.
func ByteRange(lo, hi byte) (set ByteSet) {
	for b := int(lo); b <= int(hi); b++ {
		set[b>>6] |= 1 << (b & 63)
	}
	return set
}

// OneByte returns the set that holds only b.
func OneByte(b byte) ByteSet { return ByteRange(b, b) }

// SeqOf returns a set of one byte for each byte of text.
func SeqOf(text string) (seq []ByteSet) {
	for _, b := range []byte(text) {
		seq = append(seq, OneByte(b))
	}
	return seq
}

// HighBytes are the bytes beyond ASCII. ContinuationBytes are those among them that follow the
// first byte of a character in UTF-8.
var (
	HighBytes         = ByteRange(0x80, 0xFF)
	ContinuationBytes = ByteRange(0x80, 0xBF)
)

// Has reports whether b is in the set.
func (s ByteSet) Has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

// Len counts the bytes.
func (s ByteSet) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Union returns the bytes in either set.
func (s ByteSet) Union(t ByteSet) ByteSet {
	return ByteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

// Intersect returns the bytes in both sets.
func (s ByteSet) Intersect(t ByteSet) ByteSet {
	return ByteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

// Not returns the bytes outside the set.
func (s ByteSet) Not() ByteSet { return ByteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// Overlaps reports whether the sets share a byte.
func (s ByteSet) Overlaps(t ByteSet) bool { return s.Intersect(t) != ByteSet{} }

// All yields the bytes in ascending order.
func (s ByteSet) All() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(byte(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// First returns the least byte of a set that is not empty.
func (s ByteSet) First() byte {
	for b := range s.All() {
		return b
	}
	panic("pattern: empty byte set")
}

// Masked returns two bytes such that b|or == value holds for every member b, as it does for the two
// cases of a letter with an or of 0x20. ok reports that the test holds for no other byte.
func (s ByteSet) Masked() (or, value byte, ok bool) {
	common := byte(0xFF)
	for b := range s.All() {
		value |= b
		common &= b
	}
	or = value &^ common
	return or, value, s.Len() == 1<<bits.OnesCount8(or)
}

// Span returns the first and last member of a set that is one unbroken range. For any other set, ok
// is false.
func (s ByteSet) Span() (lo, hi byte, ok bool) {
	if s.Len() == 0 {
		return 0, 0, false
	}
	lo = s.First()
	hi = lo + byte(s.Len()-1)
	return lo, hi, s == ByteRange(lo, hi)
}

// byWidth holds the characters that UTF-8 writes in one, two, three and four bytes.
var byWidth = [utf8.UTFMax]Set{
	ASCII, {{0x80, 0x7FF}}, {{0x800, 0xD7FF}, {0xE000, 0xFFFF}}, {{0x10000, unicode.MaxRune}},
}

// Encodings describes the members' UTF-8 forms. For each width that some member has, it returns the
// set of bytes that can stand at each offset. The result may cover more than the members. It leaves
// out the invalid bytes that U+FFFD matches.
func (s Set) Encodings() (encodings [][]ByteSet) {
	for i, chars := range byWidth {
		members := s.Intersect(chars)
		if len(members) == 0 {
			continue
		}
		offsets := make([]ByteSet, i+1)
		for _, r := range members {
			lo, hi := string(r.Lo), string(r.Hi)
			diverged := false
			for k := range offsets {
				if diverged {
					offsets[k] = offsets[k].Union(ContinuationBytes)
				} else {
					offsets[k] = offsets[k].Union(ByteRange(lo[k], hi[k]))
				}
				diverged = diverged || lo[k] != hi[k]
			}
		}
		encodings = append(encodings, offsets)
	}
	return encodings
}

// FirstBytes returns the bytes with which the UTF-8 form of a character of s can begin. If s
// matches invalid UTF-8, they include every byte beyond ASCII.
func (s Set) FirstBytes() (first ByteSet) {
	for _, offsets := range s.Encodings() {
		first = first.Union(offsets[0])
	}
	if s.HasInvalid() {
		first = first.Union(HighBytes)
	}
	return first
}

// Bytes returns the bytes that can occur in the UTF-8 form of a character of s, and perhaps more.
// If s matches invalid UTF-8, they include every byte beyond ASCII.
func (s Set) Bytes() (all ByteSet) {
	for _, offsets := range s.Encodings() {
		for _, set := range offsets {
			all = all.Union(set)
		}
	}
	if s.HasInvalid() {
		all = all.Union(HighBytes)
	}
	return all
}

// Widths returns the least and the greatest number of bytes in the UTF-8 form of a character of s.
// An invalid byte that s matches has width 1.
func (s Set) Widths() (least, most int) {
	for i, chars := range byWidth {
		if s.Overlaps(chars) {
			most = i + 1
			if least == 0 {
				least = most
			}
		}
	}
	if least == 0 || s.HasInvalid() {
		least = 1
	}
	return least, max(least, most)
}
