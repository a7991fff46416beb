package matching

import "math/bits"

// Factors holds the tables by which one scan finds the literal factors of a set's patterns. A
// literal factor is a string of up to eight bytes, some of which may vary. Every match of a pattern
// contains one of that pattern's factors.
//
// The factors are divided into eight buckets, by how many of their first bytes are fixed. The scan
// has three steps, each of which sees fewer positions than the one before:
//
//  1. Filter or Grams finds the candidates: the positions, each with a bucket, at which a factor may begin.
//  2. The bytes at a candidate are masked, hashed, and tested in BitFilter.
//  3. Slots leads from that hash to a few factors in List, which are compared with the text.
type Factors struct {
	// Filter finds the candidates if the factors are few. It does not tell buckets apart, so each
	// of its candidates counts for every bucket that has a bit in Buckets.
	Filter interface {
		Next(s string, from int) (base int, mask uint64)
	}
	Buckets uint8
	// Grams finds the candidates if Filter is nil. It is a hash table of n-grams, whose length is a
	// power of two. An n-gram is four bytes of text ANDed with GramMask, which keeps three or four
	// bytes and clears the bit that tells a letter's cases apart. The entry at an n-gram's
	// [GramHash] has bit 8*(3-k)+b set if no factor of bucket b has that n-gram at offset k, for k
	// from 0 to 3. The table is consulted at every Stride-th byte, where Stride is 1 or 2.
	Grams                []uint32
	GramMask, Multiplier uint32
	Stride               int

	// Masks holds, for each bucket, the bits of eight bytes that are fixed in all its factors.
	Masks [8]uint64
	// BitFilter has a bit set for the [SlotHash] of each factor. Its length is a power of two.
	BitFilter []uint64
	// Slots is the hash table of the factors. A factor's slot is its SlotHash divided by 64, modulo
	// len(Slots)-1, which is a power of two. Slot n holds the factors from Slots[n] to just before
	// Slots[n+1].
	Slots []uint32
	// List has three words for each factor. Eight bytes of text, ANDed with the first word, must
	// equal the second. The third word is the number of the pattern times 1<<32, plus the factor's
	// role, plus the instruction that consumes the factor's first character. For a pattern with a
	// Literal, the factor's offset in the Literal replaces the instruction.
	List []uint64
}

const factorWords = 3

// The roles of a literal factor in a pattern with a long gap, such as begin.*end. Verifying "end"
// means reading back across the gap, so it is done only if the scan has already seen "begin". A
// factor with neither role is verified at every occurrence.
const (
	isAfterGap  = 1 << 30 // verified only after one of the pattern's isBeforeGap factors was seen
	isBeforeGap = 1 << 31 // never verified; only noted as seen
)

// owner returns the number of the pattern that a factor belongs to, and where the factor lies in
// the pattern: at an instruction or, for a Literal, at a byte offset.
func (w *Factors) owner(factor int) (pattern, offset int) {
	word := w.List[factor*factorWords+2]
	return int(word >> 32), int(word % isAfterGap)
}

// GramHash hashes an n-gram to 15 bits. The generator picks the multiplier for each set.
func GramHash(gram, multiplier uint32) uint { return uint(gram * multiplier >> 17) }

// SlotHash hashes eight bytes that have been ANDed with the mask of a bucket, together with the
// number of that bucket.
func SlotHash(masked uint64, bucket uint) uint {
	high, low := bits.Mul64(masked+uint64(bucket), 0x9E3779B97F4A7C15)
	return uint((high ^ low) >> 16 & (1<<31 - 1))
}

// The scan finds candidates for a batch of text at a time, with no branch that depends on the text.
// The result has one word for every 8 positions, in which bit 8*k+b is set if a factor of bucket b
// may begin at the k-th position.
const (
	candidateBatch = 64 // the most words in the result for one batch
	gramBlock      = 32 // a batch is whole blocks of this size, plus gramLag bytes
	gramLag        = 3  // how many bytes before a batch its first candidate may lie
)

// scan goes through search.text from left to right, looking for the literal factors: short strings
// of which every match of a pattern contains one. At each occurrence it tests whether that pattern
// matches, and records the result in search. It stops once no pattern can change the answer.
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

// findCandidatesPortable looks up the n-grams of a batch, and fills candidates. In nonZero it
// returns a bit for each word of candidates that has any bit set. An n-gram also rules out
// positions a few bytes before it, so some bits carry over between batches: before holds the bits
// ruled out by the previous batch, and after holds those for the next.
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

// verifyCandidates looks for factors, the literals that the patterns need, at the positions that
// search.candidates proposes. It has a byte for each position from base on, in which bit k proposes
// the factors of bucket k. The text at the position is hashed first, and compared with the factors
// only if the bit filter has that hash. Bit n of nonZero is set if search.candidates[n] is not 0.
func (search *setSearch) verifyCandidates(base int, nonZero uint64) {
	w, s := &search.set.Factors, search.text
	// One flat loop takes the bits of all words. A nested loop would branch on whether a word has a
	// second bit, which the processor cannot predict.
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

// compare tests each factor in a slot against word, which is the eight bytes at position at. It
// verifies the pattern of each factor that fits, or notes the factor if it stands before a gap.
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

// eightBytes returns the first eight bytes of s as a little-endian number. It pads a shorter s with
// zeros.
func eightBytes(s string) (word uint64) {
	if len(s) >= 8 {
		return load8(s, 0)
	}
	for i := range len(s) {
		word |= uint64(s[i]) << (8 * i)
	}
	return word
}
