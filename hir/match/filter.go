package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// FilterKind names a kernel of the runtime, by its type there.
type FilterKind uint8

// The kinds of Filter.
const (
	BytesFilter FilterKind = iota // a byte, or its cases, at each of up to three offsets
	SetsFilter                    // any set at each of up to four offsets
	TeddyFilter                   // up to eight alternatives at up to four offsets
	RunFilter                     // Length bytes of one set in a row
)

// Filter finds the positions at which all its probes pass. It may let more
// through than the pattern would, never less.
type Filter struct {
	Kind   FilterKind
	Probes []Probe
	Length int
}

// Probe tests the byte at an offset from a position.
type Probe struct {
	Offset int
	Bytes  pattern.ByteSet
	// Buckets has a bit for each alternative of a TeddyFilter.
	Buckets Nibbles
}

// Nibbles is a set in the form that vector kernels look up: b is a member
// when Low[b&15] & High[b>>4] is not zero.
type Nibbles struct{ Low, High [16]byte }

// NibblesOf returns tables for set. When they are not exact, they hold more.
func NibblesOf(set pattern.ByteSet) (tables Nibbles, exact bool) {
	const buckets = 8
	var rows [16]uint16
	for b := range set.All() {
		rows[b>>4] |= 1 << (b & 15)
	}
	var distinct []uint16
	for high, row := range rows {
		if row == 0 {
			continue
		}
		if !slices.Contains(distinct, row) {
			distinct = append(distinct, row)
		}
		bit := byte(1) << min(slices.Index(distinct, row), buckets-1)
		tables.High[high] |= bit
		for low := range tables.Low {
			if row>>low&1 != 0 {
				tables.Low[low] |= bit
			}
		}
	}
	return tables, len(distinct) <= buckets
}

// Members returns the bytes that the tables put in any of the given buckets.
func (n Nibbles) Members(buckets byte) (set pattern.ByteSet) {
	for b := range 256 {
		if n.Low[b&15]&n.High[b>>4]&buckets != 0 {
			set[b>>6] |= 1 << (b & 63)
		}
	}
	return set
}
