package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// FilterKind is the kind of a [Filter]. Each kind has its own type and kernel in the runtime.
type FilterKind uint8

// The kinds of Filter.
const (
	BytesFilter FilterKind = iota // a byte, or its cases, at each of up to three offsets
	SetsFilter                    // any set at each of up to four offsets
	TeddyFilter                   // up to eight alternatives at up to four offsets
	RunFilter                     // Length bytes of one set in a row
)

// The size of a Teddy filter, which its kernels fix.
const (
	TeddyBuckets = 8 // how many groups of literals it tells apart
	TeddyProbes  = 4 // the most bytes that it tests at each position
)

// Filter is a prefilter: a fast test that finds candidates, which are the positions at which all
// its probes pass. It may report a position at which the pattern does not match, but never misses
// one at which it does.
type Filter struct {
	Kind   FilterKind
	Probes []Probe
	Length int
	// Prefix, if set, stands at every position at which the filter is meant to pass, and has a rare
	// first byte. Portable code for a BytesFilter searches for it.
	Prefix string
	// Rare, if set, is the one of Probes whose few and rare bytes portable code for a SetsFilter or a
	// TeddyFilter searches for.
	Rare *Probe
}

// Probe tests whether the byte at Offset from a position is one of Bytes.
type Probe struct {
	Offset int
	Bytes  pattern.ByteSet
	// Buckets is used by a TeddyFilter. Its tables have one bit for each of the filter's
	// alternatives.
	Buckets Nibbles
}

// Nibbles is a set in the form that vector kernels look up: b is a member
// when Low[b&15] & High[b>>4] is not zero.
type Nibbles struct{ Low, High [16]byte }

// NibblesOf returns the tables for set, and whether they hold exactly set. If they do not, they
// hold a superset.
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

// Members returns each byte b for which Low[b&15] & High[b>>4] has a bit in common with the mask
// buckets. In a TeddyFilter, each bit stands for one of the alternatives.
func (n Nibbles) Members(buckets byte) (set pattern.ByteSet) {
	for b := range 256 {
		if n.Low[b&15]&n.High[b>>4]&buckets != 0 {
			set[b>>6] |= 1 << (b & 63)
		}
	}
	return set
}
