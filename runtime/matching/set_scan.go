package matching

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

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
	// Grams is the first step otherwise. The entry at the [GramHash] of three bytes has bit
	// 8*(3-k)+b set if no window of bucket b has those bytes at offset k, for k up to 3. Its length
	// is a power of two. It is consulted at every Stride-th byte, 1 or 2.
	Grams  []uint32
	Factor uint32
	Stride int

	Masks [8]uint64 // of each bucket
	// Sieve has the bit of each window's [SlotHash] set. Its length is a power of two.
	Sieve []uint64
	// Slots gives, at a hash over 64, the first window with that and then the first with a
	// higher one. Its length is one more than a power of two.
	Slots []uint32
	// List has three words for each window: a mask of eight bytes, what those must leave of
	// the text, and its pattern times 1<<32 plus its instruction.
	List []uint64
}

const windowWords = 3

// GramHash hashes the low three bytes of word, ignoring the bit that tells a letter's cases apart.
func GramHash(word, factor uint32) uint { return uint((word & 0xDFDFDF) * factor >> 17) }

// SlotHash hashes what the mask of a bucket leaves of eight bytes.
func SlotHash(masked uint64, bucket uint) uint {
	high, low := bits.Mul64(masked+uint64(bucket), 0x9E3779B97F4A7C15)
	return uint((high ^ low) >> 16 & (1<<31 - 1))
}

// An alarm has bit 8*k+b set if a window of bucket b may stand at position at+k.
type alarm struct {
	at   int
	bits uint64
}

// Alarms are gathered in batches, so that the first step has no branch on the text.
const alarmBatch = 64

// scan confirms every window that stands in the text, from the left.
func (search *setSearch) scan() {
	w, s := &search.set.Windows, search.text
	if w.Filter != nil {
		for base, mask := w.Filter.Next(s, 0); mask != 0 && search.wanted > 0; base, mask = w.Filter.Next(s, base+filterBlock) {
			count := 0
			for ; mask != 0; mask &= mask - 1 {
				search.alarms[count], count = alarm{bits.TrailingZeros64(mask), uint64(w.Buckets)}, count+1
			}
			search.answer(base, search.alarms[:count])
		}
		return
	}
	// A step reads 11 bytes, and settles the 8 positions that end 3 before its last trigram starts.
	const step, reach, lag = 8, 11, 3
	text, refused := unsafe.Slice(unsafe.StringData(s), len(s)), uint64(1<<(8*lag)-1)
	var tail [3*step + reach]byte
	for at := 0; at < len(s)+lag && search.wanted > 0; {
		batch := text[min(at, len(s)):]
		steps := min((len(batch)-reach+step)/step, alarmBatch)
		if steps <= 0 {
			copy(tail[:], batch)
			batch, steps = tail[:], (len(s)+lag-at+step-1)/step
		}
		var count int
		count, refused = w.raise(batch[:(steps-1)*step+reach], refused, &search.alarms)
		search.answer(at-lag, search.alarms[:count])
		at += steps * step
	}
}

// raise lists the alarms of a batch. refused is what the trigrams before it say of its first positions.
func (w *Windows) raise(batch []byte, refused uint64, alarms *[alarmBatch]alarm) (count int, _ uint64) {
	grams, factor := w.Grams, w.Factor
	if len(grams) == 0 {
		return 0, 0
	}
	gram := func(b *[11]byte, k int) uint64 {
		return uint64(grams[GramHash(binary.LittleEndian.Uint32(b[k:]), factor)&uint(len(grams)-1)])
	}
	everyByte := w.Stride == 1
	for at := 0; at+11 <= len(batch); at += 8 {
		b := (*[11]byte)(batch[at:])
		low, high := gram(b, 0)|gram(b, 2)<<16, gram(b, 4)|gram(b, 6)<<16
		if everyByte {
			low |= gram(b, 1)<<8 | gram(b, 3)<<24
			high |= gram(b, 5)<<8 | gram(b, 7)<<24
		}
		raised := ^(refused | low | high<<32)
		refused = high >> 32
		alarms[uint(count)%alarmBatch] = alarm{at, raised}
		if raised != 0 {
			count++
		}
	}
	return count, refused
}

// answer confirms the windows that alarms are right about. Their positions count from base.
func (search *setSearch) answer(base int, alarms []alarm) {
	w, s := &search.set.Windows, search.text
	for _, a := range alarms {
		for raised := a.bits; raised != 0; raised &= raised - 1 {
			bit := uint(bits.TrailingZeros64(raised))
			at := base + a.at + int(bit/8)
			if uint(at) >= uint(len(s)) {
				return
			}
			word := eightBytes(s[at:])
			if hash := SlotHash(word&w.Masks[bit%8], bit%8); w.Sieve[hash/64&uint(len(w.Sieve)-1)]>>(hash%64)&1 != 0 {
				search.compare(at, word, hash/64&uint(len(w.Slots)-2))
			}
		}
	}
}

// compare confirms those windows of a slot that the eight bytes at a position fit.
func (search *setSearch) compare(at int, word uint64, slot uint) {
	w := &search.set.Windows
	for window := int(w.Slots[slot]); window < int(w.Slots[slot+1]); window++ {
		entry := w.List[window*windowWords:][:windowWords]
		if i := int(entry[2] >> 32); word&entry[0] == entry[1] && search.wants(i) && !InsideChar(search.text, at) {
			search.confirm(i, window, at)
		}
	}
}

// eightBytes returns the start of s with its first byte lowest, and zeros past its end.
func eightBytes(s string) (word uint64) {
	if len(s) >= 8 {
		return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(s), 8))
	}
	for i := range len(s) {
		word |= uint64(s[i]) << (8 * i)
	}
	return word
}
