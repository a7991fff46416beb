package ruleindex

import (
	"math"
	"math/bits"
	"strconv"
	"time"
)

// Bool returns 1 for true and 0 for false, which are the numbers by which an index knows them.
func Bool(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// An ordinal is an unsigned number that stands for a number or a time, and sorts as that value
// does. zero is the ordinal of the signed integer 0 and of the float 0.
const zero = 1 << 63

// Int maps v to an unsigned number, its ordinal, such that ordinals sort as the signed values do.
func Int(v int64) uint64 { return uint64(v) ^ zero }

// Float returns the ordinal of a float. +0 and -0 share one ordinal, and every NaN gets the ordinal
// after that of +Inf.
func Float(v float64) uint64 {
	const infinity = 0x7FF << 52
	magnitude := math.Float64bits(v) &^ zero
	switch {
	case magnitude > infinity:
		return zero + infinity + 1
	case v < 0:
		return zero - magnitude
	}
	return zero + magnitude
}

// Time returns the ordinal of an instant. Instants too far from 1970 to count in nanoseconds share
// the least or the greatest ordinal. The generator never indexes a comparison with such an instant.
func Time(t time.Time) uint64 {
	const limit = math.MaxInt64/1_000_000_000 - 1
	switch {
	case t.Before(time.Unix(-limit, 0)):
		return 0
	case t.After(time.Unix(limit, 0)):
		return math.MaxUint64
	}
	return Int(t.UnixNano())
}

// Offset returns the class of an ordinal for a key whose constants lie close together: the ordinal
// minus base, clamped to the range from 0 to last.
func Offset(ordinal, base uint64, last uint32) uint32 {
	return uint32(min(max(ordinal, base)-base, uint64(last)))
}

// Rank returns the class of an ordinal for a key whose constants lie far apart: the number of
// bounds that are less than or equal to the ordinal. bounds must be in ascending order.
func Rank(ordinal uint64, bounds []uint64) uint32 {
	if len(bounds) == 0 {
		return 0
	}
	// This binary search does not branch on the comparisons, which the processor could not predict.
	at := 0
	for n := len(bounds); n > 1; n -= n / 2 {
		at += n / 2 & -int(Bool(bounds[at+n/2] <= ordinal))
	}
	return uint32(at) + Bool(bounds[at] <= ordinal)
}

// Strings is a list of strings packed into one. Unlike a []string, it has no pointer for each
// element that the loader would have to relocate.
type Strings struct {
	Text   string
	Starts []uint32 // string i is Text[Starts[i]:Starts[i+1]]
}

func (l *Strings) at(i uint32) string { return l.Text[l.Starts[i]:l.Starts[i+1]] }

// Words is a hash table of the strings that rules compare one text fact with, where they test it
// only for equality. It maps the fact's value to a small number, called its class.
type Words struct {
	Strings
	// Slots is a hash table with linear probing. Its length is a power of two, and it is never
	// full. A slot holds 0 if it is empty, and otherwise the class of a word: 1 plus the word's
	// position in Strings.
	Slots []uint32
}

// Class returns 1 plus the position of s among the words of w, or 0 if s is none of them.
func (w *Words) Class(s string) uint32 {
	for i := Hash(s); ; i++ {
		class := w.Slots[i&uint32(len(w.Slots)-1)]
		if class == 0 || w.at(class-1) == s {
			return class
		}
	}
}

// Hash is the hash function of [Words]. It is the same on every machine.
func Hash(s string) uint32 {
	h := uint64(len(s))
	switch n := len(s); {
	case n >= 8:
		for rest := s; len(rest) > 8; rest = rest[8:] {
			h = mix(h ^ load64(rest))
		}
		h = mix(h) ^ load64(s[n-8:])
	case n >= 4:
		h += load32(s)<<32 | load32(s[n-4:])
	case n > 0:
		h |= uint64(s[0])<<8 | uint64(s[n/2])<<16 | uint64(s[n-1])<<24
	}
	return uint32(mix(mix(h)))
}

func mix(h uint64) uint64 {
	hi, lo := bits.Mul64(h, 0x9E3779B97F4A7C15)
	return hi ^ lo
}

func load32(s string) uint64 {
	_ = s[3]
	return uint64(uint32(s[0])<<24 | uint32(s[1])<<16 | uint32(s[2])<<8 | uint32(s[3]))
}

func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0])<<56 | uint64(s[1])<<48 | uint64(s[2])<<40 | uint64(s[3])<<32 |
		uint64(s[4])<<24 | uint64(s[5])<<16 | uint64(s[6])<<8 | uint64(s[7])
}

// Bounds is a sorted list of strings that cut all texts into ranges, for a text fact that rules
// test for a prefix or for order. The number of the range that a value is in is its class.
type Bounds struct {
	Strings          // ascending
	Shared  string   // the common prefix of all bounds, which is left out of Strings
	Heads   []uint64 // the Head of each of Strings, for a fast first search
}

// Head returns the first eight bytes of s, padded with zeros, as a big-endian number. Heads sort as
// their strings do, except that they may tie.
func Head(s string) uint64 {
	if len(s) >= 8 {
		return load64(s)
	}
	var head uint64
	for i := range len(s) {
		head |= uint64(s[i]) << ((56 - 8*i) & 63)
	}
	return head
}

// Class returns the number of bounds that are less than or equal to s.
func (b *Bounds) Class(s string) uint32 {
	if n := len(b.Shared); len(s) >= n && s[:n] == b.Shared {
		s = s[n:]
	} else if s < b.Shared {
		return 0
	} else {
		return uint32(len(b.Heads))
	}
	head := Head(s)
	hi := Rank(head, b.Heads)
	if hi == 0 || b.Heads[hi-1] != head {
		return hi
	}
	// Bounds with the same head as s may still be greater than s. There are seldom many, so search
	// backwards from the last one with doubling strides.
	lo, stride := hi, uint32(1)
	for lo > 0 && b.at(lo-1) > s {
		hi = lo - 1
		lo -= min(stride, lo)
		stride *= 2
	}
	for lo < hi {
		if mid := (lo + hi) / 2; b.at(mid) <= s {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// MarkText sets bit i of the bitset marks if tag is word number i of w, counted from 0. It does
// nothing if tag is none of the words.
func MarkText(w *Words, tag string, marks []uint64) {
	if class := w.Class(tag); class != 0 {
		marks[(class-1)/64] |= 1 << ((class - 1) % 64)
	}
}

// MarkInt is like MarkText for an integer, which w holds in decimal digits.
func MarkInt(w *Words, tag int64, marks []uint64) {
	var digits [20]byte
	MarkText(w, string(strconv.AppendInt(digits[:0], tag, 10)), marks)
}

// MarkUint is like MarkInt for an unsigned integer.
func MarkUint(w *Words, tag uint64, marks []uint64) {
	var digits [20]byte
	MarkText(w, string(strconv.AppendUint(digits[:0], tag, 10)), marks)
}

// MarkKeys sets bit i of marks for each word i of w that is a key of m. It loops over the keys or
// over the words, whichever are fewer.
func MarkKeys[Key ~string, Value any](w *Words, m map[Key]Value, marks []uint64) {
	words := len(w.Starts) - 1
	if len(m) <= words {
		for key := range m {
			MarkText(w, string(key), marks)
		}
		return
	}
	for i := range words {
		if _, found := m[Key(w.at(uint32(i)))]; found {
			marks[i/64] |= 1 << (i % 64)
		}
	}
}

// From returns marks[word:]. marks is a bitset with a bit for each literal that rules search for,
// and From gives one search the part in which its own literals start at bit 0.
func From(marks []uint64, word int) []uint64 { return marks[word:] }

// Clear unsets all marks. Generated code cannot call the built-in clear, because the user's package
// may declare that name.
func Clear(marks []uint64) { clear(marks) }
