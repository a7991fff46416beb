package matching

import "math/bits"

// Windows are stretches of up to eight bytes, of which every match of some pattern passes through one.
//
// They are shared among eight buckets, by how many of their first bytes are fixed. A first step
// raises an alarm for the buckets whose windows may stand at a position. A hash of the bits that
// all windows of that bucket fix then leads to the few that are compared with the text.
type Windows struct {
	// Filter is the first step where the windows are few. It raises an alarm for all Buckets.
	Filter interface {
		Next(s string, from int) (base int, mask uint64)
	}
	Buckets uint8
	// Grams is the first step otherwise. A gram is what GramMask leaves of four bytes: three or all,
	// without the bit that tells a letter's cases apart. The entry at its [GramHash] has bit 8*(3-k)+b
	// set if no window of bucket b has that gram at offset k, for k up to 3. The length is a power
	// of two. It is consulted at every Stride-th byte, 1 or 2.
	Grams            []uint32
	GramMask, Factor uint32
	Stride           int

	Masks [8]uint64 // of each bucket
	// Sieve has the bit of each window's [SlotHash] set. Its length is a power of two.
	Sieve []uint64
	// Slots gives, at a hash over 64, the first window with that and then the first with a
	// higher one. Its length is one more than a power of two.
	Slots []uint32
	// List has three words for each window: a mask of eight bytes, what those must leave of
	// the text, and its owner. That is its pattern times 1<<32, plus its role, plus its
	// instruction or, for a Literal, its offset in that.
	List []uint64
}

const windowWords = 3

// The roles of a window. With neither, each hit is confirmed.
const (
	isGated = 1 << 30 // no match comes to it without having passed a gate of its pattern
	isGate  = 1 << 31
)

// owner returns the pattern of a window, and its instruction or offset.
func (w *Windows) owner(window int) (pattern, place int) {
	word := w.List[window*windowWords+2]
	return int(word >> 32), int(word % isGated)
}

// GramHash hashes a gram to 15 bits.
func GramHash(gram, factor uint32) uint { return uint(gram * factor >> 17) }

// SlotHash hashes what the mask of a bucket leaves of eight bytes.
func SlotHash(masked uint64, bucket uint) uint {
	high, low := bits.Mul64(masked+uint64(bucket), 0x9E3779B97F4A7C15)
	return uint((high ^ low) >> 16 & (1<<31 - 1))
}

// The first step reads a batch of text at a time, and has no branch on it. For each 8 positions
// it gives an alarm, with bit 8*k+b set if a window of bucket b may stand at the k-th.
const (
	alarmBatch = 64
	gramBlock  = 32 // a batch is whole blocks, and then gramLag more bytes
	gramLag    = 3  // the alarms of a batch begin this far before it
)

// scan confirms every window that stands in the text, from the left.
func (search *setSearch) scan() {
	w, s := &search.set.Windows, search.text
	if w.Filter != nil {
		for base, mask := w.Filter.Next(s, 0); mask != 0 && search.wanted > 0; base, mask = w.Filter.Next(s, base+filterBlock) {
			clear(search.alarms[:filterBlock/8])
			raised := uint64(0)
			for ; mask != 0; mask &= mask - 1 {
				k := uint(bits.TrailingZeros64(mask))
				search.alarms[k/8] |= uint64(w.Buckets) << (k % 8 * 8)
				raised |= 1 << (k / 8)
			}
			search.answer(base, raised)
		}
		return
	}
	refused := uint64(1<<(8*gramLag) - 1)
	var tail [2*gramBlock + gramLag]byte
	for at := 0; at < len(s)+gramLag && search.wanted > 0; {
		batch := s[min(at, len(s)):]
		size := min((len(batch)-gramLag)/gramBlock*gramBlock, 8*alarmBatch)
		if size == 0 {
			copy(tail[:], batch)
			batch, size = View(tail[:]), (len(s)+gramLag-at+gramBlock-1)/gramBlock*gramBlock
		}
		var raised uint64
		raised, refused = raiseAlarms(w, batch[:size+gramLag], refused, &search.alarms)
		search.answer(at-gramLag, raised)
		at += size
	}
}

// raiseAlarmsPortable fills alarms, and returns a bit for each that is not zero. before is what the
// grams before the batch refuse of its first positions, and after is the same for the next batch.
func raiseAlarmsPortable(w *Windows, batch string, before uint64, alarms *[alarmBatch]uint64) (raised, after uint64) {
	grams, mask, factor := w.Grams, w.GramMask, w.Factor
	if len(grams) == 0 {
		return 0, 0
	}
	gram := func(word uint64) uint64 { return uint64(grams[GramHash(uint32(word)&mask, factor)&uint(len(grams)-1)]) }
	for n := uint(0); len(batch) >= 8+gramLag; n, batch = n+1, batch[8:] {
		front, back := load8(batch, 0), load8(batch, gramLag)
		low, high := before|gram(front)|gram(front>>16)<<16, gram(front>>32)|gram(back>>24)<<16
		if w.Stride == 1 {
			low |= gram(front>>8)<<8 | gram(back)<<24
			high |= gram(back>>16)<<8 | gram(back>>32)<<24
		}
		alarm := ^(low | high<<32)
		alarms[n%alarmBatch], before = alarm, high>>32
		raised |= (alarm | -alarm) >> 63 << (n % alarmBatch)
	}
	return raised, before
}

// answer confirms the windows that the raised alarms are right about. Their positions count from base.
func (search *setSearch) answer(base int, raised uint64) {
	w, s := &search.set.Windows, search.text
	// Whether an alarm has a second bit cannot be foreseen, so one loop takes the bits of all.
	for raised != 0 {
		n := uint(bits.TrailingZeros64(raised)) % alarmBatch
		alarm := search.alarms[n]
		bit := uint(bits.TrailingZeros64(alarm))
		alarm &= alarm - 1
		search.alarms[n] = alarm
		raised &= raised - 1 + (alarm|-alarm)>>63
		at := base + int(8*n+bit/8)
		if uint(at) >= uint(len(s)) {
			return
		}
		word := eightBytes(s[at:])
		if hash := SlotHash(word&w.Masks[bit%8], bit%8); w.Sieve[hash/64&uint(len(w.Sieve)-1)]>>(hash%64)&1 != 0 {
			search.compare(at, word, hash/64&uint(len(w.Slots)-2))
		}
	}
}

// compare confirms those windows of a slot that the eight bytes at a position fit.
func (search *setSearch) compare(at int, word uint64, slot uint) {
	w := &search.set.Windows
	for window := int(w.Slots[slot]); window < int(w.Slots[slot+1]); window++ {
		entry := w.List[window*windowWords:][:windowWords]
		i := uint(entry[2] >> 32)
		switch {
		case word&entry[0] != entry[1] || !search.wants(int(i)):
		case entry[2]&isGate != 0:
			search.opened[i/64] |= 1 << (i % 64)
		case entry[2]&isGated != 0 && search.opened[i/64]>>(i%64)&1 == 0:
		case !InsideChar(search.text, at):
			search.confirm(window, at)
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
