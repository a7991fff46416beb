package matching

import (
	"math/bits"
	"strings"
)

// The scans in this file test eight bytes at once in an ordinary register, a method known as SWAR.
// They finish a short run sooner than a vector kernel could start, and leave a long run to a
// kernel.
const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// ShortText is the length in bytes below which starting a vector kernel costs more than it saves.
const ShortText = 40

// load8 returns the eight bytes at position i as a little-endian number.
func load8(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Packed holds eight bytes of a text as a little-endian number.
type Packed uint64

// PackedAt returns the eight bytes of s from position i on, with zeros for those past the end.
func PackedAt(s string, i int) (packed Packed) {
	if len(s) < 8 {
		for at := len(s) - 1; at >= i; at-- {
			packed = packed<<8 | Packed(s[at])
		}
		return packed
	}
	over := i + 8 - len(s)
	over &^= over >> (bits.UintSize - 1) // max(over, 0), which would compile to a branch
	return Packed(load8(s, i-over) >> uint(8*over))
}

// Begins returns n if the first n bytes of p are those of word, and otherwise 0.
func (p Packed) Begins(word Packed, n int) int {
	return int(Bit((p^word)<<(64-8*n) == 0)) * n
}

// Bit returns 1 if condition holds, and otherwise 0. It compiles to code without a branch.
func Bit(condition bool) byte {
	if condition {
		return 1
	}
	return 0
}

// bytesBelow finds the lowest byte of word whose value is less than limit, and returns a word in
// which that byte's high bit is the lowest bit set. It returns 0 if there is no such byte. limit
// must be at most 128.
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
		// Load the last eight bytes, and shift out those before i. The zero bytes that are shifted
		// in look like stop, which gives len(s) if no real stop comes first.
		tail := (load8(s, len(s)-8) ^ stops) >> uint(8*(i+8-len(s)))
		return i + bits.TrailingZeros64(bytesBelow(tail, 1))>>3
	}
	for i < len(s) && s[i] != stop {
		i++
	}
	return i
}

// lastIndexByte returns the last position of s[least:end] that holds b, or least if there is none.
func lastIndexByte(s string, least, end int, b byte) int {
	for ; end > least && end >= 8; end -= 8 {
		// Reversing the bytes makes the last occurrence the lowest, which is the one that bytesBelow finds.
		if found := bytesBelow(bits.ReverseBytes64(load8(s, end-8))^eachByte*uint64(b), 1); found != 0 {
			return max(end-1-bits.TrailingZeros64(found)>>3, least)
		}
	}
	for end--; end > least && s[end] != b; {
		end--
	}
	return max(end, least)
}

// SkipToEither returns the first position from i on that holds a or b, or len(s). stops must be the
// set of those two bytes.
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

// SkipToSet is like [IndexIn], but faster when s[i] itself is a member. An i past the end is
// returned as it is.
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
