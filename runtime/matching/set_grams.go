package matching

import "math/bits"

// GramTable finds the positions at which one of many literal factors may begin, by the shift-or
// method on hashed n-grams. It looks only at samples, which are the n-grams that begin at every
// Stride-th byte of the text.
//
// A factor that begins at a sample, or fewer than Stride bytes after it, determines some bytes of
// that sample and of the three after it. That distance is the factor's phase. With a Stride of 2 and
// n-grams of three bytes, "crawler" gives these samples, where ? is any byte:
//
//	phase 0   cra  awl  ler  r??
//	phase 1   ?cr  raw  wle  er?
//
// Each pair of a phase and a bucket of factors is a lane, with the number phase*8/Stride + bucket.
// A position is a candidate for a bucket if the table allows all four samples in the lane.
type GramTable struct {
	// Entries is indexed by [GramTable.Hash], and its length is a power of two. Bit 8*(3-k)+n of an
	// entry is set if the n-gram can be the k-th sample of a factor in lane n.
	Entries []uint32
	// Open has the bits that count as set in every entry.
	Open uint32
	// Mask keeps the low five bits of each byte of an n-gram. The cases of a letter then agree, and a
	// byte that can be anything multiplies a factor's entries by only 32.
	Mask       uint64
	Multiplier uint64
	Stride     int // 1, 2 or 4, and 0 if there is no table
}

// MaxStride is the greatest GramTable.Stride.
const MaxStride = 4

// Hash returns the index in t.Entries of the n-gram with which eight little-endian bytes begin.
func (t *GramTable) Hash(word uint64) uint64 {
	return word & t.Mask * t.Multiplier >> (bits.LeadingZeros64(uint64(len(t.Entries)-1)) & 63)
}

const (
	candidateWords = 64 // the most words of eight samples in the result of findCandidates
	gramBlock      = 16 // findCandidates takes this many samples at a time
	gramLag        = 3  // how many samples follow the one at which a candidate begins
)

// findCandidatesPortable looks up the samples that begin in the first size bytes of s, and more to fill
// a block. s must have at least FactorSize bytes, and counts as padded with zeros. isASCII says that
// those blocks and the FactorSize bytes after them hold only ASCII.
//
// Byte gramLag+j of candidates gets a bit for each lane that has a candidate at sample j. nonZero has
// a bit for each word of candidates that has any bit set. candidates must have room for all blocks.
func findCandidatesPortable(t *GramTable, s string, size int, candidates []uint64) (nonZero uint64, isASCII bool) {
	entries, mask, multiplier, closed, stride := t.Entries, t.Mask, t.Multiplier, ^t.Open, t.Stride
	shift := uint(bits.LeadingZeros64(uint64(len(entries)-1))) % 64
	// refused has a byte for each of the next samples, with the lanes that earlier ones ruled out.
	refused, seen, at := uint64(1<<(8*gramLag)-1), uint64(0), 0
	for n := uint(0); at < size || n%(gramBlock/8) != 0; n++ {
		var halves [2]uint64
		for half := range halves {
			var a, b, c, d uint64
			if text := s[min(at, len(s)):]; len(text) >= 3*MaxStride+8 {
				a, b, c, d = load8(text, 0), load8(text, stride), load8(text, 2*stride), load8(text, 3*stride)
			} else {
				a, b, c, d = loadPadded(s, at), loadPadded(s, at+stride), loadPadded(s, at+2*stride), loadPadded(s, at+3*stride)
			}
			refused |= uint64(closed&^entries[a&mask*multiplier>>shift]) | uint64(closed&^entries[b&mask*multiplier>>shift])<<8 |
				uint64(closed&^entries[c&mask*multiplier>>shift])<<16 | uint64(closed&^entries[d&mask*multiplier>>shift])<<24
			halves[half], refused, seen, at = uint64(^uint32(refused)), refused>>32, seen|a|c, at+4*stride
		}
		word := halves[0] | halves[1]<<32
		candidates[n] = word
		nonZero |= (word | -word) >> 63 << (n % candidateWords)
	}
	return nonZero, (seen|loadPadded(s, at)|loadPadded(s, at+8))&highBits == 0
}
