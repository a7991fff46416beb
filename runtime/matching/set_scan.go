package matching

import "math/bits"

// Factors are stretches of up to eight bytes, of which every match of some pattern passes through one.
//
// They are shared among eight buckets, by how many of their first bytes are fixed. A first step
// raises a candidate for the buckets whose factors may stand at a position. A hash of the bits that
// all factors of that bucket fix then leads to the few that are compared with the text.
type Factors struct {
	// Filter is the first step where the factors are few. It raises a candidate for all Buckets.
	Filter interface {
		Next(s string, from int) (base int, mask uint64)
	}
	Buckets uint8
	// Grams is the first step otherwise. A gram is what GramMask leaves of four bytes: three or all,
	// without the bit that tells a letter's cases apart. The entry at its [GramHash] has bit 8*(3-k)+b
	// set if no factor of bucket b has that gram at offset k, for k up to 3. The length is a power
	// of two. It is consulted at every Stride-th byte, 1 or 2.
	Grams                []uint32
	GramMask, Multiplier uint32
	Stride               int

	Masks [8]uint64 // of each bucket
	// BitFilter has the bit of each factor's [SlotHash] set. Its length is a power of two.
	BitFilter []uint64
	// Slots gives, at a hash over 64, the first factor with that and then the first with a
	// higher one. Its length is one more than a power of two.
	Slots []uint32
	// List has three words for each factor: a mask of eight bytes, what those must leave of
	// the text, and its owner. That is its pattern times 1<<32, plus its role, plus its
	// instruction or, for a Literal, its offset in that.
	List []uint64
}

const factorWords = 3

// The roles of a factor. With neither, each hit is verified.
const (
	isAfterGap  = 1 << 30 // no match comes to it without having passed a gate of its pattern
	isBeforeGap = 1 << 31
)

// owner returns the pattern of a factor, and its instruction or offset.
func (w *Factors) owner(factor int) (pattern, offset int) {
	word := w.List[factor*factorWords+2]
	return int(word >> 32), int(word % isAfterGap)
}

// GramHash hashes a gram to 15 bits.
func GramHash(gram, multiplier uint32) uint { return uint(gram * multiplier >> 17) }

// SlotHash hashes what the mask of a bucket leaves of eight bytes.
func SlotHash(masked uint64, bucket uint) uint {
	high, low := bits.Mul64(masked+uint64(bucket), 0x9E3779B97F4A7C15)
	return uint((high ^ low) >> 16 & (1<<31 - 1))
}

// The first step reads a batch of text at a time, and has no branch on it. For each 8 positions
// it gives a candidate, with bit 8*k+b set if a factor of bucket b may stand at the k-th.
const (
	candidateBatch = 64
	gramBlock      = 32 // a batch is whole blocks, and then gramLag more bytes
	gramLag        = 3  // the candidates of a batch begin this far before it
)

// scan verifies every factor that stands in the text, from the left.
func (search *setSearch) scan() {
	w, s := &search.set.Factors, search.text
	if w.Filter != nil {
		for base, mask := w.Filter.Next(s, 0); mask != 0 && search.wanted > 0; base, mask = w.Filter.Next(s, base+filterBlock) {
			clear(search.candidates[:filterBlock/8])
			nonZero := uint64(0)
			for ; mask != 0; mask &= mask - 1 {
				k := uint(bits.TrailingZeros64(mask))
				search.candidates[k/8] |= uint64(w.Buckets) << (k % 8 * 8)
				nonZero |= 1 << (k / 8)
			}
			search.verifyCandidates(base, nonZero)
		}
		return
	}
	refused := uint64(1<<(8*gramLag) - 1)
	var tail [2*gramBlock + gramLag]byte
	for at := 0; at < len(s)+gramLag && search.wanted > 0; {
		batch := s[min(at, len(s)):]
		size := min((len(batch)-gramLag)/gramBlock*gramBlock, 8*candidateBatch)
		if size == 0 {
			copy(tail[:], batch)
			batch, size = View(tail[:]), (len(s)+gramLag-at+gramBlock-1)/gramBlock*gramBlock
		}
		var nonZero uint64
		nonZero, refused = findCandidates(w, batch[:size+gramLag], refused, &search.candidates)
		search.verifyCandidates(at-gramLag, nonZero)
		at += size
	}
}

// findCandidatesPortable fills candidates, and returns a bit for each that is not zero. before is what the
// grams before the batch refuse of its first positions, and after is the same for the next batch.
func findCandidatesPortable(w *Factors, batch string, before uint64, candidates *[candidateBatch]uint64) (nonZero, after uint64) {
	grams, mask, multiplier := w.Grams, w.GramMask, w.Multiplier
	if len(grams) == 0 {
		return 0, 0
	}
	gram := func(word uint64) uint64 {
		return uint64(grams[GramHash(uint32(word)&mask, multiplier)&uint(len(grams)-1)])
	}
	for n := uint(0); len(batch) >= 8+gramLag; n, batch = n+1, batch[8:] {
		front, back := load8(batch, 0), load8(batch, gramLag)
		low, high := before|gram(front)|gram(front>>16)<<16, gram(front>>32)|gram(back>>24)<<16
		if w.Stride == 1 {
			low |= gram(front>>8)<<8 | gram(back)<<24
			high |= gram(back>>16)<<8 | gram(back>>32)<<24
		}
		candidate := ^(low | high<<32)
		candidates[n%candidateBatch], before = candidate, high>>32
		nonZero |= (candidate | -candidate) >> 63 << (n % candidateBatch)
	}
	return nonZero, before
}

// verifyCandidates verifies the factors that the nonZero candidates are right about. Their positions count from base.
func (search *setSearch) verifyCandidates(base int, nonZero uint64) {
	w, s := &search.set.Factors, search.text
	// Whether a candidate has a second bit cannot be foreseen, so one loop takes the bits of all.
	for nonZero != 0 {
		n := uint(bits.TrailingZeros64(nonZero)) % candidateBatch
		candidate := search.candidates[n]
		bit := uint(bits.TrailingZeros64(candidate))
		candidate &= candidate - 1
		search.candidates[n] = candidate
		nonZero &= nonZero - 1 + (candidate|-candidate)>>63
		at := base + int(8*n+bit/8)
		if uint(at) >= uint(len(s)) {
			return
		}
		word := eightBytes(s[at:])
		if hash := SlotHash(word&w.Masks[bit%8], bit%8); w.BitFilter[hash/64&uint(len(w.BitFilter)-1)]>>(hash%64)&1 != 0 {
			search.compare(at, word, hash/64&uint(len(w.Slots)-2))
		}
	}
}

// compare verifies those factors of a slot that the eight bytes at a position fit.
func (search *setSearch) compare(at int, word uint64, slot uint) {
	w := &search.set.Factors
	for factor := int(w.Slots[slot]); factor < int(w.Slots[slot+1]); factor++ {
		entry := w.List[factor*factorWords:][:factorWords]
		i := uint(entry[2] >> 32)
		switch {
		case word&entry[0] != entry[1] || !search.wants(int(i)):
		case entry[2]&isBeforeGap != 0:
			search.sawBeforeGap[i/64] |= 1 << (i % 64)
		case entry[2]&isAfterGap != 0 && search.sawBeforeGap[i/64]>>(i%64)&1 == 0:
		case !InsideChar(search.text, at):
			search.verify(factor, at)
		}
	}
}

// eightBytes returns the start of s with its first byte lowest, and zeros past its end.
func eightBytes(s string) (word uint64) {
	if len(s) >= 8 {
		return load8(s, 0)
	}
	for i := range len(s) {
		word |= uint64(s[i]) << (8 * i)
	}
	return word
}
