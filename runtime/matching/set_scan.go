package matching

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Factors holds the tables by which one scan finds the literal factors of a set's patterns. A
// literal factor is a string of up to [FactorSize] bytes, some of which may vary. Every match of a
// pattern contains one of that pattern's factors.
//
// The factors are divided into buckets, by how many of their first bytes are fixed. The scan takes
// the text a window at a time, in three steps, each of which sees fewer positions than the last:
//
//  1. Grams and Filter find the candidates: the positions, each with a bucket, at which a factor may begin.
//  2. The bytes at a candidate are masked, hashed, and tested in BitFilter. One that passes is a hit.
//  3. Slots leads from the hash of a hit to a few factors in List, which are compared with the text.
type Factors struct {
	// Grams finds the factors of the first 8/Stride buckets.
	Grams GramTable
	// Filter finds the factors of the buckets from [FirstFilterBucket] on, which are few. It does not
	// tell them apart, so each of its candidates counts for every bucket with a bit in FilterBuckets.
	Filter        VectorFilter
	FilterBuckets uint16
	// Substitute may do the work of Grams in a long text.
	Substitute Substitute
	// FoldsToASCII says that the factors have s for U+017F (long s) and k for U+212A (Kelvin sign), so
	// that the scan must replace those characters in the text too. They are the only wide characters
	// that (?i) takes for ASCII letters, and (?i)risks would otherwise need eight factors.
	FoldsToASCII bool

	// Masks holds, for each bucket, the bits of eight bytes that are fixed in all its factors.
	Masks [Buckets]uint64
	// BitFilter has a bit set for the [SlotHash] of each factor. Its length is a power of two.
	BitFilter []uint64
	// Slots is the hash table of the factors. A factor's slot is its SlotHash divided by 64, modulo
	// len(Slots)-1, which is a power of two. Slot n holds the factors from Slots[n] to just before
	// Slots[n+1].
	Slots []uint32
	// List has four words for each factor:
	//   - two that 16 bytes of text must equal, once they are ANDed with the Mask of its shape;
	//   - the index of its shape in Shapes;
	//   - the number of its pattern times 1<<32, plus its role, plus the instruction that consumes its
	//     first character. For a pattern with a Literal, the offset in that replaces the instruction.
	List   []uint64
	Shapes []FactorShape
}

// A VectorFilter finds candidates, as [Bytes.Next] does.
type VectorFilter interface {
	Next(s string, from int) (base int, mask uint64)
}

// FactorShape is the part of a literal factor's description that many factors of a set share.
type FactorShape struct {
	// Mask has the bits that are fixed in the factor's 16 bytes, read as two little-endian numbers.
	Mask [2]uint64
	// BeginsWord says that no word character can come before the factor, as in \bkey.
	BeginsWord bool
	// A mask tests a set such as [0-9a-f] only roughly. So the bytes from offset RunFrom to just
	// before RunTo must also be in Run. RunTo is 0 if the factor has no long run of one set.
	RunFrom, RunTo int
	Run            *ByteSet
}

// The limits of the scan, which the generator must keep to.
const (
	FactorSize        = 16 // the most bytes in a literal factor
	FirstFilterBucket = 8  // the first bucket whose factors Factors.Filter finds
	Buckets           = 11 // the number of buckets
)

const factorWords = 4

// The roles of a literal factor. Two are for a pattern with a long gap, such as begin.*end. Verifying
// "end" means reading back across the gap, so it is done only if the scan has already seen "begin".
// A factor with the role 0 is verified at every occurrence.
const (
	isAfterGap  = 1 << 30 // verified only after one of the pattern's isBeforeGap factors was seen
	isBeforeGap = 2 << 30 // never verified; only noted as seen
	isWhole     = 3 << 30 // a match by itself, as "bot" is for (?i)\w*bot
	roleBits    = 3 << 30
)

// owner returns the number of the pattern that a factor belongs to, and where the factor lies in
// the pattern: at an instruction or, for a Literal, at a byte offset.
func (w *Factors) owner(factor int) (pattern, offset int) {
	word := w.List[factor*factorWords+3]
	return int(word >> 32), int(word % isAfterGap)
}

// fixedBits returns the bits that are fixed in the first eight bytes of a factor.
func (w *Factors) fixedBits(factor int) uint64 {
	return w.Shapes[w.List[factor*factorWords+2]].Mask[0]
}

// SlotHash hashes eight bytes that have been ANDed with the mask of a bucket, together with the
// number of that bucket.
func SlotHash(masked uint64, bucket uint) uint {
	high, low := bits.Mul64(masked+uint64(bucket), 0x9E3779B97F4A7C15)
	return uint((high ^ low) >> 16 & (1<<31 - 1))
}

// windowSize is the most positions in a window, which is a stretch of text in which the scan looks
// for the starts of factors in one go.
const windowSize = 8 * candidateWords * MaxStride

// scanSpace is the working memory of a scan.
type scanSpace struct {
	// hits holds the hits of one window. Each is its position in the window times 1<<32, plus its SlotHash.
	hits []uint64
	// origins is empty unless wide characters were replaced in the window's copy. It then holds, for
	// each position in the copy, the position in the window that it came from.
	origins []uint16
	// tableWindows is how many more windows Grams takes before the Substitute is tried again.
	tableWindows int
	candidates   [candidateWords]uint64
	copied       [windowSize + 2*FactorSize]byte // a copy of the window, where the text itself will not do
}

// scan looks for the literal factors that begin in search.text[from:to], from left to right. At
// each occurrence it tests whether the factor's pattern matches, and records the result in search.
// It stops once no pattern can change the answer.
func (search *setSearch) scan(from, to int) {
	w := &search.set.Factors
	for size := 0; from < to && search.wanted > 0; from += size {
		window, substitutes := search.text[from:], search.prefersSubstitute(w, len(search.text))
		size = min(to-from, windowSize)
		if w.Grams.Stride > 0 && !substitutes {
			size = min(size, (8*candidateWords-gramLag)*w.Grams.Stride)
		}
		// The table of n-grams needs FactorSize bytes in all, and a filter that many after each position.
		if len(window) < FactorSize || (w.Filter != nil || substitutes) && len(window) < size+FactorSize {
			*(*[FactorSize]byte)(search.copied[copy(search.copied[:], window):]) = [FactorSize]byte{}
			window = View(search.copied[:size+FactorSize])
		}
		mayFold := search.findHits(w, window, size, substitutes)
		if mayFold && w.FoldsToASCII && hasWideFold(Clip(search.text[from:], size+FactorSize+len(kelvin))) {
			window = search.foldToASCII(search.text[from:], size)
			search.findHits(w, window, len(search.origins), substitutes)
		}
		for _, hit := range search.hits {
			search.compare(window, from, hit)
		}
		search.origins = search.origins[:0]
	}
}

// The two wide characters that case folding takes for ASCII letters.
const longS, kelvin = "\u017F", "\u212A"

// hasWideFold reports whether s has a long s or a Kelvin sign.
func hasWideFold(s string) bool { return strings.Contains(s, longS) || strings.Contains(s, kelvin) }

// foldToASCII returns a padded copy of the window with size positions that starts s, in which each
// long s is replaced by s and each Kelvin sign by k. It fills space.origins.
func (space *scanSpace) foldToASCII(s string, size int) string {
	clear(space.copied[:size+FactorSize])
	for i, n := 0, 0; i < len(s) && n < size+FactorSize; n++ {
		if i < size {
			space.origins = append(space.origins, uint16(i))
		}
		switch {
		case strings.HasPrefix(s[i:], longS):
			space.copied[n], i = 's', i+len(longS)
		case strings.HasPrefix(s[i:], kelvin):
			space.copied[n], i = 'k', i+len(kelvin)
		default:
			space.copied[n], i = s[i], i+1
		}
	}
	return View(space.copied[:size+FactorSize])
}

// findHits sets space.hits to the hits among the first size positions of window, in ascending order.
// substitutes says to use w.Substitute in place of w.Grams. If mayFold is false, those positions and the
// FactorSize bytes after them hold no long s or Kelvin sign.
func (space *scanSpace) findHits(w *Factors, window string, size int, substitutes bool) (mayFold bool) {
	hits, mayFold := space.hits[:0], true
	if substitutes {
		hits, mayFold = space.appendSubstituteHits(hits, w, window, size)
	} else if stride := w.Grams.Stride; stride > 0 {
		nonZero, isASCII := findCandidates(&w.Grams, window, size+gramLag*stride, space.candidates[:])
		hits, mayFold = w.appendHits(hits, math.MaxInt, window, size, space.candidates[:], nonZero), !isASCII
	}
	if w.Filter != nil {
		fromGrams := len(hits)
		hits, _ = w.appendFilterHits(hits, w.Filter, w.FilterBuckets, window, size)
		if 0 < fromGrams && fromGrams < len(hits) {
			slices.Sort(hits)
		}
	}
	space.hits = hits
	return mayFold
}

// appendFilterHits appends the hits that filter leads to among the first size positions of window, for
// each bucket with a bit in buckets. It also returns the number of the filter's candidates.
func (w *Factors) appendFilterHits(hits []uint64, filter VectorFilter, buckets uint16, window string, size int) (_ []uint64, candidates int) {
	text := window[:size+FactorSize]
	for base, mask := filter.Next(text, 0); mask != 0; base, mask = filter.Next(text, base+filterBlock) {
		for ; mask != 0 && base+bits.TrailingZeros64(mask) < size; mask &= mask - 1 {
			at := base + bits.TrailingZeros64(mask)
			for rest := buckets; rest != 0; rest &= rest - 1 {
				if hash, ok := w.passes(load8(text, at), uint(bits.TrailingZeros16(rest))); ok {
					hits = append(hits, uint64(at)<<32|uint64(hash))
				}
			}
			candidates++
		}
	}
	return hits, candidates
}

// appendHits appends the hits among the first size positions of window, until hits has most elements.
// candidates and nonZero are the results of findCandidates for the window.
func (w *Factors) appendHits(hits []uint64, most int, window string, size int, candidates []uint64, nonZero uint64) []uint64 {
	bucketBits := uint(3-w.Grams.Stride/2) % 4 // there are 8/Stride buckets
	for ; nonZero != 0; nonZero &= nonZero - 1 {
		n := uint(bits.TrailingZeros64(nonZero))
		for word := candidates[n]; word != 0; word &= word - 1 {
			bit := 64*n + uint(bits.TrailingZeros64(word)) - 8*gramLag
			at := int(bit >> bucketBits)
			if hash, ok := w.passes(loadPadded(window, at), bit&(1<<bucketBits-1)); ok && at < size && len(hits) < most {
				hits = append(hits, uint64(at)<<32|uint64(hash))
			}
		}
	}
	return hits
}

// passes reports whether the bit filter allows a factor of a bucket to begin with the eight bytes
// in word. It also returns their [SlotHash].
func (w *Factors) passes(word uint64, bucket uint) (hash uint, ok bool) {
	hash = SlotHash(word&w.Masks[bucket], bucket)
	return hash, w.BitFilter[hash/64&uint(len(w.BitFilter)-1)]>>(hash%64)&1 != 0
}

// compare tests each factor in the slot of a hit against the bytes there. The hit lies in window,
// which starts at position from of the text. compare verifies the pattern of each factor that fits,
// or notes the factor if it stands before a gap.
func (search *setSearch) compare(window string, from int, hit uint64) {
	w, offset := &search.set.Factors, int(hit>>32)
	at, slot := from+offset, uint32(hit)/64&uint32(len(w.Slots)-2)
	isFolded := len(search.origins) > 0 // the text itself may then have a wide character for a letter
	if isFolded {
		at = from + int(search.origins[offset])
	}
	front, back := loadPadded(window, offset), loadPadded(window, offset+8)
	for factor := int(w.Slots[slot]); factor < int(w.Slots[slot+1]); factor++ {
		entry := w.List[factor*factorWords:][:factorWords]
		shape, i := &w.Shapes[entry[2]], uint(entry[3]>>32)
		if (front&shape.Mask[0]^entry[0])|(back&shape.Mask[1]^entry[1]) != 0 || !search.wants(int(i)) ||
			shape.BeginsWord && !isFolded && IsWord(search.text, at-1) || shape.RunTo > 0 && !shape.hasRun(window[offset:]) {
			continue
		}
		switch role := entry[3] & roleBits; {
		case role == isWhole && search.question != askWhere && !isFolded:
			search.add(int(i))
		case role == isBeforeGap:
			search.sawBeforeGap[i/64] |= 1 << (i % 64)
			search.isMarked = true
		case role == isAfterGap && search.sawBeforeGap[i/64]>>(i%64)&1 == 0:
		case !InsideChar(search.text, at):
			search.verify(factor, at)
		}
	}
}

// hasRun reports whether s has the run that shape asks for.
func (shape *FactorShape) hasRun(s string) bool {
	// The kernel is fastest when it has a whole vector to read.
	const vector = 32
	return len(s) >= shape.RunTo && IndexNotIn(Clip(s, shape.RunFrom+vector), shape.RunFrom, shape.Run) >= shape.RunTo
}

// loadPadded returns the eight bytes from position i of s as a little-endian number, with zeros for
// those past its end. s must have at least eight bytes.
func loadPadded(s string, i int) uint64 {
	from := min(i, len(s)-8)
	return load8(s, from) >> uint(8*(i-from))
}
