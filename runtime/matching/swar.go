package matching

import (
	"math/bits"
	"strings"
)

// The scans here test eight bytes at once in an ordinary register. They finish
// a short run before a vector kernel would have started, and hand a long one over.
const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// ShortText is the length below which starting a vector kernel does not pay.
const ShortText = 40

// load8 returns the eight bytes at i, the first of them lowest.
func load8(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// bytesBelow sets the high bit of the first byte of word that is below limit,
// which is at most 128. Later bits mean nothing.
func bytesBelow(word uint64, limit byte) uint64 {
	return (word - eachByte*uint64(limit)) &^ word & highBits
}

// SkipTo returns the first position from i on that holds stop, or len(s).
// An i past the end is returned as it is.
func SkipTo(s string, i int, stop byte) int {
	stops := eachByte * uint64(stop)
	for end := min(i+ShortText, len(s)-7); i < end; i += 8 {
		if found := bytesBelow(load8(s, i)^stops, 1); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	switch {
	case len(s)-i >= 8:
		if n := strings.IndexByte(s[i:], stop); n >= 0 {
			return i + n
		}
		return len(s)
	case len(s) >= 8:
		// The last word is shifted down to i. The zeros that come in read as a stop at the end.
		tail := (load8(s, len(s)-8) ^ stops) >> uint(8*(i+8-len(s)))
		return i + bits.TrailingZeros64(bytesBelow(tail, 1))>>3
	}
	for i < len(s) && s[i] != stop {
		i++
	}
	return i
}

// SkipToEither returns the first position from i on that holds a or b, or
// len(s). The set stops holds just those two.
func SkipToEither(s string, i int, a, b byte, stops *ByteSet) int {
	as, bs := eachByte*uint64(a), eachByte*uint64(b)
	for end := min(i+ShortText, len(s)-7); i < end; i += 8 {
		word := load8(s, i)
		if found := bytesBelow(word^as, 1) | bytesBelow(word^bs, 1); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return IndexIn(s, i, stops)
}

// SkipToControl returns the first position from i on whose byte is in stops,
// or len(s). No byte of stops may be above the space.
func SkipToControl(s string, i int, stops *ByteSet) int {
	for end := min(i+ShortText, len(s)-7); i < end; i += 8 {
		if found := bytesBelow(load8(s, i), ' '+1); found != 0 {
			i += bits.TrailingZeros64(found) >> 3
			if stops.buckets(s[i]) != 0 {
				return i
			}
			break
		}
	}
	return IndexIn(s, i, stops)
}

// SkipToSet is IndexIn for a member that is often right at i. An i past the end is returned as it is.
func SkipToSet(s string, i int, set *ByteSet) int {
	if i >= len(s) || set.buckets(s[i]) != 0 {
		return i
	}
	return IndexIn(s, i, set)
}

// Index returns the first position from i on at which text stands, or len(s).
// An i past the end is returned as it is.
func Index(s string, i int, text string) int {
	if i > len(s) {
		return i
	}
	if n := strings.Index(s[i:], text); n >= 0 {
		return i + n
	}
	return len(s)
}
